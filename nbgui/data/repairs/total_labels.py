"""The words with which people and spreadsheets label a row of totals or of means."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from nbgui.data.column import Column
from nbgui.data.strings import Strings

_LONGEST_LABEL = 60
_SUMS = (
    "(?:sub|sous)?[- ]?(?:total(?:s|e|es|i|t)?|totaux|totais|totaal)|eindtotaal|sums?|summen?|zwischensumme|gesamt"
    "|gesamtsumme|insgesamt|(?:gesamt|teil)?ergebnis|result|somme|somma|soma|suma|(?:del|total)?summa|i alt|yhteensä"
    "|razem|ogółem|celkem|součet|összesen|végösszeg|toplam|jumlah|итого?|всего|сумма|разом|σύνολο|المجموع|الإجمالي"
    "|tổng(?: cộng)?|ukupno|spolu|skupaj"
)
_MEANS = (
    "averages?|avg|means?|(?:gesamt)?mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde|medelvärde"
    "|gennemsnit|gjennomsnitt|keskiarvo|średnia|průměr|átlag|ortalama|среднее|μέσος όρος|المتوسط"
)
# These scripts put no space between words.
_UNSPACED_SUMS = "[合总總総小集][计計]|汇总|[합총소]계|요약"
_UNSPACED_MEANS = "平均[值値]?|평균"
# These may as well be values, so they count only as a whole cell whose numbers prove it.
_LOOSE = r"(?:all|overall|alle|tous|todos|tot|ges|[σ∑]|(ø|⌀|schnitt))[.:]?"
_ANY = rf"(?i)(^|[^a-z])({_SUMS}|{_MEANS})([^a-z]|$)|{_UNSPACED_SUMS}|{_UNSPACED_MEANS}|^{_LOOSE}$"
_SUM = re.compile(rf"(?i)\b(?:{_SUMS})\b|{_UNSPACED_SUMS}")
_MEAN = re.compile(rf"(?i)\b(?:{_MEANS})\b|{_UNSPACED_MEANS}")
_FILLERS = re.compile(
    r"(?i)\b(?:grand|overall|all|group|of|for|g[eé]n[eé]rale?|geral|complessiv[oa]|końcowa|genel|общий|общее)\b|[総总總]"
)
_RATINGS = frozenset({"good", "poor", "bad", "excellent", "fair", "high", "low", "above average", "below average"})
_RATINGS |= {"alta", "baja", "baixa", "bassa", "haute", "basse", "bonne", "faible", "wysoka", "niska"}


class TotalLabel(NamedTuple):
    """A value of a column that may label a row of totals."""

    column: int
    code: int
    text: str
    is_mean: bool
    subject: str  # its other words, casefolded: "north" in "Total North"
    is_loose: bool = False  # a word such as All, which may as well be a value


def total_labels(columns: Sequence[Column]) -> Iterator[TotalLabel]:
    """Yield the values that hold a word for a sum or a mean. Only distinct short texts are searched, all at once."""
    texts = {at: column.spellings.strings for at, column in enumerate(columns) if column.spellings is not None}
    words = {at: np.isnan(each.numbers) & (each.lengths <= _LONGEST_LABEL) for at, each in texts.items()}
    if not words:
        return
    searched = Strings(pa.concat_arrays([texts[at][mask].array for at, mask in words.items()]))
    if not len(found := np.flatnonzero(searched.matches(_ANY))):
        return
    codes = {at: np.flatnonzero(mask) for at, mask in words.items()}
    owners = np.repeat(list(codes), [*map(len, codes.values())])[found]
    all_codes = np.concatenate(list(codes.values()))[found]
    for at, code, text in zip(owners.tolist(), all_codes.tolist(), searched[found], strict=True):
        rest = _MEAN.sub("", _SUM.sub("", text))
        if rest != text:
            yield TotalLabel(at, code, text, _MEAN.search(text) is not None, subject_of(rest))
        elif loose := re.fullmatch(_LOOSE, text, re.IGNORECASE):
            yield TotalLabel(at, code, text, loose[1] is not None, "", is_loose=True)


def subject_of(text: str) -> str:
    """Return the words of a text that may name a group, casefolded and without signs."""
    return " ".join(re.findall(r"[^\W_]+", _FILLERS.sub("", text))).casefold()


def is_a_rating(label: TotalLabel, column: Column) -> bool:
    """Tell whether a label is a single word such as Average, in a column that has values such as Good or Low."""
    return label.is_mean and label.text.isalpha() and bool(column.coded[1].spelled_as(_RATINGS))
