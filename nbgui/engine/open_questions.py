"""What must be asked about a table before a model is learned from it. A column that is not used asks nothing."""

from nbgui.data.column import Column
from nbgui.data.io.mixed_units import mixed_units, which_unit
from nbgui.data.prepare.prepared import Prepared, prepare
from nbgui.data.prepare.steps import Keep
from nbgui.data.repairs.day_or_month import require_date_order
from nbgui.data.repairs.questions import OpenQuestion, Reply
from nbgui.data.table import Table
from nbgui.engine.settings import Settings
from nbgui.messages import tr


def require_answers(raw: Table, prepared: Prepared, target: str, settings: Settings) -> None:
    """Raise ``OpenQuestion`` if the model would depend on a reading that cannot be known."""
    features = [column for column in prepared.table.columns if column.name != target]
    used = [column.name for column in features if settings.spec_for(column).reads != "nothing"]
    read = [name for step in settings.steps for name in step.reads]
    in_use = {*used, *map(raw.index.get, read)}
    for column in features:
        chosen = settings.columns.get(column.name)
        if column.info.may_be_ticks and chosen is None and column.name in in_use:
            raise _ticks_or_number(column, settings)
        if chosen is not None and chosen.reads == "numbers" and mixed_units(column):
            raise which_unit(column)

    def results(table: Table) -> list[Column]:
        made = prepare(table, settings.steps, target)
        kept = [] if made.kept is None else [Column("", made.kept.astype(float))]
        return [*kept, *(made.table[name] for name in (*used, target, settings.group) if name)]

    derived = prepared.table.names[len(raw.columns) :]
    if derived or any(isinstance(step, Keep) for step in settings.steps):
        require_date_order(raw, read, results)


def _ticks_or_number(column: Column, settings: Settings) -> OpenQuestion:
    """Make the question whether cells such as “1,3” are two selected options or one number."""
    name = column.name
    example = next((label for label in column.coded[1].labels if "." in label), "1.3")
    written = example.replace(".", ",")
    as_number = "categorical" if settings.guess_for(column).reads != "numbers" else str(settings.guess_for(column))
    return OpenQuestion(
        tr(
            "In column {column:quoted}, is {text:quoted} two selected options, or the number {number}?",
            column=name,
            text=written,
            number=example,
        ),
        [Reply(tr("Selected options"), kinds={name: "choices"}), Reply(tr("One number"), kinds={name: as_number})],
        tr(
            "For selected options, give --column '{column}=choices' (columns= in Python). For numbers, give --decimal "
            "comma (decimal= in read_table).",
            column=name,
        ),
    )
