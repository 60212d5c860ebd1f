import errno
import os
from pathlib import PureWindowsPath

import pytest

import nbgui
from nbgui import faults
from nbgui.errors import NbguiError
from nbgui.files import replacing, windows_objection


def test_a_full_disk_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "work"
    path.write_text("old")
    with pytest.raises(NbguiError, match="disk is full"), replacing(path) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("name", "words"), [("absent/work", "folder does not exist"), (".", "is a folder")])
def test_a_wrong_place_is_named(tmp_path, name, words):
    with pytest.raises(NbguiError, match=words), replacing(tmp_path / name):
        pass


@pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")
def test_links_and_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    with replacing(link) as file:
        file.write(b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_faults_are_logged_where_that_is_possible(tmp_path, monkeypatch):
    log = tmp_path / "logs" / "faults.log"
    monkeypatch.setattr(faults, "log_path", lambda: log)
    reports = [faults.record_fault(KeyError(name)) for name in ("first", "second")]
    assert "KeyError: 'first'" in reports[0] and "numpy" in reports[0]
    assert all(report in log.read_text(encoding="utf-8") for report in reports)
    monkeypatch.setattr(faults, "log_path", lambda: log / "below a file")
    assert "third" in faults.record_fault(KeyError("third"))


# From Microsoft's “Naming Files, Paths, and Namespaces”.
NO_NAMES = [
    ("results 12:30.csv", "colon"),
    ("a:b.csv", "colon"),
    ("why?.csv", "question mark"),
    ("a*.csv", "asterisk"),
    ("P(a|b).png", "vertical bar"),
    ('"a".csv', "double quote"),
    ("age<30.csv", "less-than"),
    ("age>30.csv", "greater-than"),
    ("a\tb.csv", "a tab"),
    ("con.csv", "name CON for a device"),
    ("Aux .tar.gz", "name AUX for a device"),
    ("LPT1", "name LPT1 for a device"),
    ("nul.csv", "name NUL for a device"),
    ("results.", "end in a dot"),
    ("results.csv ", "or a space"),
    ("x" * 252 + ".csv", "too long"),
]


@pytest.mark.parametrize("place", ["{}", "C:\\work\\{}", "\\\\server\\share\\{}", "C:\\{}\\good.csv"])
@pytest.mark.parametrize(("name", "words"), NO_NAMES)
def test_a_name_that_windows_cannot_hold_is_explained(place, name, words):
    assert words in windows_objection(PureWindowsPath(place.format(name)))


@pytest.mark.parametrize(
    "path",
    [
        r"C:\Travaux dirigés\天气.nbgui",
        r"..\up.csv",
        "D:/a b/c.d.csv",
        r"\\?\C:\long\way.csv",
        r"\\.\pipe\results",
        "NUL",
        "console.csv",
        "com10.csv",
        ".hidden",
        "x" * 251 + ".csv",
    ],
)
def test_other_names_are_let_through(path):
    assert windows_objection(PureWindowsPath(path)) == ""


@pytest.mark.skipif(os.name != "nt", reason="other systems can hold a colon")
def test_a_colon_writes_no_hidden_stream(tmp_path):
    with pytest.raises(NbguiError, match="does not allow a colon"), replacing(tmp_path / "noon 12:30.csv"):
        pass
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(os.name != "nt", reason="other systems can hold a question mark")
@pytest.mark.parametrize("read", [nbgui.read_table, nbgui.load])
def test_an_impossible_name_is_not_called_locked(tmp_path, read):
    with pytest.raises(NbguiError, match="does not allow a question mark"):
        read(tmp_path / "why?.csv")
