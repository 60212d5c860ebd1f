"""Mangled input to the project's own parsers gives an ``NbguiError`` or a right result.

``FUZZ_SCALE=50 FUZZ_SEED=1 scripts/test tests/test_fuzz.py`` searches further.
"""

import csv
import gzip
import io
import json
import math
import os
import random
import struct
import zipfile
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from unittest import mock

import numpy as np
import pytest

from nbgui.data.io import decoding
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_text
from nbgui.engine.explain.explanation import explain
from nbgui.engine.likelihoods import KINDS, parse_spec
from nbgui.engine.prediction import predict
from nbgui.engine.settings import Settings
from nbgui.engine.text.vector_files import read_vectors
from nbgui.errors import NbguiError
from nbgui.progress import SILENT
from nbgui.project.file import Project, Signature, load_project, save_project
from nbgui.project.state import SavedQuery, Source, TableState
from nbgui.reports.breakdown import breakdown_text
from nbgui.reports.grid import as_text
from nbgui.reports.model_tables import description_grid, description_notes, priors_grid
from nbgui.teaching.assignments import class_file
from nbgui.teaching.assignments.drawing import draw
from nbgui.teaching.assignments.logins import logins_of
from nbgui.teaching.assignments.tasks import Assignment, SetQuestion
from nbgui.teaching.courses.course_file import read_course, write_course
from nbgui.teaching.courses.projects import course_project
from nbgui.teaching.practice.answers import read_answer
from tests.tables import learn, table_of
from tests.teaching.courses.test_course_file import KEPT as KEPT_COURSE

SCALE, SEED = float(os.environ.get("FUZZ_SCALE", "1")), os.environ.get("FUZZ_SEED", "0")
ODD = [*":=,;. -+e%\t\n\0~/\\\"'²٣İß\u202e\ud800", "1e308", "-1e308", "1e-320", "nan", "inf", "9" * 400, "none", "1,5"]
NUMBERS = ["0", "1", "2", "-1", "0.5", "200", "1e-150", "1e150", "1e19", "1e308", "-1e308", "1e-320"]
TABLE = table_of(n=[1, 2, 4, 3, 9, 7, 8, 12], t=["red apples", "red pears", "", "sour apples"] * 2, y="a a a a b b b b")


def rounds(count):
    return (random.Random(f"{SEED} {number}") for number in range(int(count * SCALE)))


@contextmanager
def trying(case):
    """A refusal is fine; any other fault names its case."""
    try:
        with suppress(NbguiError):
            yield
    except Exception as error:
        error.add_note(f"case: {case!a}")
        raise


def mangled(rng, whole, pieces):
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(whole))
        whole = whole[:at] + rng.choice([*pieces, whole[:0]]) + whole[at + rng.choice([0, 0, 1, 1, 5]) :]
    return whole


def mangled_bytes(rng, whole):
    if rng.random() < 0.1:
        return whole[: rng.randint(0, len(whole))]
    return mangled(rng, whole, [rng.randbytes(1), rng.randbytes(1), b" ", b"\n", b"\0", b"\xff" * 4, b"9" * 12])


def assert_sound(model, table):
    probabilities = predict(model, table).posterior.probabilities
    assert (probabilities >= 0).all() and np.isin(probabilities.sum(axis=1).round(6), (0, 1)).all()
    breakdown_text(explain(model, table.row(1)))
    as_text(priors_grid(model))
    for likelihood in model.likelihoods:
        as_text(description_grid(model, likelihood.describe(), "fractions"))
        description_notes(model, likelihood)


def test_column_options():
    kinds = [spec for spec in KINDS.values() if spec.options()]
    for rng in rounds(500):
        kind = rng.choice(kinds)
        options = rng.sample(list(kind.options().items()), min(rng.randint(1, 3), len(kind.options())))
        values = {name: rng.choice([value for value, _ in option.choices] or NUMBERS + ODD) for name, option in options}
        text = f"{kind.kind}:" + ",".join(f"{name}={value}" for name, value in values.items())
        text = mangled(rng, text, ODD) if rng.random() < 0.5 else text
        with trying(text):
            spec = parse_spec(text)
            assert parse_spec(str(spec)) == spec
            # Stemmers and Word2Vec take seconds to load.
            if getattr(spec, "roots", "none") == "none" and ("embedding" not in text or spec.file):
                assert_sound(learn(TABLE, {"t" if spec.reads == "text" else "n": text})[0], TABLE)


