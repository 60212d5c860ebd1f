"""The programs that run the exports: whether each is here, and how to start it.

A test skips an engine that is absent, unless NBGUI_TEST_NEEDS names it, as in "duckdb libreoffice browser".
"""

import importlib
import importlib.util
import json
import os
import shutil
import sqlite3
import subprocess
from urllib.parse import unquote

import openpyxl
import pytest

DATABASES = ("sqlite", "duckdb", "postgresql", "mysql")
_QUIET_BROWSER = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


def _browser():
    """Return Chromium's or Chrome's path. A snap is passed over, since it cannot read the temporary folder."""
    paths = filter(None, map(shutil.which, ["chromium", "google-chrome"]))
    return os.environ.get("NBGUI_TEST_BROWSER") or next((path for path in paths if not path.startswith("/snap/")), None)


_FOUND = {
    "sqlite": True,
    "duckdb": importlib.util.find_spec("duckdb"),
    "postgresql": os.environ.get("NBGUI_TEST_POSTGRESQL"),  # the connection string of a server of your own
    "mysql": os.environ.get("NBGUI_TEST_MYSQL"),  # the socket of a server of your own, with a database called test
    "libreoffice": shutil.which("soffice"),
    "browser": _browser(),
}
ENGINES = tuple(_FOUND)


def is_here(engine):
    return bool(_FOUND[engine])


def require(engine):
    """Skip the test if the engine is absent, or fail it if this run must have the engine."""
    if not is_here(engine):
        is_needed = engine in os.environ.get("NBGUI_TEST_NEEDS", "").split()
        (pytest.fail if is_needed else pytest.skip)(f"{engine} is not here; CONTRIBUTING.md says how to add it")


def connect(database):
    require(database)
    if database == "postgresql":
        return importlib.import_module("psycopg").connect(_FOUND[database])
    if database == "mysql":
        return importlib.import_module("pymysql").connect(unix_socket=_FOUND[database], database="test")
    return (sqlite3 if database == "sqlite" else importlib.import_module("duckdb")).connect(":memory:")


def recalculated(paths):
    """Return copies of the workbooks in which LibreOffice, started once, has worked each formula out.

    openpyxl must have saved them, since it drops the stored results. They must have different names.
    """
    require("libreoffice")
    folder = paths[0].parent
    profile = f"-env:UserInstallation={(folder.parent / f'office {os.getpid()}').as_uri()}"
    words = [_FOUND["libreoffice"], profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "done", *paths]
    subprocess.run(words, check=True, capture_output=True, timeout=300 * len(paths))
    return [folder / "done" / path.name for path in paths]


def without_results(path):
    openpyxl.load_workbook(path).save(path)
    return path


def explained(pages, queries):
    """Open the pages in one browser, and return what each page's ``nbgui.explain`` says of its list of queries."""
    require("browser")
    folder = pages[0].parent
    asked = json.dumps([[page.read_text("utf-8"), each] for page, each in zip(pages, queries, strict=True)])
    asked = asked.replace("<", "\\u003c")
    script = f"""const asked = {asked};
    const frames = asked.map(([srcdoc]) => Object.assign(document.createElement("iframe"), {{ srcdoc }}));
    document.body.append(...frames);
    onload = () => {{
      let found;
      try {{
        found = frames.map(({{ contentWindow: page }}, at) => {{
          if (!page.document.getElementById("verdict").textContent) throw Error("No verdict is shown.");
          return asked[at][1].map(page.nbgui.explain);
        }});
      }} catch (error) {{
        found = error.stack;
      }}
      document.body.textContent = "@" + encodeURIComponent(JSON.stringify(found)) + "@";
    }};"""
    (folder / "asked.html").write_text(f'<meta charset="utf-8"><body><script>{script}</script>', "utf-8")
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    profile = f"--user-data-dir={folder / 'browser'}"
    words = [_FOUND["browser"], *_QUIET_BROWSER, *as_root, profile, "--dump-dom", (folder / "asked.html").as_uri()]
    done = subprocess.run(words, check=True, capture_output=True, encoding="utf-8", timeout=600)
    found = json.loads(unquote(done.stdout.split("@")[-2]))
    assert isinstance(found, list), found
    return found


def first_yellow(sheet):
    """Return the number of the column of Cases at which a table is pasted."""
    return next(cell.column for cell in sheet[1] if cell.fill.fgColor.rgb == "FFFFF8DC")
