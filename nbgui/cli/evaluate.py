"""nbgui evaluate"""

from dataclasses import replace
from pathlib import Path

import click

from nbgui.cli.inputs import PATH, import_options, json_option, read_data
from nbgui.cli.model_options import ModelChoices, TrainingCommand, model_options
from nbgui.cli.output import note, progress_line, say, say_json
from nbgui.data.io.options import ImportOptions
from nbgui.engine.problem import make_problem
from nbgui.errors import NbguiError
from nbgui.evaluation.metrics import Metrics
from nbgui.evaluation.model_comparison import compare
from nbgui.evaluation.plan import Method, ValidationPlan
from nbgui.evaluation.policies import policies
from nbgui.evaluation.stricter import reported_scores
from nbgui.evaluation.weakness import weakness
from nbgui.notes import texts_of
from nbgui.project.state import Source
from nbgui.reports.decision import outcome_text, policy_grid, review_text, scored_rule_text
from nbgui.reports.grid import Cell, Grid, as_text
from nbgui.reports.model_choice import choice_json, fold_choices_text
from nbgui.reports.model_comparison import comparison_grid, comparison_json, comparison_verdict
from nbgui.reports.scores import class_grid, confusion_grid, headlines, scores_json
from nbgui.wording import listed


@click.command(cls=TrainingCommand)
@click.argument("data", type=PATH)
@model_options
@click.option("--folds", type=int, help="Stratified cross-validation.  [default: 10, or a stricter test]")
@click.option("--holdout", type=float, metavar="SHARE", help="Test on this share of the rows, such as 0.25.")
@click.option("--leave-one-out", is_flag=True, help="Test each row on a model of all the others.")
@click.option("--test", type=PATH, metavar="FILE", help="Learn from all of DATA, and test on this table.")
@click.option("--time", metavar="COLUMN", help="Test the latest rows, by --holdout, on a model of the earlier ones.")
@click.option("--since", metavar="TIME", help="With --time: test from this date or number on, in place of a share.")
@click.option("--seed", type=int, default=0, show_default=True, help="For dealing the rows.")
@click.option("--compare", "with_others", is_flag=True, help="Run four other models on the same folds.")
@json_option
@import_options
def evaluate(
    data: Path,
    choices: ModelChoices,
    folds: int | None,
    holdout: float | None,
    leave_one_out: bool,
    test: Path | None,
    time: str | None,
    since: str | None,
    seed: int,
    with_others: bool,
    as_json: bool,
    overrides: ImportOptions,
) -> None:
    """Score the model on rows that it has not learned from."""
    plan = _plan(folds, holdout, leave_one_out, test, seed)
    if time is not None:
        plan = _by_time(plan, time, since, folds is not None or leave_one_out or test is not None, holdout)
    elif since is not None:
        raise NbguiError("--since needs --time, which names the column of dates.")
    reading = read_data(data, overrides)
    choices = choices.with_lookups_read(reading.table, overrides)
    rule = choices.rule()
    problem = make_problem(reading.table, choices.target, choices.settings(reading.table))
    if test is not None:
        source = Source.of(data.name, None, overrides, reading)
        plan = replace(plan, test=read_data(test, ImportOptions(), (source, problem)).table, test_name=test.name)
    with progress_line() as progress:
        scores = reported_scores(problem, plan, progress.part(0, 0.2 if with_others else 1), rule)
        comparison = compare(scores.held_out, progress.part(0.2, 1)) if with_others else None
    notes = [*scores.held_out.notes, *(comparison.notes if comparison else ())]
    notes += [found.note] if (found := weakness(scores)) else []
    note(notes)
    made = scores.held_out.choices
    if as_json:
        others = (
            {"others": comparison_json(comparison), "verdict": comparison_verdict(comparison)} if comparison else {}
        )
        chosen = {"choices": [*map(choice_json, made)]} if made else {}
        say_json(scores_json(scores) | chosen | {"notes": texts_of(notes)} | others)
        return
    say(
        f"{problem.target}: {scores.held_out.size} tested; {scores.held_out.method}",
        fold_choices_text(made) if made else "",
        as_text(Grid.of(["Score", "Value", "From", "Meaning"], [[*map(Cell, line)] for line in headlines(scores)])),
        as_text(class_grid(scores)),
        as_text(confusion_grid(scores)),
        *(_decision(scores) if rule.is_set else ()),
        *((as_text(comparison_grid(comparison)), comparison_verdict(comparison)) if comparison else ()),
    )


def _decision(scores: Metrics) -> tuple[str, str]:
    scorings = policies(scores)
    sentences = scored_rule_text(scores), outcome_text(scores, scorings), review_text(scores)
    return "\n".join(filter(None, sentences)), as_text(policy_grid(scores, scorings))


def _by_time(plan: ValidationPlan, column: str, since: str | None, clash: bool, share: float | None) -> ValidationPlan:
    if clash or (since is not None and share is not None):
        raise NbguiError("--time goes with --holdout or with --since, and with no other way to test.")
    return replace(plan, method="time", time=column, since=since or "", or_stricter=False)


def _plan(
    folds: int | None, holdout: float | None, leave_one_out: bool, test: Path | None, seed: int
) -> ValidationPlan:
    options = {"--folds": folds, "--holdout": holdout, "--leave-one-out": leave_one_out or None, "--test": test}
    if len(given := [name for name, value in options.items() if value is not None]) > 1:
        raise NbguiError(f"{listed(given)} are different ways to test. Give one of them.")
    if holdout is not None:
        return ValidationPlan("holdout", holdout=holdout, seed=seed)
    method: Method = "leave-one-out" if leave_one_out else "folds" if test is None else "test"
    return ValidationPlan(method, 10 if folds is None else folds, seed=seed, or_stricter=not given)
