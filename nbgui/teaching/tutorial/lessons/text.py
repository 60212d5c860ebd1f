"""Lesson 7: from a review to a verdict."""

from nbgui.engine.explain.explanation import explain
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.text.cleaning import CleaningStage
from nbgui.errors import NbguiError
from nbgui.project.state import Query
from nbgui.project.trained import Trained
from nbgui.reports.breakdown import verdict_line
from nbgui.teaching.tutorial.exhibits import calculation
from nbgui.teaching.tutorial.lesson import Lesson, QuizQuestion, Scene
from nbgui.teaching.tutorial.step_context import StepContext
from nbgui.wording import counted

_REVIEW = "The plot isn't NEW,<br />but the acting is wonderful &amp; the jokes are wonderful too!"
_TURNED = "not funny"  # in the example, positive by single words and negative with pairs
_VECTORS = {
    "onehot": "One-hot: 1 for each word that is there",
    "counts": "Bag of words: how often each is there",
    "tfidf": "TF-IDF: counts, with rare words weighing more",
    "embedding": "Embedding: the mean of learned word vectors, whose numbers are not words",
}


def _usual_text(context: StepContext) -> str:
    """Return the text to start with: the query's, or else that of the table's first row."""
    return context.query.get(context.names[0]) or context.table[context.names[0]].text(0)


def _ask(context: StepContext) -> Query:
    """Let the reader type a text, and return it as the query."""
    name = context.names[0]
    return {name: context.text("Your text", _REVIEW if name == "review" else _usual_text(context))}


def _switches(context: StepContext, *names: str) -> str:
    """Show a list for each of these text options, and return the choices as ``name=value`` pairs with commas."""
    options = KINDS["text"].options()
    return ",".join(
        f"{name}={context.choice(options[name].label, dict(options[name].choices), options[name].default)}"
        for name in names
    )


def _train(context: StepContext, options: str) -> Trained:
    """Return a model of the lesson's text column with these options and add-one smoothing."""
    return context.train(kinds={context.names[0]: f"text:{options}"}, alpha=1)


def _stages(trained: Trained, query: Query) -> list[CleaningStage]:
    """Return the query's text after each stage of the model's cleaning, the last being its vector."""
    words = trained.model.likelihoods[0].describe().words
    assert words is not None
    return words.stages(*query.values())


def cleaning(context: StepContext) -> Scene:
    """Build the scene that shows the reader's text after each step of cleaning."""
    query = _ask(context)
    trained = _train(context, _switches(context, "html", "case", "special", "stopwords", "roots"))
    counts = trained.model.likelihoods[0].describe().counts
    assert counts is not None
    return Scene(
        "This model can only count, so a text must become words that repeat. Each step merges spellings or drops what "
        "says little, such as the stop words “the” and “is”. “Not” always stays, since it turns the meaning round. "
        "Type a text, and try the switches.",
        f"With these steps, the {len(context.table):,} texts have {counted(len(counts.levels), 'different word')}.",
        trained.state,
        query,
        stages=_stages(trained, query)[:-1],
    )


def vectors(context: StepContext) -> Scene:
    """Build the scene that shows the reader's text as a one-hot, count, TF-IDF and embedding vector."""
    query = _ask(context)
    options = _switches(context, "ngrams")
    stages = []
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
        "vocabulary, which is all the words met in training, so nearly all places are 0. "
        "The order of the words is lost, unless pairs are counted too.",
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
    """Build the scene that classifies the reader's text, with each word's factor."""
    query = _ask(context)
    trained = _train(context, _switches(context, "vectors", "ngrams"))
    answer = explain(trained.model, query).worked_out()
    return Scene(
        "Each word is now a witness, as a column was before. With word counts, its fraction is its share of all the "
        "words in the class, smoothed; a word that comes twice is multiplied in twice (^2). Words that training never "
        "saw are skipped. The products are tiny: 2e−14 has its 2 in the 14th decimal place.",
        f"{verdict_line(answer)}. Type a text of your own.",
        trained.state,
        query,
        [calculation(answer)],
        shaded=answer,
    )


def pairs(context: StepContext) -> Scene:
    """Build the scene that compares the verdict from single words with that from pairs of words too."""
    name = context.names[0]
    query = {name: context.text("Your words", _TURNED if name == "review" else _usual_text(context))}
    trained = [_train(context, f"vectors=counts,ngrams={length}") for length in (1, 2)]
    alone, paired = (explain(each.model, query).worked_out() for each in trained)
    lesson = "The pairs turn the verdict." if alone.winner != paired.winner else "Here the verdict is the same."
    return Scene(
        "Counted alone, “not” cannot turn the next word round: it pulls the same way whatever follows. Counting pairs "
        "of neighbours too gives a phrase a fraction of its own, but only if the training texts hold that very pair.",
        f"By single words, {verdict_line(alone)}. With pairs, {verdict_line(paired)}. {lesson}",
        trained[1].state,
        query,
        [calculation(alone, "decimals", "Single words"), calculation(paired, "decimals", "With pairs")],
    )


LESSON = Lesson(
    "text",
    "Text",
    "reviews",
    "text",
    {"Cleaning": cleaning, "Vectors": vectors, "The verdict": verdict, "Pairs": pairs},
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
    "Here each row is a made-up film review, positive or negative.",
)
