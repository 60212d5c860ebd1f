"""10,000 rows in 1,000 classes: the memory and file of a text model, and Compare models within 3 GB."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks.harness import Figure, apart, run_program

ROWS, CLASSES = 10_000, 1_000
_WORDS, _LENGTH = 60_000, 37
_ADDRESS_SPACE = 3_000_000  # in the kilobytes of ulimit
_NBGUI: list[str | Path] = [sys.executable, Path(__file__).parents[1] / "main.py"]


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _text(Path(folder))
        yield from _comparison(Path(folder))


def _write_texts(path: Path) -> None:
    """Half of a text's words follow Zipf's law, and half are among 60 that are its class's own."""
    import numpy as np

    random = np.random.default_rng(0)
    words = np.array(["".join(letters) for letters in random.choice([*"abcdefghijklmnopqrstuvwxyz"], (_WORDS, 7))])
    labels, size = np.arange(ROWS) % CLASSES, (ROWS, _LENGTH)
    own = labels[:, None] * (_WORDS // CLASSES) + random.integers(_WORDS // CLASSES, size=size)
    chosen = words[np.where(random.random(size) < 0.5, own, random.zipf(1.2, size) % _WORDS)]
    lines = (f"{' '.join(text)},k{label}\n" for text, label in zip(chosen, labels, strict=True))
    path.write_text("text,class\n" + "".join(lines))


def _write_table(path: Path) -> None:
    from benchmarks.tables import make_table

    make_table(ROWS, classes=CLASSES).to_csv(path, index=False)


def _text(folder: Path) -> Iterator[Figure]:
    table, project = folder / "texts.csv", folder / "texts.nbgui"
    apart(partial(_write_texts, table))
    yield Figure("texts: the table", table.stat().st_size / 1e6, "MB")
    commands: dict[str, list[str | Path]] = {
        "train": ["train", table, "--target", "class", "--textbook", "-o", project],
        "predict": ["predict", project, table],
        "tables": ["tables", project],
        "evaluate": ["evaluate", table, "--target", "class", "--textbook"],
        "train --tune": ["train", table, "--target", "class", "--tune", "-o", folder / "tuned.nbgui"],
    }
    for title, words in commands.items():
        yield Figure(f"texts: peak memory of {title}", run_program([*_NBGUI, *words]), "GB", most=1)
    yield Figure("texts: the project", project.stat().st_size / 1e6, "MB", most=10)


def _comparison(folder: Path) -> Iterator[Figure]:
    table = folder / "table.csv"
    apart(partial(_write_table, table))
    limited: list[str | Path] = ["sh", "-c", f'ulimit -v {_ADDRESS_SPACE} && exec "$@"', "sh", *_NBGUI]
    started = perf_counter()
    done = subprocess.run(
        [*limited, "evaluate", table, "--target", "class", "--textbook", "--compare"],
        capture_output=True,
        text=True,
        check=True,
    )
    yield Figure("comparing: time", perf_counter() - started, "s")
    yield Figure("comparing: models skipped", (done.stdout + done.stderr).count("was skipped"), most=0)
