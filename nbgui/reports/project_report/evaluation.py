"""The report's section on how well the model does on held-out rows."""

from collections.abc import Iterator

from nbgui.errors import NbguiError
from nbgui.evaluation.metrics import Scores
from nbgui.evaluation.model_comparison import Contest
from nbgui.evaluation.plan import Plan
from nbgui.evaluation.runs import Run, make_run
from nbgui.figures import later
from nbgui.progress import Progress
from nbgui.project.state import ProjectState
from nbgui.reports.document import HALF, Beside, Block, Figure, Heading, Paragraph, Table
from nbgui.reports.grid import Cell, Grid
from nbgui.reports.model_comparison import contest_grid, contest_verdict
from nbgui.reports.project_report.cutting import MOST_CLASSES, class_cut, largest, note_lines
from nbgui.reports.scores import class_grid, confusion_grid, headlines
from nbgui.wording import counted


def evaluation_blocks(
    state: ProjectState, run: Run | None, contest: Contest | None, progress: Progress
) -> Iterator[Block]:
    yield Heading("Evaluation")
    if state.table is None:
        yield Paragraph("There is none: the project was saved without its rows, so there are no rows to test on.")
        return
    try:
        scores = (run or make_run(state, Plan(), progress.named("Evaluating"))).scores
    except NbguiError as error:
        yield Paragraph(f"This table could not be evaluated. {error}")
        return
    outcome, labels = scores.outcome, largest(scores.support, MOST_CLASSES)
    lines = [
        [Cell(line.title), Cell(line.value, tone="strong"), Cell(line.working), Cell(line.meaning, tone="muted")]
        for line in headlines(scores)
    ]
    yield Paragraph(
        f"{counted(len(outcome), 'row')} tested by models that had not learned from them: {outcome.method}."
    )
    yield Table(Grid.of(["Score", "Value", "From", "Meaning"], lines))
    yield from note_lines(outcome.notes)
    yield Heading("Each class", 2)
    grid = class_grid(scores)
    yield Table(grid.part([*labels, *range(len(outcome.classes), grid.length)]))
    yield from class_cut(labels, outcome.classes)
    yield Heading("What was taken for what (confusion matrix)", 2)
    yield Table(_confusion(scores, labels))
    yield from class_cut(labels, outcome.classes)
    yield Heading("Ranking and calibration", 2)
    yield Beside(
        [Figure(later("scores.roc_figure", scores), "ROC curves", 250, HALF)],
        [Figure(later("scores.calibration_figure", scores), "Calibration", 250, HALF)],
    )
    if contest is not None:
        yield Heading("Other models on the same rows", 2)
        yield Table(contest_grid(contest))
        yield Paragraph(contest_verdict(contest))
        yield from note_lines(contest.notes)


def _confusion(scores: Scores, labels: list[int]) -> Grid:
    whole = confusion_grid(scores)
    undecided = range(len(scores.outcome.classes) + 1, len(whole.headers))
    return whole.part(labels, [0, *(label + 1 for label in labels), *undecided])
