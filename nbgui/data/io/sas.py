"""What is particular to SAS files: their date formats, and the several data sets of a transport file."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from itertools import pairwise

_ZERO = datetime(1960, 1, 1)
_RECORD = 80
_MEMBER = re.compile(rb"HEADER RECORD\*{7}MEMB(ER|V8)  HEADER RECORD!{7}")
_NAME_AT = 2 * _RECORD + 8

# By display format, which is followed by its width. A moment counts seconds, and a date counts days.
MOMENTS: dict[str, Callable[[float], datetime | timedelta]] = {
    r"DATETIME|DATEAMPM|MDYAMPM|NLDATM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|(E|B|IS)8601(D[TNZX]|LX)": lambda n: (
        _ZERO + timedelta(seconds=n)
    ),
    r"(TIME|TIMEAMPM|TOD|HHMM|MMSS|HOUR|NLTIME|(E|B|IS)8601(T[MZX]|LZ))(?![A-Z_])": lambda n: timedelta(seconds=n),
    r"(DATE|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|MONYY|YYMON|(WEEK|WORD)DAT[EX]|JULIAN|NLDATE[A-Z]*"
    r"|(E|B|IS)8601DA|YEAR|MONTH|MONNAME|QTR|DOWNAME|WEEKDAY|DAY)(?![A-Z_])": lambda n: _ZERO + timedelta(days=n // 1),
}


def data_sets_in(data: bytes) -> dict[str, bytes]:
    """Split a transport file into one such file for each data set, since pyreadstat takes all for rows of the first."""
    found = [match for match in _MEMBER.finditer(data) if match.start() % _RECORD == 0]
    if len(found) < 2:
        return {}
    length = 8 if found[0][1] == b"ER" else 32
    starts = [match.start() for match in found]
    return {
        data[start + _NAME_AT :][:length].decode("latin-1").strip(" \0"): data[: starts[0]] + data[start:end]
        for start, end in pairwise([*starts, len(data)])
    }
