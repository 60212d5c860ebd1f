"""The report's first page, for someone who has to act on the model and will read no further."""

from collections.abc import Iterator

from nbgui.data.prepare.steps import Keep
from nbgui.engine.diagnostics.data_checks import data_flaws
from nbgui.evaluation.metrics import Metrics
from nbgui.evaluation.policies import ThresholdSweep, policies
from nbgui.evaluation.routing import is_routing
from nbgui.evaluation.weakness import doubts_about
from nbgui.figures import later
from nbgui.project.trained import Trained
from nbgui.reports.decision import class_name, model_rule_text, outcome_text, policy_grid, review_text
from nbgui.reports.document import HALF, Beside, Block, FactList, Figure, Heading, Paragraph, TableBlock
from nbgui.reports.list_cover import summary_facts
from nbgui.reports.model_tables import IMPORTANCE_HELP
from nbgui.reports.project_report.drivers import drivers_grid
from nbgui.reports.routing import routing_grid, routing_points, routing_text
from nbgui.reports.scores import interval
from nbgui.wording import counted, names, percent, quoted, shortened

_MOST_WARNINGS, _LONGEST = 3, 230  # so that it stays one page


def overview_blocks(trained: Trained, scores: Metrics | str) -> Iterator[Block]:
    """Yield the report's opening section. ``scores`` may be the reason that there are none."""
    model = trained.model
    one_matters = not is_routing(model.classes, model.rule)
    focus = model.decider.focus if one_matters else None
    subject = ("What is predicted", _subject(trained, focus))
    listed = summary_facts(trained.state.list_choices, model, scores.held_out if isinstance(scores, Metrics) else None)
    yield FactList([*listed, subject, *_scope(trained), ("The rule", model_rule_text(model))])
    if isinstance(scores, Metrics):
        yield from _results(scores, one_matters)
    drivers = drivers_grid(trained, focus)
    if drivers.length:
        yield Heading("The main drivers" if trained.importances is not None else "What the columns say", 2)
        yield TableBlock(drivers)
        yield from [Paragraph(IMPORTANCE_HELP, "muted")] if trained.importances is not None else ()
    yield Heading("Caveats", 2)
    yield from (Paragraph(f"•  {shortened(text, _LONGEST)}") for text in _caveats(trained, scores, one_matters))


def _subject(trained: Trained, focus: int | None) -> str:
    """Say what is predicted from how many columns, and how common the class that matters is."""
    model = trained.model
    used = {
        name for term, weight in zip(model.likelihoods, model.weights, strict=True) if weight for name in term.columns
    }
    text = f"{quoted(model.target)}, from {counted(len(used), 'column')}."
    if focus is None:
        return shortened(f"{text} It has {len(model.classes):,} classes: {names(model.classes, 3)}.", _LONGEST)
    share = percent(model.class_counts[focus] / model.class_counts.sum())
    among = f"the {model.size} learned from" if model.has_counts else "all cases"
    return f"{text} {share} of {among} are {quoted(class_name(model, focus))}."


def _scope(trained: Trained) -> Iterator[tuple[str, str]]:
    """Yield a title and a text for the steps that change what the figures are about."""
    model = trained.model
    steps = trained.state.settings.steps
    if making := model.preparation.making([model.target]).steps:
        yield "Defined as", shortened("; ".join(map(str, making)), _LONGEST // 2)
    if kept := [step.formula.lstrip("= ") for step in steps if isinstance(step, Keep)]:
        yield "Only rows where", shortened(" and ".join(kept), _LONGEST // 2)


def _results(scores: Metrics, one_matters: bool) -> Iterator[Block]:
    """Yield what the rule catches and costs if one class matters, and else how often the model is right."""
    if not one_matters:
        yield Heading("How often it is right", 2)
        yield Paragraph(routing_text(scores), "strong")
        yield Beside(
            [Figure(later("decisions.routing_figure", scores), "Accuracy against the share routed", 200, HALF)],
            [TableBlock(routing_grid(scores, routing_points(scores)))],
        )
        return
    scorings = policies(scores)
    sweep = ThresholdSweep.of(scores.held_out)
    yield Heading("What it catches and costs", 2)
    yield Paragraph(f"{outcome_text(scores, scorings)} {review_text(scores)}".strip(), "strong")
    yield TableBlock(policy_grid(scores, scorings))
    yield Beside(
        [Figure(later("decisions.gains_figure", scores, sweep), "Gains", 200, HALF)],
        [Figure(later("decisions.cost_figure", scores, sweep), "Cost against threshold", 200, HALF)],
    )


def _caveats(trained: Trained, scores: Metrics | str, one_matters: bool) -> Iterator[str]:
    """Yield the sentences on how far the figures can be trusted."""
    warnings = [flaw.note.text for flaw in data_flaws(trained.problem)] if trained.problem is not None else []
    warnings += [note.text for note in trained.state.source.notes if note.is_warning]
    if isinstance(scores, str):
        yield from warnings[:_MOST_WARNINGS]
        yield f"The model has not been tested. {scores}"
        return
    held_out = scores.held_out
    doubts = (note.text for note in held_out.notes if note.is_warning)
    yield from [*(doubt.note.text for doubt in doubts_about(scores)), *doubts, *warnings][:_MOST_WARNINGS]
    what, share = ("The share caught", scores.scoring.recall) if one_matters else ("The accuracy", scores.accuracy)
    yield (
        f"The figures come from rows that the model had not learned from ({held_out.method}). "
        f"{what} may well lie anywhere from {interval(share)}."
    )
    if held_out.rule.threshold is not None and held_out.rule.capacity is None:
        yield "If the threshold was picked by looking at these figures, they are a little too good."
    if held_out.rule.review_below and not one_matters:
        yield "If the limit for review was picked by looking at these figures, they are a little too good."
    yield "They hold only while new rows resemble these. A driver goes with the outcome, and need not cause it."
