"""Other models on the same folds, and whether they differ from Naive Bayes by more than luck."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nbgui.data.column import Column
from nbgui.data.table import Table
from nbgui.engine.counting import Frequencies, sample_cases
from nbgui.engine.folds import LARGEST_LOSS, row_losses
from nbgui.engine.likelihoods.categorical import LevelIndex
from nbgui.engine.likelihoods.choices import Choices, OptionIndex
from nbgui.engine.likelihoods.common.numeric import LARGEST
from nbgui.engine.problem import Problem
from nbgui.engine.text.cleaning import Cleaning
from nbgui.engine.text.corpus import corpus_of
from nbgui.errors import Cancelled, NbguiError
from nbgui.evaluation.held_out import HeldOutPredictions
from nbgui.evaluation.learners import TITLES, Features, FoldPredictions, Refusal, answer_folds
from nbgui.evaluation.metrics import Share, mcnemar_p
from nbgui.evaluation.plan import NEVER_TESTED
from nbgui.evaluation.worker_process import ProcessLost, run_in_process
from nbgui.progress import SILENT, Progress
from nbgui.wording import counted, names, shortened

OWN, MAJORITY = "naive-bayes", "majority"
_MOST_TESTED = 50_000
_MOST_LEARNED = 200_000
_PLAIN_WORDS = Cleaning(True, True, False, "none", "none", "english")


@dataclass(frozen=True, eq=False)
class ComparedModel:
    key: str
    title: str
    right: np.ndarray  # for each compared row
    log_loss: float | None
    seconds: float | None
    weights: Frequencies = None

    @cached_property
    def accuracy(self) -> Share:
        return Share.of(self.right, self.weights)


@dataclass(frozen=True, eq=False)
class Comparison:
    entries: dict[str, ComparedModel]
    notes: list[str]

    @cached_property
    def rival(self) -> ComparedModel | None:
        """The most accurate of scikit-learn's models."""
        return max((e for e in self.entries.values() if e.key in TITLES), key=lambda e: e.accuracy.part, default=None)

    @cached_property
    def chance(self) -> float:
        """Of so large a gap to the rival by luck; multiplied by the number of models, as the best was picked."""
        assert self.rival is not None
        return min(
            mcnemar_p(self.entries[OWN].right, self.rival.right, self.rival.weights) * (len(self.entries) - 2), 1.0
        )


def compare(held_out: HeldOutPredictions, progress: Progress = SILENT) -> Comparison:
    tested, weights = sample_cases(len(held_out), held_out.frequencies, _MOST_TESTED)
    truth = held_out.truth[tested]
    loss = float(np.average(row_losses(held_out.posterior, held_out.truth)[tested], weights=weights))
    entries = {
        OWN: ComparedModel(OWN, "Naive Bayes", held_out.winners[tested] == truth, loss, held_out.seconds, weights)
    }
    notes = []
    try:
        for found in _rivals(held_out, tested, weights, progress):
            if isinstance(found, str):
                notes.append(found)
            else:
                entries[found.key] = found
    except MemoryError:
        notes.append("There was not enough memory to run all the other models.")
    entries[MAJORITY] = ComparedModel(
        MAJORITY, "Always the commonest class", held_out.commonest[tested] == truth, None, None, weights
    )
    if len(tested) < (held_out.cases if weights is None else len(held_out)):
        notes.append(f"All models are marked on the same sample of {counted(len(tested), held_out.unit)}.")
    return Comparison(entries, notes)


def _rivals(
    held_out: HeldOutPredictions, tested: np.ndarray, weights: Frequencies, progress: Progress
) -> Iterator[ComparedModel | str]:
    """Each model once it has answered every fold, and the notes on it."""
    problem, plan, classes = held_out.problem, held_out.plan, len(held_out.classes)
    truth, asked_in = held_out.truth[tested], held_out.tested_in[tested]
    progress.report(0, "Preparing the columns")
    learned, features = _learned(problem)
    asked = _features(problem, problem.table if plan.test is None else plan.test, held_out.rows[tested])
    job = features, problem.training.labels[learned], held_out.folds[learned], asked, asked_in, classes, plan.seed
    folds = np.unique(asked_in)
    right, chances, seconds = np.empty(len(truth), dtype=bool), np.empty(len(truth)), np.zeros(folds[-1] + 1)
    for item in _ask(list(TITLES), job, folds.tolist(), progress):
        if isinstance(item, Refusal):
            yield _skipped(item)
            continue
        rows = np.flatnonzero(asked_in == item.fold)
        right[rows], seconds[item.fold] = item.winners == truth[rows], item.seconds
        if item.shares is not None:  # only the true class's share is kept
            chances[rows] = item.shares[np.arange(len(rows)), truth[rows]]
        if item.fold == folds[-1]:
            title, loss = TITLES[item.key], None if item.shares is None else _log_loss(chances, weights)
            yield ComparedModel(item.key, title, right.copy(), loss, float(seconds.sum()), weights)
            if (most := features.most_rows(item.key, classes)) < np.count_nonzero(held_out.folds[learned] != 0):
                yield f"The {title.lower()} learned from a sample of {most:,} rows, to save time and memory."
            if features.too_many_pairs(item.key, classes):
                yield f"The {title.lower()} was a linear one, to save time with {classes:,} classes."
            if words := features.fewer_words(item.key, classes):
                yield f"The {title.lower()} learned from at most {words:,} words of a column, to save memory."


