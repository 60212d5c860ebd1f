"""Every way to ask one scenario's model for its answers."""

import csv
import io
from contextlib import redirect_stderr, redirect_stdout
from datetime import date, time
from unittest.mock import patch

import openpyxl
import pytest

from benchmarks.real_shapes import TARGET, write_csv
from nbgui import NaiveBayes, NbguiError, load, read_table
from nbgui.cli import main
from nbgui.engine.explain.explanation import explain
from nbgui.export import workbook
from nbgui.project.file import load_project
from nbgui.reports.json_output import explanation_json
from tests.export import engines, runners
from tests.export.runners import Answers
from tests.export.scenarios import ASKED, ROW, TRAINING_ROWS

FILLINGS = ("filled at export", "pasted texts", "pasted values")


def nbgui(*words):
    """Run the command line, and return its output. A failure raises NbguiError with its message."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err, pytest.raises(SystemExit) as end:
        main([str(word) for word in words])
    if end.value.code:
        raise NbguiError(err.getvalue())
    return out.getvalue()


def _options(parameters):
    """Yield the options of ``nbgui train`` that mean these parameters of NaiveBayes."""
    if not any(map(parameters.get, ("tune", "link", "joins"))):
        yield "--textbook"
    for name, value in parameters.items():
        option = "--" + name.replace("_", "-")
        match name:
            case "columns":
                yield from (f"--column={column}={kind}" for column, kind in value.items())
            case "steps":
                for step in value:
                    yield from _step_options(*step)
            case "joins":
                yield from (word for join in value for word in ("--join", *join))
            case "costs":
                yield from (word for pair, cost in value.items() for word in ("--cost", *pair, cost))
            case "threshold":
                yield from (f"{option}={label}={share}" for label, share in value.items())
            case "priors":
                yield f"--prior={value}"
            case "tune" | "link" | "drop_lone":
                yield from [option] * value
            case _:
                yield f"{option}={value}"


def _step_options(action, *given):
    if action == "merge":
        column, new, olds = given
        return [word for old in olds for word in ("--merge", column, new, old)]
    return [f"--{action}", "=".join(given)]


class Doors:
    """Trains a scenario on the command line, and asks the same rows at each door."""

    def __init__(self, scenario, folder):
        self.scenario = scenario
        self._stem = folder / f"seed {scenario.seed}"
        self._training = write_csv(scenario.frame(slice(TRAINING_ROWS)), self._path("training.csv"), scenario.separator)
        self.texts = scenario.frame(ASKED)
        self._asked = write_csv(self.texts, self._path("asked.csv"), scenario.separator)
        self._project = self._path("nbgui")
        nbgui("train", self._training, "--target", TARGET, *_options(scenario.parameters), "-o", self._project)
        self.model = load_project(self._project).trained().model
        self.classes = self.model.classes
        self.queries = self.texts.to_dict("records")
        self.filling = FILLINGS[scenario.seed % len(FILLINGS)]

    def _path(self, ending):
        return self._stem.with_suffix(f".{ending}")

    def _export(self, ending, *options):
        nbgui("export", self._project, *options, "-o", self._path(ending))
        return self._path(ending)

    def predicted_file(self, project=None):
        output = nbgui("predict", project or self._project, self._asked)
        header, *rows = csv.reader(io.StringIO(output))
        notes = header.index("notes")
        flagged = [[*row, "review" * row[notes].startswith("review")] for row in rows]
        return runners.answers_by_header(self.classes, [*header, "review"], flagged)

    def typed_queries(self):
        queries = [{name: query[name] for name in self.model.inputs} for query in self.queries]
        explanations = [explanation_json(explain(self.model, query)) for query in queries]
        return runners.answers_of_explanations(self.classes, explanations)

    def in_python(self):
        """Return the answers by door, of a model that Python trains by itself and of the saved projects."""
        fitted = NaiveBayes(**self.scenario.parameters).fit(read_table(self._training), TARGET)
        fitted.save(self._path("shared.nbgui"), data=False)
        values = self.scenario.frame(ASKED, typed=True)
        return {
            "Python, read_table": self._estimated(fitted, read_table(self._asked)),
            "Python, texts": self._estimated(fitted, self.texts),
            "Python, values": self._estimated(fitted, values),
            "saved project, loaded in Python": self._estimated(load(self._project), self.texts),
            "saved project, without rows": self.predicted_file(self._path("shared.nbgui")),
        }

    def _estimated(self, estimator, frame):
        order = [estimator.classes_.tolist().index(name) for name in self.classes]
        verdicts = [verdict or "" for verdict in estimator.predict(frame).tolist()]
        return Answers(verdicts, estimator.predict_proba(frame)[:, order], estimator.needs_review(frame).tolist())

    def in_database(self, database):
        """Return the answers by door, over columns of text and over columns with types."""
        sql = self._export(f"{database}.sql", "--dialect", database).read_text("utf-8")
        fields = self.scenario.fields
        values = self._values()
        if database == "sqlite":  # which has no type for dates and times
            values = [[str(value) if isinstance(value, date | time) else value for value in row] for row in values]
        tables = {
            f"{database}, text": (dict.fromkeys(fields, "TEXT"), self.texts.to_numpy().tolist()),
            f"{database}, typed": ({name: field.sql_type for name, field in fields.items()}, values),
        }
        return {door: self._selected(database, sql, *table) for door, table in tables.items()}

    def _selected(self, database, sql, types, rows):
        header, found = runners.selected(database, sql, types, rows)
        in_order = sorted(found, key=lambda row: int(row[header.index(ROW)]))
        return runners.answers_by_header(self.classes, header, in_order)

    def _values(self):
        return list(zip(*(field.values[ASKED] for field in self.scenario.fields.values()), strict=True))

    def workbook(self):
        """Export a workbook that holds the asked rows, and no stored result."""
        # Two hundred spare rows of formulas would take most of the test's time.
        with patch.object(workbook, "_SPARE_ROWS", 0 if self.filling == "filled at export" else len(self.texts)):
            if self.filling == "filled at export":
                return engines.without_results(self._export("xlsx", "--rows", self._asked))
            path = self._export("xlsx")
        book = openpyxl.load_workbook(path)
        self._paste(book["Cases"], self._sheet_values() if self.filling == "pasted values" else self.texts.to_numpy())
        book.save(path)
        return path

    def _sheet_values(self):
        """A spreadsheet holds 35% as 0.35."""
        return [
            [value / 100 if text.endswith("%") else value for value, text in zip(values, texts, strict=True)]
            for values, texts in zip(self._values(), self.texts.to_numpy(), strict=True)
        ]

    def _paste(self, sheet, rows):
        """Paste the rows with their header, and with the columns in another order than in training."""
        left = engines.first_yellow(sheet)
        for line, row in enumerate([list(self.scenario.fields), *rows], 1):
            for column, value in enumerate(reversed(row), left):
                cell = sheet.cell(line, column)
                cell.number_format = "General"  # a paste brings its own format
                cell.value = None if value == "" else value

    def page(self):
        return self._export("html")
