import errno
import os

import pytest

from nbgui import faults
from nbgui.errors import NbguiError
from nbgui.files import replacing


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
