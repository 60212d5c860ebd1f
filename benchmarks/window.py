"""The window on a million rows: its longest stalls, a frame of scrolling, and a keystroke's delay."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.harness import Figure, apart
from benchmarks.tables import ROWS, write_table


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        apart(partial(write_table, path))
        yield from apart(partial(_measure, path))


def _measure(path: Path) -> list[Figure]:
    from benchmarks.stalls import Stopwatch

    watch = Stopwatch(path.parent)
    user, session = watch.pilot, watch.pilot.session

    def with_file(name: str, command: str) -> None:
        user.will_pick(name)
        user.command(command)

    steps: dict[str, Callable[[], object]] = {
        "loading": lambda: user.open(None, path.name),
        "training": lambda: session.change_settings("smoothing", alpha=0.5),
        "the Model page": lambda: user.go("model"),
        "the Predict page": lambda: user.go("predict").row.setValue(1),
        "evaluating": lambda: user.go("evaluate"),
        "the mistakes": lambda: user.press("Mistakes"),
        "saving": partial(with_file, "work.nbgui", "save as"),
        "opening the project": lambda: user.open(None, "work.nbgui"),
    }
    figures = [
        Figure(f"longest stall: {step}", watch.longest_stall(act), "ms", most=120) for step, act in steps.items()
    ]

    page, delays = user.go("predict"), []
    for number in range(21):
        before = page.answer
        typing = partial(page.form.editors["n0"].setText, f"0.{number + 1}")
        delays.append(watch.delay(typing, lambda: page.answer is not before))  # noqa: B023
        user.wait()
    figures.append(Figure("a keystroke to its breakdown, median", median(delays), "ms", most=34))

    bar = user.go("data").rows.view.verticalScrollBar()
    frames = [watch.delay(partial(bar.setValue, row), lambda: True) for row in range(1, ROWS, ROWS // 60)]
    figures.append(Figure("scrolling to a new screenful, median", median(frames), "ms", most=34))
    watch.close()
    return figures
