"""Folds whose models are each trained from the start, as tuning needs. A second process shares the work."""

import os
import pickle
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from nbgui.engine.model import Model
from nbgui.engine.problem import Problem
from nbgui.engine.training import fit
from nbgui.errors import Cancelled
from nbgui.evaluation.worker_process import run_in_process
from nbgui.progress import SILENT, Progress

_SHARED_CELLS = range(5_000, 5_000_000)  # fewer are done before a process has started; more are not worth a second copy


def _fit_without(problem: Problem, folds: np.ndarray, fold: int, progress: Progress = SILENT) -> Model:
    return fit(problem.take(np.flatnonzero(folds != fold)), progress)


def refitted_models(
    problem: Problem, folds: np.ndarray, count: int, progress: Progress
) -> Iterator[tuple[int, Model, Progress]]:
    """Each fold once, in any order, with the progress that is left for predicting.

    This process works from the first fold and the other from the last, so neither waits, and losing it costs only time.
    """
    first, last = 0, count - 1
    with _from_the_last(problem, folds, count) as ready:
        for done, share in progress.each(range(count)):
            share = share.named(f"Fold {done + 1} of {count}") if count > 1 else share
            if last in ready:
                fold, model, last = last, ready.pop(last), last - 1
            else:
                fold, model, first = first, _fit_without(problem, folds, first, share.part(0, 0.8)), first + 1
            yield fold, model, share.part(0.8, 1)


@contextmanager
def _from_the_last(problem: Problem, folds: np.ndarray, count: int) -> Iterator[dict[int, Model]]:
    """The models by fold, which fills as the second process delivers them."""
    ready: dict[int, Model] = {}
    packed, finished = None, threading.Event()
    if count > 1 and (os.cpu_count() or 1) > 1 and len(problem) * len(problem.terms) in _SHARED_CELLS:
        with suppress(RuntimeError):  # another job's thread added to what a column keeps
            packed = pickle.dumps(problem)  # now, before training does the same
    if packed is None:
        yield ready
        return

    def tick() -> None:
        if finished.is_set():
            raise Cancelled

    def gather() -> None:
        with suppress(Exception):  # what is wrong with a fold is told when this process reaches it
            for fold, model in run_in_process(_backwards, (packed, folds, count), tick):
                ready[fold] = model

    gatherer = threading.Thread(target=gather, name="folds", daemon=True)
    gatherer.start()
    try:
        yield ready
    finally:
        finished.set()
        gatherer.join()


def _backwards(packed: bytes, folds: np.ndarray, count: int) -> Iterator[tuple[int, Model]]:
    problem = pickle.loads(packed)
    return ((fold, _fit_without(problem, folds, fold)) for fold in reversed(range(1, count)))
