"""Output never lands on an input, and is never cut short in silence."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("tennis")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a limit on the size of files")
PREDICT = ("predict", "tennis.nbgui", "queries.csv")


@pytest.fixture(autouse=True)
def _queries(tennis):
    Path("queries.csv").write_text("Outlook,Temperature,Humidity,Windy\n" + "Sunny,Cool,High,True\n" * 200)


def in_a_process(words, output=None, first="", **environment):
    command = [sys.executable, "-B", "-c", f"{first}\nfrom nbgui.cli import main; main()", *words]
    return subprocess.run(
        command, stdout=output, stderr=subprocess.PIPE, text=True, env=os.environ | environment, timeout=120
    )


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (PREDICT, "queries.csv"),
        (PREDICT, "tennis.csv"),
        (PREDICT, "tennis.nbgui"),
        (("train", "tennis.csv", "--target", "play"), "tennis.csv"),
    ],
)
def test_no_name_of_an_input_is_written_to(nbgui, tmp_path, alias, words, name):
    before, output = Path(name).read_bytes(), alias(tmp_path / name)
    assert "would replace the input" in nbgui(*words, "-o", output, status=2).err
    assert Path(name).read_bytes() == output.read_bytes() == before


def test_results_are_not_added_to_an_input():
    before = Path("queries.csv").read_bytes()
    with Path("queries.csv").open("ab") as output:
        done = in_a_process(PREDICT, output)
    assert (done.returncode, Path("queries.csv").read_bytes()) == (2, before)
    assert "sent into the input" in done.stderr


@on_linux
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_is_cut_short_is_an_error(nbgui, unbuffered):
    room = len(nbgui(*PREDICT).out.encode()) - 10  # so that it is the last write that falls short
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    with Path("out.csv").open("wb") as output:
        done = in_a_process(PREDICT, output, limit, PYTHONUNBUFFERED=unbuffered)
    assert (done.returncode, Path("out.csv").stat().st_size) == (2, room)
    assert "cannot be written" in done.stderr and "Exception" not in done.stderr


@on_linux
@pytest.mark.parametrize("words", [PREDICT, ("--help",)])
def test_a_full_disk_is_named(words):
    with Path("/dev/full").open("wb") as output:
        done = in_a_process(words, output, PYTHONUNBUFFERED="1")
    assert done.returncode == 2 and "No space left" in done.stderr


def test_a_users_matplotlib_settings_change_no_plot(nbgui):
    nbgui("report", "tennis.nbgui", "-o", "plain.html")
    Path("matplotlibrc").write_text("text.usetex: True\naxes.edgecolor: 123456\nxtick.major.size: 40\n")
    done = in_a_process(("report", "tennis.nbgui", "-o", "styled.html"), MPLBACKEND="no such backend")
    assert done.returncode == 0, done.stderr
    assert Path("styled.html").read_bytes() == Path("plain.html").read_bytes()
