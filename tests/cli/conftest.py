import csv
import io
import json
from dataclasses import dataclass

import pytest

from nbgui import faults
from nbgui.assets import resource
from nbgui.cli import main


@dataclass
class Run:
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def nbgui(capsys, tmp_path, monkeypatch):
    """Runs the command line in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(faults, "log_path", lambda: tmp_path / "faults.log")

    def run(*words, status=0):
        with pytest.raises(SystemExit) as stop:
            main([str(word) for word in words])
        done = Run(*capsys.readouterr())
        assert stop.value.code == status, done.err
        return done

    return run


@pytest.fixture
def tennis(nbgui, tmp_path):
    """Puts tennis.csv and tennis.nbgui in the folder."""
    (tmp_path / "tennis.csv").write_bytes(resource("examples", "tennis.csv").read_bytes())
    nbgui("train", "tennis.csv", "--target", "play", "--alpha", "0", "-o", "tennis.nbgui")
