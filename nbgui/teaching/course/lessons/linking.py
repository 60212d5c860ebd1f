"""Lesson 10: when naive fails."""

import numpy as np

from nbgui.engine.explain.explanation import explain
from nbgui.engine.likelihoods.join import Join
from nbgui.errors import NbguiError
from nbgui.evaluation.held_out import evaluate
from nbgui.evaluation.metrics import score
from nbgui.evaluation.plan import ValidationPlan
from nbgui.figures import later
from nbgui.project.trained import Trained
from nbgui.reports.model_tables import count_grid
from nbgui.teaching.course.exhibits import calculation, counts_of, named, verdict_sentence
from nbgui.teaching.course.lesson import Exhibit, Lesson, QuizQuestion, Scene
from nbgui.teaching.course.step_context import StepContext
from nbgui.wording import count_text, counted, percent


def _pair(context: StepContext) -> tuple[str, str]:
    """Let the reader choose two different columns, and return their names."""
    if len(context.names) < 2:
        raise NbguiError("This lesson needs two columns of categories, and this table has one in use.")
    first = context.pick("First column", context.names)
    return first, context.pick("Second column", (name for name in context.names if name != first))


def _accuracy(context: StepContext, trained: Trained) -> str:
    """Return a model's five-fold cross-validated accuracy, written as a percentage."""
    problem = trained.problem
    assert problem is not None
    scores = context.keep(
        ("scores", problem), lambda: score(evaluate(problem, ValidationPlan(folds=5), context.progress))
    )
    return percent(scores.accuracy.value)


def each_column_alone(context: StepContext) -> Scene:
    """Build the scene that shows one column's counts at a time, with plain Naive Bayes' verdict and accuracy."""
    trained = context.train(alpha=1)
    name = context.pick("Look at", context.names)
    query = context.ask(trained)
    table = counts_of(trained, name)
    answer = explain(trained.model, query)
    return Scene(
        "Naive Bayes asks each column alone. Where a value is equally common in every class, its fractions are equal, "
        "and multiplying them moves nothing. Look at each column's counts, and try some cases.",
        f"{verdict_sentence(answer)} Of held-out rows, the model gets {_accuracy(context, trained)} right.",
        trained.state,
        query,
        [Exhibit(f"Rows by {name}", count_grid(trained.model, table, "counts")), calculation(answer)],
    )


def two_together(context: StepContext) -> Scene:
    """Build the scene that counts each combination of two columns' values, to show how they interact."""
    trained = context.train(alpha=1)
    names = _pair(context)
    model, problem = trained.model, trained.problem
    assert problem is not None
    join = Join().fit([problem.table[name] for name in names], problem.training)
    fullest = int(np.argmax(join.counts.max(axis=1) ** 2 / join.counts.sum(axis=1)))
    counts = join.counts[fullest]
    return Scene(
        "Now count each combination of two columns. If the cells tell more than their rows and columns do, the two "
        "interact: what one means depends on the other. No number of rows teaches that to Naive Bayes.",
        f"Of the {counted(counts.sum(), 'row')} with {join.table.levels[fullest]}, "
        f"{count_text(counts.max())} are {named(model, int(counts.argmax()))}.",
        trained.state,
        context.query,
        [Exhibit(f"Rows by {join.name}", count_grid(model, join.table, "counts"))],
        later("overview.overview_figure", model, join, problem),
    )


def joining(context: StepContext) -> Scene:
    """Build the scene that joins two columns into one more term, and compares the accuracy before and after."""
    names = _pair(context)
    plain = context.train(alpha=1)
    joined = context.train(alpha=1, tune=True, joins=(names,))
    query = context.ask(plain)
    answer = explain(joined.model, query)
    return Scene(
        "A join adds that table as one more line. It reads columns a second time, so every line gets a weight, which "
        "stands as a power and is learned on held-out rows. The Linked model finds such joins by itself.",
        f"{verdict_sentence(answer)} Of held-out rows, {_accuracy(context, plain)} were right before, "
        f"and {_accuracy(context, joined)} are now.",
        joined.state,
        query,
        [calculation(answer)],
    )


LESSON = Lesson(
    "linking",
    "When naive fails",
    "stairs",
    "levels",
    {"Each column alone": each_column_alone, "Two together": two_together, "Joining them": joining},
    [
        QuizQuestion(
            "Neither switch says anything alone. What would a million more rows do for plain Naive Bayes?",
            {
                "Solve it": "Each switch would still be up in half of the rows of each class.",
                "Nothing": "The pattern lies in the combination, which it never counts.",
                "Make it too sure": "Equal fractions leave it as unsure as its priors.",
            },
            1,
        ),
        QuizQuestion(
            "Why not join all columns into one table?",
            {
                "The sum would be too long": "It would be one line.",
                "Joins need numbers": "They count categories, and numbers in ranges.",
                "Most combinations would have no rows": "That is why the method is naive in the first place.",
            },
            2,
        ),
    ],
    "A staircase has a switch at each end, and flipping either one turns the light on or off.",
)
