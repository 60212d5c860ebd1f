"""From a real-shaped CSV of 700,000 rows to a saved model, against pandas with scikit-learn."""

import pickle
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import real_shaped_peer as peer
from benchmarks.harness import Figure, apart, race, run_program, seconds
from benchmarks.real_shapes import TARGET, real_shaped, write_csv
from nbgui import load

ROWS = 700_000
_SEED = 0  # its money is written as 1,586.77, which pandas' own parser reads
_MAIN = Path(__file__).parent.parent / "main.py"


def write_table(path: Path) -> None:
    write_csv(real_shaped(ROWS, _SEED), path)


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        source, ours, theirs = (Path(folder, name) for name in ("table.csv", "model.nbgui", "model.pickle"))
        apart(partial(write_table, source))
        yield Figure("the file", source.stat().st_size / 1e6, "MB")
        train = [sys.executable, str(_MAIN), "train", str(source), "--target", TARGET, "--no-data", "-o", str(ours)]
        train.append("--textbook")
        yield Figure("with guessed kinds, prose included", seconds(partial(run_program, train), 1), "s")
        like_the_peer = ["--variance", "population", "--column", "note=ignore", "--column", "refund=gaussian"]
        peaks = yield from race(
            "CSV to model",
            partial(run_program, [*train, *like_the_peer]),
            partial(run_program, [sys.executable, peer.__file__, source, theirs]),
            repeats=3,
        )
        yield Figure("nbgui's peak memory", peaks[0], "GB")
        yield Figure("share of the peer's memory", peaks[0] / peaks[1], most=1)
        yield Figure("verdicts that agree", 100 * _agreement(source, ours, theirs), "%", least=99)


def _agreement(source: Path, ours: Path, theirs: Path) -> float:
    """Return the share of rows with the same verdict. It is under 1 because the peer fills gaps in."""
    rows = peer.read(source)[::70]
    encoder, counted, gaussians = pickle.loads(theirs.read_bytes())
    log_joint = counted.predict_joint_log_proba(encoder.transform(rows[peer.CATEGORIES])) - counted.class_log_prior_
    log_joint += gaussians.predict_joint_log_proba(rows[peer.AMOUNTS])
    return float((load(ours).predict(rows) == counted.classes_[log_joint.argmax(axis=1)]).mean())
