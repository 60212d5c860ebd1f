"""Training on 50,000 reviews, against CountVectorizer with MultinomialNB; its memory; and the window meanwhile."""

import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Figure, apart, peak_memory, seconds
from nbgui import NaiveBayes
from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.text.languages import stop_words

ROWS, WORDS, MEDIAN_LENGTH = 50_000, 120_000, 175
SOURCE = "NBGUI_BENCHMARK_TEXTS"  # names a CSV of texts and then classes, whose words are used in place of made-up ones
DEFAULTS, PAIRS = "text", "text:vectors=binary,ngrams=2,stopwords=none"
_RUNS = {DEFAULTS: 3, PAIRS: 1}
_ENDINGS = {"": 0.87, ",": 0.055, ".": 0.05, "'s": 0.008, "!": 0.004, ")": 0.004, ".<br /><br />": 0.009}


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reviews.csv")
        apart(partial(_write, path))
        yield Figure("the table", path.stat().st_size / 1e6, "MB")
        for title, kind in (("defaults", DEFAULTS), ("binary with pairs", PAIRS)):
            (ours, peak), theirs = apart(partial(_ours, path, kind)), apart(partial(_theirs, path, kind))
            yield Figure(f"{title}: nbgui", ours, "s")
            yield Figure(f"{title}: scikit-learn", theirs, "s")
            yield Figure(f"{title}: faster by", theirs / ours, "×", least=1)
            if peak is not None:
                yield Figure(f"{title}: peak memory", peak, "GB", most=2)
        stalls, peak = apart(partial(_window, path))
        for step, stall in stalls.items():
            yield Figure(f"longest stall: {step}", stall, "ms", most=150 if "training" in step else 500)
        if peak is not None:
            yield Figure("window: peak memory", peak, "GB", most=2)


def _write(path: Path) -> None:
    random, source = np.random.default_rng(0), os.environ.get(SOURCE)
    rows = _reshuffled(source, random) if source else _made_up(random)
    pd.DataFrame(rows, columns=["review", "sentiment"]).to_csv(path, index=False)


def _made_up(random: np.random.Generator) -> Iterator[tuple[str, str]]:
    """Words by Zipf's law, with stop words the commonest. Each class favours some a little."""
    letters = np.array([*"abcdefghijklmnopqrstuvwxyz"])
    rare = ("".join(random.choice(letters, size)) for size in random.integers(3, 10, WORDS))
    words = [*sorted(stop_words("english"), key=lambda word: (len(word), word)), *rare]
    spellings, endings = np.array([words, [*map(str.title, words)]], dtype=object), np.array([*_ENDINGS], dtype=object)
    weights = random.lognormal(0, 0.1, (2, len(words))) / (np.arange(len(words)) + 2.7) ** 1.1
    shares = weights.cumsum(axis=1) / weights.sum(axis=1, keepdims=True)
    for row, length in enumerate(random.lognormal(np.log(MEDIAN_LENGTH), 0.7, ROWS).astype(int) + 5):
        chosen = spellings[random.binomial(1, 0.1, length), shares[row % 2, :-1].searchsorted(random.random(length))]
        yield " ".join(chosen + random.choice(endings, length, p=[*_ENDINGS.values()])), ("bad", "good")[row % 2]


def _reshuffled(source: str, random: np.random.Generator) -> Iterator[tuple[str, str]]:
    table = pd.read_csv(source).dropna()
    # A tag with a space in it stays whole.
    texts = [np.array(text.replace(" />", "/>").split(), dtype=object) for text in table.iloc[:, 0]]
    labels = table.iloc[:, -1].tolist()
    for row in np.arange(ROWS) % len(texts):
        yield " ".join(random.permutation(texts[row])), labels[row]


def _ours(path: Path, kind: str) -> tuple[float, float | None]:
    table = pd.read_csv(path)
    # Every fit makes its own columns of the frame, so nothing is left over from the last.
    return seconds(
        lambda: NaiveBayes({"review": kind}).fit(table[["review"]], table["sentiment"]), _RUNS[kind]
    ), peak_memory()


def _theirs(path: Path, kind: str) -> float:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB

    table = pd.read_csv(path)
    settings = {"binary": True, "ngram_range": (1, 2)} if kind == PAIRS else {"stop_words": [*stop_words("english")]}
    vectoriser = CountVectorizer(token_pattern=r"\w+", **settings)
    texts, labels = table["review"], table["sentiment"]
    return seconds(lambda: MultinomialNB().fit(vectoriser.fit_transform(texts), labels), _RUNS[kind])


def _window(path: Path) -> tuple[dict[str, float], float | None]:
    from benchmarks.stalls import Stopwatch
    from nbgui.ui.self_test.pilot import expect

    watch = Stopwatch(path.parent)
    pilot = watch.pilot
    steps: dict[str, Callable[[], object]] = {
        "opening and training": lambda: pilot.open(None, path.name),
        "the Model page": lambda: pilot.go("model"),
        "training with pairs": lambda: pilot.session.change_kinds({"review": parse_spec(PAIRS)}),
        "searching the words": lambda: pilot.type(pilot.wait().detail.part.search, "the"),
        "the texts with a word": lambda: pilot.click_cell(pilot.wait().detail.table, 0, 0),
        "explaining a review": lambda: pilot.go("predict").row.setValue(1),
        "the Data page": lambda: pilot.go("data"),
    }
    stalls = {step: watch.longest_stall(act) for step, act in steps.items()}
    expect(pilot.session.trained and pilot.session.trained.model.kinds, (str(parse_spec(PAIRS)),), "the model's kind")
    watch.close()
    return stalls, peak_memory()
