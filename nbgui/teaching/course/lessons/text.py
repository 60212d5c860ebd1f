"""Lesson 7: from a review to a verdict."""

from nbgui.engine.explain.explanation import explain
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.text.cleaning import CleaningStage
from nbgui.errors import NbguiError
from nbgui.project.state import Query
from nbgui.project.trained import Trained
from nbgui.reports.breakdown import verdict_line
from nbgui.teaching.course.exhibits import calculation
from nbgui.teaching.course.lesson import Lesson, QuizQuestion, Scene
from nbgui.teaching.course.step_context import StepContext
from nbgui.wording import counted

_REVIEW = "The plot isn't NEW,<br />but the acting is wonderful &amp; the jokes are wonderful too!"
_VECTORS = {
    "onehot": "One-hot: 1 for each word that is there",
    "counts": "Bag of words: how often each is there",
    "tfidf": "TF-IDF: counts, with rare words weighing more",
    "embedding": "Embedding: the mean of learned word vectors, whose numbers are not words",
}


def _ask(context: StepContext) -> Query:
    name = context.names[0]
    return {
        name: context.text(
            "Your text", _REVIEW if name == "review" else context.query.get(name) or context.table[name].text(0)
        )
    }


def _switches(context: StepContext, *names: str) -> str:
    options = KINDS["text"].options()
    return ",".join(f"{name}={context.choice(options[name].label, dict(options[name].choices))}" for name in names)


def _train(context: StepContext, options: str) -> Trained:
    return context.train(kinds={context.names[0]: f"text:{options}"}, alpha=1)


def _stages(trained: Trained, query: Query) -> list[CleaningStage]:
    words = trained.model.likelihoods[0].describe().words
    assert words is not None
    return words.stages(*query.values())


def cleaning(context: StepContext) -> Scene:
    query, trained = _ask(context), _train(context, _switches(context, "html", "case", "special", "stopwords", "roots"))
    counts = trained.model.likelihoods[0].describe().counts
    assert counts is not None
    return Scene(
        "This model can only count, so a text must become words that repeat. Each step merges spellings or drops what "
        "says little. “Not” always stays, since it turns the meaning round. Type a text, and try the switches.",
        f"With these steps, the {len(context.table):,} texts have {counted(len(counts.levels), 'different word')}.",
        trained.state,
        query,
        stages=_stages(trained, query)[:-1],
    )


def vectors(context: StepContext) -> Scene:
    query, options, stages = _ask(context), _switches(context, "ngrams"), []
    for kind, title in _VECTORS.items():
        try:
            stages.append(
                CleaningStage(
                    title, _stages(_train(context, f"{options},vectors={kind},dimensions=12"), query)[-1].result
                )
            )
        except NbguiError as error:
            stages.append(CleaningStage(title, str(error)))
    return Scene(
        "The words then become a row of numbers, a vector. The first three kinds have a place for every word in the "
        "vocabulary, nearly all 0. The order of the words is lost, unless pairs are counted too.",
        "Repeat one of these words: the one-hot vector stays as it is, and the counts change.",
        _train(context, options).state,
        query,
        stages=stages,
        formulas=[
            (
                "TF-IDF, before scaling to length 1",
                r"\mathrm{count}\cdot\left(\ln\dfrac{1+\mathrm{texts}}{1+\mathrm{texts\ with\ the\ word}}+1\right)",
            )
        ],
    )


def verdict(context: StepContext) -> Scene:
    query, trained = _ask(context), _train(context, _switches(context, "vectors", "ngrams"))
    answer = explain(trained.model, query).worked_out()
    return Scene(
        "Each word is now a witness, as a column was before. With word counts, its fraction is its share of all the "
        "words in the class, smoothed. Words that training never saw are skipped.",
        f"{verdict_line(answer)}. Type “not good”, and then count pairs of words too.",
        trained.state,
        query,
        [calculation(answer)],
        shaded=answer,
    )


LESSON = Lesson(
    "text",
    "Text",
    "reviews",
    "text",
    {"Cleaning": cleaning, "Vectors": vectors, "The verdict": verdict},
    [
        QuizQuestion(
            "In a bag of single words, how do “good, not bad” and “bad, not good” differ?",
            {
                "Not at all": "They hold the same words. Counting pairs would tell them apart.",
                "The last word counts more": "A bag has no order.",
                "“Not” reverses the next word": "To the model, “not” is one more word with its own fraction.",
            },
            0,
        ),
        QuizQuestion(
            "Which word says most about the class?",
            {
                "One that is very common in both classes": "Its two fractions are alike, so they nearly cancel.",
                "One that is far commoner in one class": "The ratio of the fractions is what moves the verdict.",
            },
            1,
        ),
    ],
)
