import ctypes
import sys
from types import SimpleNamespace

import pytest

from nbgui.data.io import code_pages
from nbgui.data.io.read import read_file

POLISH = ("Łódź", "Gdańsk", "Białystok", "Świętokrzyskie", "Częstochowa", "żółty", "średni")
TURKISH = ("İstanbul", "Muğla", "Şanlıurfa", "Eskişehir", "hayır", "güneşli", "yağmurlu")
GERMAN = ("München", "Köln", "Düsseldorf", "Gießen", "schön", "bewölkt", "mäßig")


def read_back(tmp_path, words, encoding):
    path = tmp_path / "towns.csv"
    path.write_bytes(("a;b\n" + "".join(f"{word};1\n" for word in words)).encode(encoding))
    reading = read_file(path)
    assert any(words[0] in note.text for note in reading.notes)
    return tuple(map(reading.table["a"].text, range(len(words))))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows is asked")
@pytest.mark.parametrize(
    ("locale", "words", "encoding"),
    [("pl_PL.UTF-8", POLISH, "cp1250"), ("pl_PL", POLISH, "cp852"), ("tr_TR.UTF-8", TURKISH, "cp1254")],
)
def test_the_language_gives_the_code_pages(tmp_path, monkeypatch, locale, words, encoding):
    monkeypatch.setenv("LC_ALL", locale)
    assert read_back(tmp_path, words, encoding) == words


@pytest.mark.parametrize(
    ("ansi", "oem", "words", "encoding"),
    [
        (1252, 850, GERMAN, "cp850"),
        (1252, 437, GERMAN, "cp1252"),
        (1254, 857, TURKISH, "cp857"),
        (65001, 1, GERMAN, "cp1252"),
    ],
)
def test_windows_names_its_code_pages(tmp_path, monkeypatch, ansi, oem, words, encoding):
    kernel = SimpleNamespace(GetACP=lambda: ansi, GetOEMCP=lambda: oem)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(code_pages, "sys", SimpleNamespace(platform="win32"))
    assert read_back(tmp_path, words, encoding) == words


@pytest.mark.parametrize("words", [("año", "país", "España", "México"), ("niño", "sí"), ("Umeå", "blå", "Växjö")])
def test_a_few_western_words_are_not_taken_for_another_script(tmp_path, words):
    assert read_back(tmp_path, words, "cp1252") == words
