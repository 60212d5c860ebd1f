"""Prepared columns as expressions. Each function of a formula gives its own."""

from collections.abc import Collection, Mapping, Sequence

from nbgui.data.prepare.functions import function_named
from nbgui.data.prepare.functions.cell_builder import CellBuilder, text_constant, truth_constant, word_truth
from nbgui.data.prepare.steps import ColumnStep, Derive, LookedUp, Merge
from nbgui.data.prepare.syntax import parse
from nbgui.engine.likelihoods.categorical import level_line, level_lookup
from nbgui.expressions import CellValue, Constant, Named, Op, call, cases, known, where_known


def texts_in(step: ColumnStep) -> list[str]:
    """Return the texts that were typed into a step."""
    if isinstance(step, Merge):
        return [step.new, *step.old]
    if isinstance(step, LookedUp):
        return []
    return [each.value for each in parse(step.formula) if each.kind in ("text", "truth")]


def merged_cell(step: Merge, cell: CellValue) -> CellValue:
    """Return a column's value after some of its categories were merged."""
    old = level_lookup(f"{step.name} → {step.new}", step.old)
    is_old = known(level_line(old, cell, f"{step.name}: merged into {step.new}?"))
    text = Named(f"{step.name}, merged", cases(is_old, step.new, cell.text))
    number = Named(f"{step.name}, merged, as a number", cases(is_old, text_constant(step.new).number, cell.number))
    blank = call(Op.AND, cell.blank, call(Op.NOT, is_old))
    return CellValue(step.name, text, number, blank, sources=cell.sources, bare=cell.bare)


def derived_cell(
    step: Derive, cells: Mapping[str, CellValue], takes: Mapping[str, str], times: Collection[str], words: Sequence[str]
) -> CellValue:
    """Return a formula's value.

    ``takes`` says what each of the table's own columns holds; ``times`` are in hours.
    ``words`` are the texts that the model knows of its prepared columns and their sources.
    """
    stack: list[CellValue] = []
    for each in parse(step.formula):
        if each.kind == "number":
            value = float(each.value)
            made = CellValue("", None, Constant(value), call(Op.EQUAL, 1, 0), value.is_integer())
        elif each.kind == "text":
            made = text_constant(each.value)
        elif each.kind == "truth":
            made = truth_constant(each.value)
        elif each.kind == "column":
            made = _argument(cells[each.value], takes.get(each.value))._replace(is_time=each.value in times)
        else:
            made = function_named(each.value).expressed(
                CellBuilder(step.name, each.value, words), *stack[-each.operands :]
            )
            del stack[-each.operands :]
        stack.append(made)
    (made,) = stack
    if made.text is None:
        return made._replace(name=step.name)
    trimmed = call(Op.TRIM, made.text)
    text = Named(step.name, where_known([made.text], trimmed, call(Op.UNEQUAL, trimmed, "")))
    return made._replace(name=step.name, is_quoted=False, text=text, blank=call(Op.NOT, known(text)))


def _argument(cell: CellValue, takes: str | None) -> CellValue:
    """Return a column's value as a formula reads it, for which TRUE and FALSE are 1 and 0."""
    if takes is None or cell.text is None:
        return cell
    if takes in ("number", "date"):
        return cell._replace(text=None)
    text = Named(f"{cell.name}, unless blank", cases(cell.blank, None, cell.text))
    amount = cases(known(cell.number), cell.number, word_truth(text, "true", "false"))
    return cell._replace(text=text, number=Named(f"{cell.name}, as an amount", amount))
