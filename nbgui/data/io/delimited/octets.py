"""Cells straight from their bytes, eight at a time: as codes, or as floats.

pandas would split the block a second time, and importing it takes as long as reading a fifth of a million rows.
"""

import numpy as np

_PADDING = 24
_EACH = 0x0101010101010101
_LAST_BYTES = np.array([2**64 - 2 ** (64 - 8 * count) for count in range(9)], dtype=np.uint64)
_POWERS = 10 ** np.arange(20, dtype=np.uint64)
_MOST_DIGITS = 19  # that 64 bits hold
_HASH, _SLOT_BITS = 0x9E3779B97F4A7C15, 12


class Octets:
    def __init__(self, raw: bytes) -> None:
        self.raw, self.data = raw, np.frombuffer(raw, dtype=np.uint8)
        padded = bytes(_PADDING) + raw
        # _before[k][at] is the eight bytes that end 8k before ``at``, as one number.
        self._before = [np.ndarray(len(raw) + 1, "<u8", padded, offset, (1,)) for offset in (16, 8, 0)]

    def texts(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        found = (self.raw[start:end].decode() for start, end in zip(starts.tolist(), ends.tolist(), strict=True))
        return [text[1:-1].replace('""', '"') if text.startswith('"') else text for text in found]

    def codes(self, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A code for each cell, equal where the bytes are; and the first cell with each code."""
        lengths, words = ends - starts, self._before[0]
        codes, firsts = _factorised(words[ends] & _LAST_BYTES.take(lengths, mode="clip"))
        for offset in range(8, int(lengths.max()), 8):
            word = words[np.maximum(ends - offset, 0)] & _LAST_BYTES.take(lengths - offset, mode="clip")
            codes, firsts = _factorised((codes * len(codes) + _factorised(word)[0]).astype(np.uint64))
        return codes, firsts

    def floats(self, starts: np.ndarray, ends: np.ndarray, decimal: str) -> np.ndarray:
        """NaN for all but plain numbers such as -12.5. Those of over 15 digits may be off in the last bit."""
        negative = self.data[starts] == ord("-")
        starts = starts + negative
        marks = starts[0] + np.flatnonzero(self.data[starts[0] : ends[-1]] == ord(decimal))
        if len(marks) != len(starts) or not ((starts <= marks) & (marks < ends)).all():
            marks = np.minimum(np.append(marks, len(self.data))[np.searchsorted(marks, starts)], ends)
        before, after = marks - starts, np.maximum(ends - marks - 1, 0)
        (whole, odd), (fraction, also_odd) = self._digits(marks, before), self._digits(ends, after)
        scales = _POWERS.take(after, mode="clip")
        whole *= scales
        whole += fraction
        values = whole / scales
        np.negative(values, out=values, where=negative)
        digits = before + after
        # Whole numbers with a leading zero or many digits may be codes.
        code = (marks == ends) & ((before > 15) | ((before > 1) & (self.data[starts] == ord("0"))))
        values[odd | also_odd | code | (digits == 0) | (digits > _MOST_DIGITS)] = np.nan
        return values

    def _digits(self, ends: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The number that each run of bytes spells, and whether it holds anything but digits."""
        total, stray = np.zeros((2, len(ends)), dtype=np.uint64)
        for index, words in enumerate(self._before[: -(-int(lengths.max()) // 8)]):
            word = words[ends]
            word ^= ord("0") * _EACH
            word &= _LAST_BYTES.take(lengths - 8 * index if index else lengths, mode="clip")
            stray |= word
            stray |= word + (0x80 - 10) * _EACH
            # Join neighbours: digits into pairs, pairs into fours, fours into eight.
            for shift, factor, mask in ((8, 10, 0x00FF00FF00FF00FF), (16, 100, 0x0000FFFF0000FFFF), (32, 10_000, 0)):
                word *= (factor << shift) + 1
                word >>= shift
                if mask:
                    word &= mask
            total += word * _POWERS[8 * index] if index else word
        return total, (stray & 0x80 * _EACH) != 0


def _factorised(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Codes in the order of first use, and where that is. Few distinct keys need no sort."""
    slots = ((keys * _HASH) >> (64 - _SLOT_BITS)).view(np.intp)
    firsts = np.full(2**_SLOT_BITS, len(keys))
    np.minimum.at(firsts, slots, np.arange(len(keys)))
    if (keys.take(firsts, mode="clip")[slots] != keys).any():
        _, firsts, slots = np.unique(keys, return_index=True, return_inverse=True)
    used = np.flatnonzero(firsts < len(keys))
    used = used[np.argsort(firsts[used])]
    codes = np.empty(len(firsts), dtype=np.intp)
    codes[used] = np.arange(len(used))
    return codes[slots], firsts[used]
