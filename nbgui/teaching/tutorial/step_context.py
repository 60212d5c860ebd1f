"""A lesson's table, and the controls that a step asks for as it runs."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

import numpy as np

from nbgui.data.cells import typed_number
from nbgui.data.infer.kinds import profile
from nbgui.data.table import Table
from nbgui.engine.likelihoods import KINDS, parse_spec
from nbgui.engine.settings import Settings
from nbgui.engine.training import fit
from nbgui.errors import NbguiError
from nbgui.progress import SILENT, Progress
from nbgui.project.state import ProjectState, Query, TableState
from nbgui.project.trained import Trained, problem_of
from nbgui.wording import counted, percent, quoted, rounded, shortened

T = TypeVar("T")
_MOST_ROWS = 2_000
_MOST_COLUMNS = 5
_MOST_CLASSES = 5
_MOST_LEVELS = 12
_MOST_KEPT = 60
_LONGEST_NAME = 40
_PLAIN = {"levels": "categorical", "numbers": "gaussian", "text": "text"}
_NEEDS = {
    "levels": f"a column with 2 to {_MOST_LEVELS} categories",
    "numbers": "a column of numbers",
    "text": "a column of text",
}


@dataclass(frozen=True, eq=False)
class LessonData:
    """A table cut down to what a lesson can show: its columns, then the target."""

    state: TableState
    query: Query
    left_out: str = ""  # how it differs from the table that it was cut from
    kept: dict[Hashable, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, state: ProjectState, query: Query, reads: str, title: str) -> "LessonData":
        """Cut a project to a few rows and the columns of the sort that a lesson ``reads``, or raise ``NbguiError``."""
        problem = problem_of(state)
        if len(problem.classes) > _MOST_CLASSES:
            raise NbguiError(
                f"A lesson can show up to {_MOST_CLASSES} classes, and this table has {len(problem.classes):,}. "
                "The Model and Predict pages show any number."
            )
        cases, weights = problem.training.sample_weights.sample(len(problem), _MOST_ROWS)
        if not weights.is_whole:
            raise NbguiError(f"A lesson counts whole cases, and this table has weights in {quoted(problem.frequency)}.")
        rows = problem.table_rows(cases)
        most = _MOST_LEVELS if reads == "levels" else _MOST_ROWS
        columns = problem.columns_read_as(reads)
        fitting = (c for c in (problem.source[c.name].take(rows) for c in columns) if 2 <= profile(c).distinct <= most)
        chosen = [c for c, _ in zip(fitting, range(_MOST_COLUMNS), strict=False)]
        if not chosen:
            raise NbguiError(f"This lesson needs {_NEEDS[reads]}, and this table has none in use.")
        table = Table((*chosen, problem.source[problem.target].take(rows)))
        settings = Settings({column.name: KINDS[_PLAIN[reads]] for column in chosen}, alpha=0)
        source = replace(state.source, name=title, path=None, notes=())
        sample = f" and a sample of {len(rows):,} rows" if len(rows) < problem.training.cases else ""
        whole = len(chosen) == len(problem.source.columns) - 1 and not sample
        left_out = "" if whole else f"On {len(chosen)} of its {len(problem.source.columns) - 1:,} columns{sample}"
        return cls(TableState(source, table, problem.target, settings), dict(query), left_out)

    def with_table(self, table: Table) -> "LessonData":
        """Return a copy with an edited table, and without the results that were remembered for the old one."""
        return LessonData(replace(self.state, table=table), self.query, self.left_out)

    def brief(self, sentence: str) -> str:
        """Return the sentence with any long column names and values of the table cut short."""
        columns = self.state.table.columns
        values = (value for column in columns if column.spellings for value in column.spellings.labels)
        long = {name for name in (*self.state.table.names, *values) if _LONGEST_NAME < len(name) <= len(sentence)}
        for name in sorted(long, key=len, reverse=True):
            sentence = sentence.replace(name, shortened(name, _LONGEST_NAME))
        return sentence

    def caveat(self, reads: str) -> str:
        """Return a line on the columns, rows and values of the user's table that the lesson leaves out."""
        columns = self.state.table.columns[:-1] if reads == "numbers" else ()
        words = sum(int(np.sum(np.isnan(column.numbers) & ~column.missing)) for column in columns)
        skipped = f"{counted(words, 'word')} among the numbers, taken as blank" if words else ""
        return " · ".join(filter(None, (self.left_out, skipped)))


@dataclass(frozen=True)
class Control:
    """One control that a step asks for, with its options and present value."""

    key: str
    label: str
    form: Literal["choice", "slider", "player", "text"]
    options: Mapping[Any, str]  # each value with its words
    value: Any


