"""Evaluating a tuned model of lending_club, against the first release."""

import compileall
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from benchmarks.harness import Figure, race
from benchmarks.tables import public_tables

_RELEASE = "a991d3b"


def _scores(root: Path, table: Path) -> Any:
    words: list[str | Path] = [sys.executable, root / "main.py", "evaluate", table, "--target", "Class", "--tune"]
    return json.loads(subprocess.run([*words, "--json"], check=True, capture_output=True).stdout)


def run() -> Iterator[Figure]:
    if not (paths := public_tables("lending_club")):
        return
    root, table = Path(__file__).parent.parent, paths["lending_club"]
    with tempfile.TemporaryDirectory() as folder:
        packed = subprocess.run(["git", "archive", "--format=zip", _RELEASE], cwd=root, check=True, capture_output=True)
        ZipFile(BytesIO(packed.stdout)).extractall(folder)
        compileall.compile_dir(Path(folder, "nbgui"), quiet=1)
        both = (partial(_scores, each, table) for each in (root, Path(folder)))
        ours, theirs = yield from race("10 folds", *both, repeats=5, least=2)
    for name in ("accuracy", "log_loss", "auc"):
        yield Figure(f"difference in {name}", abs(ours[name] - theirs[name]), most=5e-5)
