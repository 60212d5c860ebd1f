"""The repairs to a cell's text as expressions: look-alikes and truth values."""

from collections.abc import Sequence

from nbgui.data import cells
from nbgui.data.repairs import truths
from nbgui.data.repairs.look_alikes import lookup_keys, plain_letter
from nbgui.data.repairs.repair import RepairKind
from nbgui.data.value_format import ValueFormat
from nbgui.expressions import Expression, Named, Op, call, cases, known, where_known
from nbgui.letters import case_folded, fold, replaced

_USUAL_SIGNS = " \u00a0\u200b"
_END = "¶"
_CASES_IN_ONE_STEP = 25


def bare_text(written: ValueFormat, text: Expression, choices: Sequence[str]) -> Expression | None:
    """Print ``visible_part``, but for letter case. Of the rarer signs it knows those that training had."""
    if not written.repairs(RepairKind.LOOK_ALIKES) or not any(lookup_keys(choices)):
        return None
    title = f"{written.column}, without spaces"
    pairs = [(sign, plain_letter(sign).strip()) for sign in dict.fromkeys(written.hidden_signs + _USUAL_SIGNS)]
    ended = call(Op.CONCAT, replaced(title, text, pairs), _END)
    return Named(title, where_known([text], call(Op.REPLACE, call(Op.REPLACE, ended, f".{_END}", ""), _END, "")))


def as_a_choice(name: str, text: Expression, bare: Expression, choices: Sequence[str]) -> Expression:
    """Print ``as_known``: the choice that a text looks like, or else the text."""
    title = f"{name}, as a known value"
    is_known = call(Op.AMONG, case_folded(title, text, choices), *map(fold, choices))
    unknown = Named(f"{name}, if unknown", where_known([text], bare, call(Op.NOT, is_known)))
    key = Named(f"{name}, if unknown, in lower case", where_known([unknown], case_folded(title, unknown, choices)))
    pairs = [(look, choice) for look, choice in zip(lookup_keys(choices), choices, strict=True) if look]
    for start in range(0, len(pairs), _CASES_IN_ONE_STEP):
        part = pairs[start : start + _CASES_IN_ONE_STEP]
        tests = (each for look, choice in part for each in (call(Op.SAME, key, fold(look)), choice))
        text = Named(title, cases(known(key), cases(*tests, text), text))
    return text


def truth_in_words(text: Expression) -> Expression:
    """Print ``truth_of`` for words: 0, 1 or a gap."""
    lowered = call(Op.LOWER, text)
    is_false, is_true = (call(Op.AMONG, lowered, *_lowered({pair[at] for pair in truths.WORDS})) for at in (0, 1))
    return where_known([text], cases(is_true, 1, is_false, 0, None))


def _lowered(words: set[str]) -> list[str]:
    """Return what lowering makes of some words in capitals, in small letters or both, even if it knows only ASCII."""
    small = {
        form for word in words for form in (word.lower(), word.lower() if word.isascii() else cells.turkish_fold(word))
    }
    forms = words | small | {word.capitalize() for word in small}
    return sorted(small | {form.encode().lower().decode() for form in forms})