class StepContext:
    """Gives a lesson's step its table, its models, and the present values of the controls that it asks for."""

    def __init__(self, lesson_data: LessonData, values: Mapping[str, Any], progress: Progress = SILENT) -> None:
        self.state = lesson_data.state
        self.query = lesson_data.query
        self.table = lesson_data.state.table
        self.names, self.progress = self.table.names[:-1], progress
        self.controls: list[Control] = []
        self._values, self._kept = values, lesson_data.kept

    def keep(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the result of ``compute``, remembered under ``key`` so that slow work is not repeated."""
        if key not in self._kept:
            if len(self._kept) >= _MOST_KEPT:
                self._kept.clear()
            self._kept[key] = compute()
        return self._kept[key]

    def train(
        self, state: TableState | None = None, kinds: Mapping[str, str] | None = None, **settings: Any
    ) -> Trained:
        """Return a remembered or new model of the lesson's table, or of ``state``, with these settings changed.

        With ``kinds``, it reads those columns alone, each as the kind given.
        """
        state = state or self.state
        if kinds is not None:
            settings["columns"] = {name: parse_spec(kinds.get(name, "ignore")) for name in self.names}
        state = replace(state, settings=replace(state.settings, **settings))

        def work() -> Trained:
            """Fit the model to the state's rows."""
            problem = problem_of(state)
            return Trained(state, fit(problem, self.progress), problem)

        return self.keep((state.table, state.target, repr(state.settings)), work)

    def _control(self, form: Any, label: str, options: Mapping[Any, str], default: Any, key: str) -> Any:
        """Add a control to the step, and return its value: the reader's if that is valid, or else the default."""
        value = self._values.get(key or label, default)
        if options and value not in options:
            value = default if default in options else next(iter(options))
        self.controls.append(Control(key or label, label, form, options, value))
        return value

    def choice(self, label: str, options: Mapping[T, str], default: T | None = None, key: str = "") -> T:
        """Show a drop-down list of the options, and return the one that is chosen."""
        return self._control("choice", label, options, default, key)

    def pick(self, label: str, names: Iterable[str], default: str | None = None, key: str = "") -> str:
        """Show a drop-down list of the names, unless there is only one, and return the one that is chosen."""
        options = {name: shortened(name, 24) for name in names}
        return self.choice(label, options, default, key) if len(options) > 1 else next(iter(options), "")

    def slider(self, label: str, values: Iterable[float], default: float, key: str = "", form: str = "slider") -> float:
        """Show a slider over the values, starting at the one nearest to ``default``, and return its value."""
        options = {value: rounded(value, 6) for value in values}
        return self._control(form, label, options, min(options, key=lambda value: abs(value - default)), key)

    def percentage(self, label: str, shares: Iterable[float], default: float) -> float:
        """Show a slider over shares as percentages, with a stop at exactly ``default``, and return its share."""
        options = {share: percent(share).replace(".0%", "%") for share in sorted({*shares, default})}
        return self._control("slider", label, options, default, "")

    def text(self, label: str, default: str) -> str:
        """Show a box to type in, and return its text."""
        return self._control("text", label, {}, default, "")

    def ask(self, trained: Trained, usual: Query | None = None, key: str = "query") -> Query:
        """Show a list of values for each of the model's columns of categories, and return the chosen query."""
        usual = {**self.query, **(usual or {})}
        fields = trained.model.form
        empty = [each.column for each in fields if not each.choices]
        if empty:
            raise NbguiError(f"{empty[0]} has no value in any row with a class, so there is nothing to count.")
        return {f.column: self.pick(f.column, f.choices, usual.get(f.column), f"{key} {f.column}") for f in fields}

    def number(self, name: str) -> float:
        """Show a slider over the range of the column of this name, and return its value."""
        numbers = self.table[name].numbers
        low, high = np.quantile(numbers[np.isfinite(numbers)], [0, 1]) if np.isfinite(numbers).any() else (0, 1)
        usual = np.nan_to_num(typed_number(self.query.get(name, "")), nan=(low + high) / 2)
        return self.slider(name, tidy_steps(low, high), usual, f"query {name}")


def tidy_steps(low: float, high: float) -> list[float]:
    """Return 30 to 300 evenly spaced round numbers that reach a little beyond ``low`` and ``high``."""
    reach = (high - low) or 1
    step = 10.0 ** np.floor(np.log10(reach / 25))
    indices = np.arange(np.floor((low - reach / 10) / step), np.ceil((high + reach / 10) / step) + 1)
    return [float(f"{index * step:.12g}") for index in indices]
