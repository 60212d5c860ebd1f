"""Other models on the same folds, and whether they differ from Naive Bayes by more than luck."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbgui.data.column import Column
from nbgui.data.table import Table
from nbgui.engine.folds import LARGEST_LOSS, row_losses
from nbgui.engine.likelihoods.categorical import LevelIndex
from nbgui.engine.likelihoods.common.numeric import LARGEST
from nbgui.engine.problem import Problem
from nbgui.engine.sampling import sample_rows
from nbgui.engine.text.cleaning import Cleaning
from nbgui.engine.text.corpus import corpus_of
from nbgui.errors import NbguiError
from nbgui.evaluation.held_out import HeldOutPredictions
from nbgui.evaluation.learners import TITLES, Features, FoldPredictions, Refusal, answer_folds
from nbgui.evaluation.metrics import Share, mcnemar_p
from nbgui.evaluation.plan import NEVER_TESTED
from nbgui.evaluation.worker_process import run_in_process
from nbgui.progress import SILENT, Progress
from nbgui.wording import names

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

    @cached_property
    def accuracy(self) -> Share:
        return Share.of(self.right)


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
        return min(mcnemar_p(self.entries[OWN].right, self.rival.right) * (len(self.entries) - 2), 1.0)


def compare(held_out: HeldOutPredictions, progress: Progress = SILENT) -> Comparison:
    problem, plan, classes = held_out.problem, held_out.plan, len(held_out.classes)
    tested, learned = sample_rows(len(held_out), _MOST_TESTED), sample_rows(len(problem), _MOST_LEARNED)
    truth, asked_in = held_out.truth[tested], held_out.tested_in[tested]
    progress.report(0, "Preparing the columns")
    features = _features(problem, problem.table, learned)
    asked = _features(problem, problem.table if plan.test is None else plan.test, held_out.rows[tested])
    job = list(TITLES), features, problem.training.labels[learned], held_out.folds[learned], asked, asked_in
    answers, notes = _ask((*job, classes, plan.seed), list(TITLES), len(np.unique(asked_in)), progress)

    loss = float(row_losses(held_out.posterior, held_out.truth)[tested].mean())
    entries = {OWN: ComparedModel(OWN, "Naive Bayes", held_out.winners[tested] == truth, loss, held_out.seconds)}
    order = np.argsort(asked_in, kind="stable")  # as the answers come
    for key, parts in answers.items():
        right = np.empty(len(truth), dtype=bool)
        right[order] = np.concatenate([part.winners for part in parts]) == truth[order]
        entries[key] = ComparedModel(
            key, TITLES[key], right, _log_loss(parts, truth[order]), sum(p.seconds for p in parts)
        )
        if (most := features.most_rows(key)) < np.count_nonzero(held_out.folds != 0):
            notes.append(f"The {TITLES[key].lower()} learned from a sample of {most:,} rows, to save time.")
    entries[MAJORITY] = ComparedModel(
        MAJORITY, "Always the commonest class", held_out.commonest[tested] == truth, None, None
    )
    if len(tested) < len(held_out):
        notes.append(f"All models are marked on the same sample of {len(tested):,} rows.")
    return Comparison(entries, notes)


def predict_with(key: str, problem: Problem, table: Table, seed: int, progress: Progress = SILENT) -> FoldPredictions:
    """One model, learned from the whole problem, on every row of ``table``."""
    used = list(problem.used)
    if not len(table) or not any(map(table.index.get, used)):
        raise NbguiError(f"The table has no rows with any of the columns {names(used, 10)}. Check its header row.")
    learned = sample_rows(len(problem), _MOST_LEARNED)
    features, asked = _features(problem, problem.table, learned), _features(problem, table, np.arange(len(table)))
    folds = np.full(len(learned), NEVER_TESTED), asked, np.zeros(len(table), dtype=np.intp)
    job = [key], features, problem.training.labels[learned], *folds, len(problem.classes), seed
    return _ask(job, [key], 1, progress)[0][key][0]


def _ask(
    job: tuple[object, ...], keys: list[str], folds: int, progress: Progress
) -> tuple[dict[str, list[FoldPredictions]], list[str]]:
    answers: dict[str, list[FoldPredictions]] = {key: [] for key in keys}
    notes, done = [], 0

    def tick() -> None:
        progress.report(done / (folds * len(keys)), TITLES[keys[min(done // folds, len(keys) - 1)]])

    for item in run_in_process(answer_folds, job, tick):
        if isinstance(item, Refusal):
            done += folds - len(answers.pop(item.key))
            notes.append(f"The {TITLES[item.key].lower()} was skipped: {item.reason}.")
        else:
            answers[item.key].append(item)
            done += 1
    return answers, notes


def _log_loss(parts: list[FoldPredictions], truth: np.ndarray) -> float | None:
    shares = [part.shares for part in parts if part.shares is not None]
    if not shares:
        return None
    with np.errstate(divide="ignore"):
        return float(np.minimum(-np.log(np.concatenate(shares)[np.arange(len(truth)), truth]), LARGEST_LOSS).mean())


def _features(problem: Problem, table: Table, rows: np.ndarray) -> Features:
    """The problem's columns as found in ``table``. A level's code only names it, so it gives nothing away."""
    blocks: dict[str, list[np.ndarray]] = {"numbers": [], "levels": [], "text": []}
    for known, spec in ((problem.table[name], spec) for name, spec in problem.used.items()):
        name = table.index.get(known.name)
        column = Column.blank(known.name, len(rows)) if name is None else table[name].take(rows)
        if spec.reads == "text":
            corpus, texts = corpus_of(column, _PLAIN_WORDS, 1)
            blocks["text"].append(np.array([*map(" ".join, corpus.terms.lists(texts))], dtype=object))
        elif spec.reads == "numbers" and known.strays.sum() <= np.isfinite(known.numbers).sum():
            blocks["numbers"].append(np.where(np.abs(column.numbers) <= LARGEST, column.numbers, np.nan))
        else:
            codes, spellings = column.coded
            levels = LevelIndex(known.categories(spec.keeps_case)[1]).match(spellings)[codes]
            blocks["levels"].append(np.where((levels < 0) & ~column.missing, -2, levels))
    return Features(*(np.column_stack(each) if each else np.zeros((len(rows), 0)) for each in blocks.values()))
