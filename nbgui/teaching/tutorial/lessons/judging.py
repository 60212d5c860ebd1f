"""Lesson 9: how good a model is."""

import numpy as np

from nbgui.engine.decision.rule import DecisionRule, Threshold
from nbgui.engine.prediction import predict
from nbgui.evaluation.held_out import evaluate
from nbgui.evaluation.metrics import Metrics, rescore, score
from nbgui.evaluation.plan import ValidationPlan
from nbgui.evaluation.scoring import Share
from nbgui.figures import later
from nbgui.project.trained import Trained
from nbgui.reports.grid import Bar, Cell, Grid
from nbgui.reports.scores import class_grid, confusion_grid, fraction
from nbgui.teaching.tutorial.exhibits import named
from nbgui.teaching.tutorial.lesson import Exhibit, Lesson, QuizQuestion, Scene
from nbgui.teaching.tutorial.step_context import StepContext
from nbgui.wording import counted, percent

_BINS = (2, 3, 4, 6, 8, 12, 16, 25, 40, 60, 100, 150, 200)
_F1 = r"\dfrac{2\cdot\mathrm{precision}\cdot\mathrm{recall}}{\mathrm{precision}+\mathrm{recall}}"


def _judged(context: StepContext, kind: str) -> tuple[Trained, Share, Metrics]:
    """Train with all columns as ``kind``; return the model, its accuracy on its own rows, and its held-out scores."""

    def work() -> tuple[Trained, Share, Metrics]:
        """Train the model, and score it on its own rows and by cross-validation."""
        trained = context.train(kinds=dict.fromkeys(context.names, kind), alpha=1)
        problem = trained.problem
        assert problem is not None
        own = Share.of(predict(trained.model, problem.table).posterior.winners == problem.training.labels)
        return trained, own, score(evaluate(problem, ValidationPlan(), context.progress))

    return context.keep(("judged", kind), work)


def by_heart(context: StepContext) -> Scene:
    """Build the scene on overfitting, which compares training and held-out accuracy as the bins grow in number."""
    bins = int(context.slider("Bins for each column", _BINS, 4))
    results = {count: _judged(context, f"binned:method=frequency,bins={count}") for count in _BINS}
    trained, own, scores = results[bins]
    shares = {"Its own rows": own, "Held-out rows": scores.accuracy, "Always the commonest class": scores.baseline}
    lines = [
        [Cell(title), Cell(f"{fraction(share)} = {percent(share.value)}", share.value, bar=Bar(0, share.value))]
        for title, share in shares.items()
    ]
    curves = np.array([(own.value, scores.accuracy.value) for _, own, scores in results.values()]).T
    return Scene(
        "A model that is tested on its own rows has seen the answers. So hold a tenth of the rows out, train on the "
        "rest, and repeat for each tenth: cross-validation. Each column is cut into ranges here, called bins. Add "
        "bins, and watch the model learn its rows by heart (overfitting).",
        f"With {bins} bins it gets {percent(own.value)} of its own rows right, and {percent(scores.accuracy.value)} of "
        "held-out rows. Only the second says how it will do on new cases.",
        trained.state,
        context.query,
        [Exhibit("Accuracy", Grid.of(["Tested on", "Right"], lines))],
        later("lessons.overfitting_figure", _BINS, *curves, bins),
    )


def _at_threshold(context: StepContext) -> tuple[Trained, Metrics, int]:
    """Let the reader choose a class and its threshold; return the model, its held-out scores and that class."""
    trained, _, scores = _judged(context, "binned:method=frequency,bins=4")
    classes = trained.model.classes
    label = classes.index(context.pick(f"Look for {trained.model.target} =", classes, classes[-1]))
    if len(classes) == 2:
        least = context.percentage("Threshold", (step / 100 for step in range(1, 100)), 0.5)
        threshold = None if least == 0.5 else Threshold(classes[label], least)
        scores = rescore(scores, DecisionRule(threshold=threshold, focus=classes[label]))
    return trained, scores, label


def two_mistakes(context: StepContext) -> Scene:
    """Build the scene on misses and false alarms, with the confusion matrix and the ROC curve."""
    trained, scores, label = _at_threshold(context)
    hits = int(scores.confusion[label, label])
    name = named(trained.model, label)
    hint = (
        "The class is predicted once its posterior reaches the threshold. Lower that: fewer misses cost more false "
        "alarms. The ROC curve shows the trade at every threshold; the area under it, AUC, is 1 at best."
    )
    if len(trained.model.classes) > 2:
        hint = "Its diagonal holds the hits. Each curve shows a class's hits against its false alarms."
    return Scene(
        "Accuracy hides which mistakes were made. The confusion matrix has a line for each true class and a column "
        f"for each prediction. It counts hits (true positives), misses (false negatives) and false alarms (false "
        f"positives). Recall is the share of the class that is found. {hint}",
        f"For {name}: {counted(hits, 'hit')}, {counted(scores.support[label] - hits, 'miss', 'misses')} and "
        f"{counted(scores.predicted_counts[label] - hits, 'false alarm')}. "
        f"The accuracy is {percent(scores.accuracy.value)}.",
        trained.state,
        context.query,
        [Exhibit("The confusion matrix", confusion_grid(scores))],
        later("scores.roc_figure", scores),
    )


def precision_and_recall(context: StepContext) -> Scene:
    """Build the scene that works out precision, recall and F1 at the reader's threshold."""
    trained, scores, label = _at_threshold(context)
    precision, recall, f1 = scores.of_class(label).values()
    worked = [rf"\dfrac{{{share.part}}}{{{share.whole}}}={share.value:.3f}" for share in (precision, recall)]
    grid = class_grid(scores)
    return Scene(
        "Precision asks: when the model names the class, how often is it right? Recall asks: how much of the class "
        "does it find? Either is easy to raise alone. F1 joins them, and is high only if both are.",
        f"Precision is {percent(precision.value)}, recall {percent(recall.value)} and F1 {percent(f1.value)}.",
        trained.state,
        context.query,
        [
            Exhibit("The confusion matrix", confusion_grid(scores)),
            Exhibit("By class", grid.part(range(len(trained.model.classes)), range(4))),
        ],
        later("scores.precision_figure", scores),
        formulas=[
            ("Precision", worked[0]),
            ("Recall", worked[1]),
            ("F1", f"{_F1}={f1.value:.3f}"),
        ],
    )


LESSON = Lesson(
    "judging",
    "Judging a model",
    "tickets",
    "numbers",
    {"Held-out rows": by_heart, "Two kinds of mistake": two_mistakes, "Precision and recall": precision_and_recall},
    [
        QuizQuestion(
            "A filter marks 20 messages as spam, and 15 of them are. It misses another 15. What is its recall?",
            {
                "15/20": "That is its precision.",
                "15/30": "It finds 15 of the 30 spam messages.",
                "15/35": "False alarms play no part in recall.",
            },
            1,
        ),
        QuizQuestion(
            "One row in a hundred is a fraud. A model is right on 99% of held-out rows. Is it good?",
            {
                "Yes, since the rows were held out": "Always saying “no fraud” scores 99% too.",
                "That cannot be told from accuracy": "Look at its precision and recall for the frauds.",
            },
            1,
        ),
    ],
    "We are back at the help desk, and guess which requests are escalated.",
)
