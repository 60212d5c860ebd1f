"""Removing rows one at a time in the window: what the history costs, and the stalls of editing and undoing."""

import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.harness import Figure, apart
from benchmarks.tables import ROWS, make_table

_ROWS, _REMOVALS, _TIMED = 300_000, 200, 7
_STATUS = Path("/proc/self/statm")


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for rows, measure in [(_ROWS, _memory)] * _STATUS.exists() + [(ROWS, _stalls)]:
            apart(partial(_write, path, rows))
            yield from apart(partial(measure, path))


def _write(path: Path, rows: int) -> None:
    make_table(rows).to_csv(path, index=False)


def _resident() -> float:
    return int(_STATUS.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def _memory(path: Path) -> list[Figure]:
    from benchmarks.stalls import Stopwatch

    watch = Stopwatch(path.parent)
    user, session = watch.pilot, watch.pilot.session
    user.open(None, path.name)
    editor, before, most = user.go("data").rows, _resident(), 0.0
    for removal in range(_REMOVALS):
        editor.view.selectRow(removal * 1_000)
        editor.remove_rows()
        user.wait()
        most = max(most, _resident())
    assert session.trained and session.trained.model.class_counts.sum() == _ROWS - _REMOVALS
    undone = 0
    while session.modified and session.history and session.history.undo_title:
        user.command("undo")
        undone += 1
    assert not session.modified and session.trained.model.class_counts.sum() == _ROWS
    watch.close()
    return [
        Figure(f"{_REMOVALS} removals: most memory added", most - before, "MB", most=200),
        Figure("removals undone", undone, least=_REMOVALS),
    ]


def _stalls(path: Path) -> list[Figure]:
    from benchmarks.stalls import Stopwatch

    watch = Stopwatch(path.parent)
    user, session = watch.pilot, watch.pilot.session
    user.open(None, path.name)
    editor = user.go("data").rows

    def remove() -> None:
        editor.view.selectRow(5)
        editor.remove_rows()

    def type_in() -> None:
        cells = editor.view.model()
        cells.setData(cells.index(5, 12), str(next(numbers)))

    numbers = iter(range(_TIMED))
    steps: dict[str, Callable[[], object]] = {
        "removing a row": remove,
        "undoing that": session.undo,
        "redoing that": session.redo,
        "editing a cell": type_in,
        "undoing the edit": session.undo,
    }
    figures = [
        Figure(f"median stall: {step}", median(watch.longest_stall(act) for _ in range(_TIMED)), "ms", most=120)
        for step, act in steps.items()
    ]
    user.forget_changes()
    watch.close()
    return figures
