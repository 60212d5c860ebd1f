"""Lesson 7: from a review to a verdict."""

from nbgui.engine.explain.explanation import explain
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.text.cleaning import Stage
from nbgui.errors import NbguiError
from nbgui.project.state import Query
from nbgui.project.trained import Trained
from nbgui.reports.breakdown import verdict_line
from nbgui.teaching.course.exhibits import calculation
from nbgui.teaching.course.lesson import Lesson, Question, Scene
from nbgui.teaching.course.step_context import Desk
from nbgui.wording import counted

_REVIEW = "The plot isn't NEW,<br />but the acting is wonderful &amp; the jokes are wonderful too!"
_VECTORS = {
    "onehot": "One-hot: 1 for each word that is there",
    "counts": "Bag of words: how often each is there",
    "tfidf": "TF-IDF: counts, with rare words weighing more",
    "embedding": "Embedding: the mean of learned word vectors, whose numbers are not words",
}


def _ask(desk: Desk) -> Query:
    name = desk.names[0]
    return {
        name: desk.text("Your text", _REVIEW if name == "review" else desk.query.get(name) or desk.table[name].text(0))
    }


def _switches(desk: Desk, *names: str) -> str:
    options = KINDS["text"].options()
    return ",".join(f"{name}={desk.choice(options[name].label, dict(options[name].choices))}" for name in names)


def _train(desk: Desk, options: str) -> Trained:
    return desk.train(kinds={desk.names[0]: f"text:{options}"}, alpha=1)


def _stages(trained: Trained, query: Query) -> list[Stage]:
    words = trained.model.likelihoods[0].describe().words
    assert words is not None
    return words.stages(*query.values())


def cleaning(desk: Desk) -> Scene:
    query, trained = _ask(desk), _train(desk, _switches(desk, "html", "case", "special", "stopwords", "roots"))
    counts = trained.model.likelihoods[0].describe().counts
    assert counts is not None
    return Scene(
        "This model can only count, so a text must become words that repeat. Each step merges spellings or drops what "
        "says little. “Not” always stays, since it turns the meaning round. Type a text, and try the switches.",
        f"With these steps, the {len(desk.table):,} texts have {counted(len(counts.levels), 'different word')}.",
        trained.state,
        query,
        stages=_stages(trained, query)[:-1],
    )


def vectors(desk: Desk) -> Scene:
    query, options, stages = _ask(desk), _switches(desk, "ngrams"), []
    for kind, title in _VECTORS.items():
        try:
            stages.append(
                Stage(title, _stages(_train(desk, f"{options},vectors={kind},dimensions=12"), query)[-1].result)
            )
        except NbguiError as error:
            stages.append(Stage(title, str(error)))
    return Scene(
        "The words then become a row of numbers, a vector. The first three kinds have a place for every word in the "
        "vocabulary, nearly all 0. The order of the words is lost, unless pairs are counted too.",
        "Repeat one of these words: the one-hot vector stays as it is, and the counts change.",
        _train(desk, options).state,
        query,
        stages=stages,
        formulas=[
            (
                "TF-IDF, before scaling to length 1",
                r"\mathrm{count}\cdot\left(\ln\dfrac{1+\mathrm{texts}}{1+\mathrm{texts\ with\ the\ word}}+1\right)",
            )
        ],
    )


def verdict(desk: Desk) -> Scene:
    query, trained = _ask(desk), _train(desk, _switches(desk, "vectors", "ngrams"))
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
        Question(
            "In a bag of single words, how do “good, not bad” and “bad, not good” differ?",
            {
                "Not at all": "They hold the same words. Counting pairs would tell them apart.",
                "The last word counts more": "A bag has no order.",
                "“Not” reverses the next word": "To the model, “not” is one more word with its own fraction.",
            },
            0,
        ),
        Question(
            "Which word says most about the class?",
            {
                "One that is very common in both classes": "Its two fractions are alike, so they nearly cancel.",
                "One that is far commoner in one class": "The ratio of the fractions is what moves the verdict.",
            },
            1,
        ),
    ],
)
