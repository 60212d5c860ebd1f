"""Checks of text columns. They reach each library and word list that is loaded late."""

import gzip
import struct
import sys
from importlib.util import find_spec

from nbgui.engine.likelihoods import parse_spec
from nbgui.engine.text.languages import KEPT, LemmasLeftOut, stop_words
from nbgui.ui.self_test.pilot import Pilot, expect

_REVIEWS = "t,y\nThe good films<br>are good,pos\nfun and good,pos\nbad films,neg\n"
_LEMMAS = {
    "dutch": ("huizen", "huis"),
    "english": ("mice", "mouse"),
    "french": ("chevaux", "cheval"),
    "german": ("Häuser", "haus"),
    "italian": ("libri", "libro"),
    "portuguese": ("filmes", "filme"),
    "russian": ("фильмы", "фильм"),
    "spanish": ("películas", "película"),
}
_VECTORS = {b"good": 1.0, b"fun": 2.0, b"bad": -3.0, b"awful": -4.0}


def _use(pilot: Pilot, kind: str) -> None:
    pilot.session.change_kinds({"t": parse_spec(kind)})
    pilot.wait()
    expect(pilot.session.refusal, None, f"the refusal of {kind}")


def a_known_answer_for_a_text(pilot: Pilot) -> None:
    pilot.open(_REVIEWS)
    _use(pilot, "text")
    page = pilot.go("predict")
    pilot.type(page.form.editors["t"], "The GOOD zebra!")
    # 2/3 · 4/9 against 1/3 · 1/6
    expect(pilot.read(page.panel.table)[-1][2], "84.2%", "the posterior")
    states = [mark.state for mark in page.panel.words.marks if mark.state != "gap"]
    expect(states, ["removed", "counted", "unknown"], "what became of the words")


def stop_words_stems_and_lemmas(pilot: Pilot) -> None:
    expect([language for language in KEPT if len(stop_words(language)) < 20], [], "the languages without stop words")
    pilot.open(f"t,y\ncharming {' '.join(word for word, _ in _LEMMAS.values())},a\n电影好,b\n")
    forms = {f"lemma,language={language}": lemma for language, (_, lemma) in _LEMMAS.items()}
    if getattr(sys, "frozen", False):  # a bundle may not carry this dictionary
        del forms["lemma,language=portuguese"]
        pilot.session.change_kinds({"t": parse_spec("text:roots=lemma,language=portuguese")})
        pilot.wait()
        expect(type(pilot.session.refusal), LemmasLeftOut, "the refusal of Portuguese lemmas")
    for roots, wanted in {"none": "电影", "stem": "charm", **forms}.items():
        _use(pilot, f"text:roots={roots}")
        found = [line[0] for line in pilot.read(pilot.go("model").detail.table)]
        expect(wanted in found, True, f"whether roots={roots} finds {wanted}")


def words_and_their_cleaning(pilot: Pilot) -> None:
    pilot.example("reviews")
    pilot.go("predict")
    pilot.look("reviews-words")
    detail = pilot.go("model").detail
    expect(detail.plot.picture is None, False, "whether the chart of words is blank")
    pilot.look("reviews-vocabulary")
    pilot.press("Cleaning")
    pilot.choose(detail.cleaning.options.controls["vectors"], "tfidf")
    expect("Vector: TF-IDF" in detail.cleaning.stages.toPlainText(), True, "whether the preview ends in a vector")
    pilot.look("reviews-cleaning")


def word_vectors_from_a_file(pilot: Pilot) -> None:
    pilot.open(_REVIEWS)
    path = pilot.folder / "vectors.bin.gz"
    records = b"".join(word + b" " + struct.pack("<f", value) + b"\n" for word, value in _VECTORS.items())
    path.write_bytes(gzip.compress(b"4 1\n" + records))
    _use(pilot, f"text:vectors=embedding,file={path}")
    page = pilot.go("predict")
    pilot.type(page.form.editors["t"], "awful")
    expect(page.answer.explanation.prediction, "neg", "the class of a word that only the file has")


def learned_word_vectors(pilot: Pilot) -> None:
    pilot.open(_REVIEWS)
    _use(pilot, "text:vectors=embedding,dimensions=4")
    expect(len(pilot.read(pilot.go("model").detail.table)) > 1, True, "whether the dimensions are listed")


CHECKS = (
    a_known_answer_for_a_text,
    stop_words_stems_and_lemmas,
    words_and_their_cleaning,
    word_vectors_from_a_file,
    *([learned_word_vectors] if find_spec("gensim") else []),
)