def calculation(rng, depth):
    """As typed, and its exact value."""
    if not depth:
        number, (suffix, scale) = rng.randint(1, 99), rng.choice([("", 1), ("%", 100), ("e-3", 1000), (",0", 1)])
        return f"{number}{suffix}", Fraction(number, scale)
    (left, a), (right, b) = (calculation(rng, rng.randrange(depth)) for _ in range(2))
    sign, value = rng.choice([("+", a + b), (" − ", a - b), ("×", a * b), ("", a * b), *([("/", a / b)] if b else [])])
    return f"({left}){sign}[{right}]", value


def test_practice_answers():
    for rng in rounds(2000):
        text, value = calculation(rng, 3)
        assert read_answer(text).value == pytest.approx(float(value), rel=1e-9, abs=1e-9), text
        text = mangled(rng, text, [*ODD, "^", "√", "exp", "π", "0"])
        with trying(text):
            answer = read_answer(text)
            assert math.isfinite(answer.value) and answer.slack >= 0


def test_vector_files(tmp_path):
    vectors = {b"good": (1, 0.5), b"caf\xc3\xa9": (-3, 0.25), b"bad": (-1, 2), b"awful": (-2, 4)}
    glove = b"".join(b"%s %g %g\n" % (word, *values) for word, values in vectors.items())
    binary = b"4 2\n" + b"".join(word + b" " + struct.pack("<2f", *values) for word, values in vectors.items())
    texts = table_of(t=["good café", "good", "bad awful", "bad"], y="a a b b")
    for rng in rounds(300):
        content, path = rng.choice([glove, b"4 2\n" + glove, binary]), tmp_path / rng.choice(["v.txt", "v.gz"])
        content = mangled_bytes(rng, gzip.compress(content, mtime=0) if path.suffix == ".gz" else content)
        path.write_bytes(content)
        with trying(content):
            found = read_vectors(path, (), str.lower, SILENT)
            assert len(found.words) == len(found.values) and np.isfinite(found.values).all()
            assert_sound(learn(texts, {"t": f"text:vectors=embedding,file={path}"})[0], texts)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A project file for each kind of column."""
    folder, files = tmp_path_factory.mktemp("projects"), []
    (folder / "v.txt").write_text("red 1 2\napples 3 1\npears 0 1\n")
    variants = ["gaussian:transform=yeo-johnson", "binned:model=bernoulli", "kde:lower=0", "text:vectors=onehot"]
    variants += ["text:vectors=tfidf,ngrams=2", f"text:vectors=embedding,file={folder / 'v.txt'}"]
    for spec in map(parse_spec, [*KINDS, *variants]):
        kinds = {"n": KINDS["ignore"], "t": KINDS["categorical"]} | {"t" if spec.reads == "text" else "n": spec}
        state = TableState(Source("t"), TABLE, "y", Settings(kinds), (SavedQuery("first", {"n": "2"}),))
        project = Project(state, None, {"n": "3"}, Signature(("n", "t"), "text")).trained()
        save_project(project, folder / "p.nbgui")
        files.append(((folder / "p.nbgui").read_bytes(), predict(project.model, TABLE).posterior.probabilities))
    return files


def test_project_bytes(saved, tmp_path):
    for rng in rounds(400):
        content, probabilities = rng.choice(saved)
        at = rng.randrange(len(content))
        flipped = content[:at] + rng.randbytes(1) + content[at + 1 :]
        (tmp_path / "p.nbgui").write_bytes(rng.choice([flipped, mangled_bytes(rng, content)]))
        with trying(at):
            model = load_project(tmp_path / "p.nbgui").model
            np.testing.assert_array_equal(predict(model, TABLE).posterior.probabilities, probabilities)


def indices(node, path=()):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key, (*path, key)
        yield from indices(value, (*path, key))


def change_json(rng, document):
    node, key, path = rng.choice(list(indices(document)))
    other, other_key, _ = rng.choice(list(indices(document)))
    values = [None, True, 0, -1, 2, 0.5, 1e308, 10**400, math.nan, math.inf, "", "x", [], [0], ["x"], [[]], {}]
    node[key] = value = rng.choice([*values, *[json.loads(json.dumps(other[other_key]))] * 4])
    if rng.random() < 0.1:
        del node[key]
        return path, "deleted"
    return path, value


def change_array(rng, document, members):
    name = rng.choice(sorted(members))
    array = np.load(io.BytesIO(members[name]))
    spoiled, value = array.astype(rng.choice([array.dtype, float])), rng.choice([0, -1, 99])
    if spoiled.dtype == float:
        value = rng.choice([value, 0.5, 1e308, -1e308, 1e-320, math.nan, math.inf, -math.inf])
    spoiled.flat[rng.randrange(max(array.size, 1)) :: 1000] = np.array(value).astype(spoiled.dtype)
    with np.errstate(all="ignore"):
        cast = array.astype(rng.choice(["?", "u1", "i1", "u8", "f2", ">f8"]))
    array = rng.choice(
        [*[spoiled] * 6, cast, cast, array[:-1], array[:0], array[::-1], array.T, array[None], np.zeros_like(array)]
    )
    np.save(data := io.BytesIO(), array)
    members[name] = data.getvalue()
    return next(path for node, key, path in indices(document) if node[key] == name), array


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # a spread of 1e-320 overflows, to a sound result
def test_project_contents(saved, tmp_path):
    for rng in rounds(400):
        with zipfile.ZipFile(io.BytesIO(rng.choice(saved)[0])) as old:
            members = {name: old.read(name) for name in old.namelist()}
        document = json.loads(members.pop("project.json"))
        kinds = document["model"]["kinds"]
        change = change_json(rng, document) if rng.random() < 0.65 else change_array(rng, document, members)
        with zipfile.ZipFile(tmp_path / "p.nbgui", "w") as new:
            for name, data in {**members, "project.json": json.dumps(document)}.items():
                new.writestr(name, data)
        with trying((kinds, change)):
            project = load_project(tmp_path / "p.nbgui").trained()
            assert_sound(project.model, TABLE)
            save_project(project, tmp_path / "again.nbgui")
            if change[0][0] != "model":
                assert_sound(replace(project, model=None).trained().model, TABLE)


def test_class_files(tmp_path):
    path = tmp_path / "class.nbtask"
    key = draw(Assignment(students=("Ada", "Bo"), questions=(SetQuestion("confusion"),)))
    with mock.patch.object(class_file, "_MEMORY_BYTES", 8192):
        class_file.write_class_file(key, logins_of(key.assignment), path)
        whole = path.read_bytes()
        for rng in rounds(400):
            document = json.loads(whole)
            change_json(rng, document)
            at = rng.randrange(len(whole))
            flipped = whole[:at] + b"A" + whole[at + 1 :]
            path.write_bytes(content := rng.choice([json.dumps(document).encode(), mangled_bytes(rng, whole), flipped]))
            typed = rng.choice(["Ada", mangled(rng, "Ada", ODD)])
            with trying((content, typed)):
                assert class_file.unlock(class_file.read_class_file(path), typed) in ([], [key.tasks[0]])


def test_course_files(tmp_path):
    path, whole = tmp_path / "c.nbcourse", KEPT_COURSE.read_bytes()
    for rng in rounds(400):
        document = json.loads(whole)
        change_json(rng, document)
        path.write_bytes(content := rng.choice([json.dumps(document).encode(), mangled_bytes(rng, whole)]))
        with trying(content):
            course = read_course(path)
            write_course(course, path)
            assert read_course(path) == course.without_unused_projects()
            for key in course.used_keys:
                project = course.defaults.given_to(course_project(course, key))
                assert len(project.state.table) == 3


def cells_or_refusal(text, separator):
    try:
        table = read_text(text, ImportOptions(separator=separator, header_row=1)).table
    except NbguiError as error:
        return str(error)
    return {
        column.name: np.nan_to_num(column.numbers, nan=-7).tolist()
        if column.name in ("n", "x")
        else [column.text(row) for row in range(len(table))]
        for column in table.columns
    }


def test_mangled_text_reads_the_same_in_blocks():
    pieces = [*',;\t"\n -+.e0é', '""', "\r\n", "NA", "?", "\ufeff", "\xa0", "\0", "1e5", "9" * 20]
    for rng in rounds(60):
        separator, text = rng.choice(",;\t"), io.StringIO()
        words = ["a", "é b", f"c{separator}d", 'say "e"', "two\nlines", "twelve bytes", "long" * 20]
        rows = [(rng.randint(-999, 9999), rng.randint(-9999, 9999) / 100, rng.choice(words)) for _ in range(60)]
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n").writerows([("n", "x", "w"), *rows])
        whole = text.getvalue()
        spoiled = whole[:400] + mangled(rng, whole[400:], pieces)
        at_once = cells_or_refusal(spoiled, separator)
        with mock.patch.object(decoding, "BLOCK", 300):
            assert list(zip(*cells_or_refusal(whole, separator).values(), strict=True)) == rows
            with trying(spoiled):
                assert cells_or_refusal(spoiled, separator) == at_once