def predict_with(key: str, problem: Problem, table: Table, seed: int, progress: Progress = SILENT) -> FoldPredictions:
    """One model, learned from the whole problem, on every row of ``table``."""
    used = list(problem.used)
    if not len(table) or not any(map(table.index.get, used)):
        raise NbguiError(f"The table has no rows with any of the columns {names(used, 10)}. Check its header row.")
    (learned, features), asked = _learned(problem), _features(problem, table, np.arange(len(table)))
    folds = np.full(len(learned), NEVER_TESTED), asked, np.zeros(len(table), dtype=np.intp)
    job = features, problem.training.labels[learned], *folds, len(problem.classes), seed
    (answer,) = _ask([key], job, [0], progress)
    if isinstance(answer, Refusal):
        raise NbguiError(f"{_skipped(answer)} Try fewer rows, or predict with Naive Bayes.")
    return answer


def _ask(
    keys: list[str], job: tuple[object, ...], folds: list[int], progress: Progress
) -> Iterator[FoldPredictions | Refusal]:
    """The models' answers in turn. One that fails ends its process, and the rest go on in a new one."""
    waiting, done = list(keys), 0

    def tick() -> None:
        if waiting:
            progress.report((len(keys) - len(waiting) + done / len(folds)) / len(keys), TITLES[waiting[0]])

    while waiting:
        for item in _until_one_fails(waiting, job, tick):
            done += 1
            if isinstance(item, Refusal) or item.fold == folds[-1]:
                waiting.remove(item.key)
                done = 0
            yield item


def _until_one_fails(
    waiting: list[str], job: tuple[object, ...], tick: Callable[[], None]
) -> Iterator[FoldPredictions | Refusal]:
    """The caller keeps the model that is at work first in ``waiting``."""
    try:
        yield from run_in_process(answer_folds, (list(waiting), *job), tick)
    except Cancelled:
        raise
    except Exception as error:  # whatever it was, the other models' scores are still worth having
        if waiting:
            yield Refusal(waiting[0], _cause(error))


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "there was not enough memory"
    if isinstance(error, ProcessLost):
        return "it stopped early, perhaps for lack of memory"
    return f"it failed with “{shortened(' '.join(str(error).split()) or type(error).__name__, 120)}”"


def _skipped(refusal: Refusal) -> str:
    return f"The {TITLES[refusal.key].lower()} was skipped: {refusal.reason}."


def _log_loss(chances: np.ndarray, weights: Frequencies) -> float:
    with np.errstate(divide="ignore"):
        return float(np.average(np.minimum(-np.log(chances), LARGEST_LOSS), weights=weights))


def _learned(problem: Problem) -> tuple[np.ndarray, Features]:
    rows, weights = sample_cases(len(problem), problem.training.frequencies, _MOST_LEARNED)
    return rows, replace(_features(problem, problem.table, rows), weights=weights)


def _features(problem: Problem, table: Table, rows: np.ndarray) -> Features:
    """The problem's columns as found in ``table``. A level's code only names it, so it gives nothing away."""
    blocks: dict[str, list[np.ndarray]] = {"numbers": [], "levels": [], "text": []}
    for known, spec in ((problem.table[name], spec) for name, spec in problem.used.items()):
        name = table.index.get(known.name)
        column = Column.blank(known.name, len(rows)) if name is None else table[name].take(rows)
        if spec.reads == "text":
            corpus, texts = corpus_of(column, _PLAIN_WORDS, 1)
            blocks["text"].append(np.array([*map(" ".join, corpus.terms.lists(texts))], dtype=object))
        elif spec.reads == "ticks":
            codes, spellings = column.coded
            (fitted,) = Choices().fit([known], problem.training).form()
            ticked = OptionIndex(tuple(fitted.choices)).match(spellings)[codes]
            blocks["levels"] += [*np.where(column.missing, -1, ticked.T)]
        elif spec.reads == "numbers" and known.strays.sum() <= np.isfinite(known.numbers).sum():
            blocks["numbers"].append(np.where(np.abs(column.numbers) <= LARGEST, column.numbers, np.nan))
        else:
            codes, spellings = column.coded
            levels = LevelIndex(known.categories(spec.keeps_case)[1]).match(spellings)[codes]
            blocks["levels"].append(np.where((levels < 0) & ~column.missing, -2, levels))
    numbers, coded, words = (np.column_stack(each) if each else np.zeros((len(rows), 0)) for each in blocks.values())
    return Features(numbers, coded, words)
