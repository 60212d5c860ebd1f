"""The tables of lookups. Each is stored once, though the settings, the runs and the model all use it."""

from collections.abc import Iterator
from typing import Any

from nbgui.data.table import Table
from nbgui.project.format.state import GetArray, PutArray, table_from_plain, table_to_plain
from nbgui.stored import JsonObject, expect


def pack_second_tables(document: JsonObject, put_array: PutArray) -> None:
    """Move the tables out of a document's steps into one list, and leave their numbers in their place."""
    numbers: dict[Table, int] = {}
    for match in _matches(document):
        match["table"] = numbers.setdefault(match["table"], len(numbers))
    if numbers:
        document["second_tables"] = [table_to_plain(table, put_array) for table in numbers]


def unpack_second_tables(document: JsonObject, get_array: GetArray) -> None:
    """Put the tables back into the steps of a stored document."""
    tables = [table_from_plain(each, get_array) for each in document.get("second_tables", ())]
    for match in _matches(document):
        match["table"] = tables[expect(int, match["table"])]


def _matches(document: JsonObject) -> Iterator[dict[str, Any]]:
    model = document["model"]
    holders = [document["settings"], model and model["preparation"], *(run["settings"] for run in document["runs"])]
    for step in (step for holder in holders if holder for step in holder["steps"]):
        for each in step["columns"] if step["type"] == "lookup" else [step]:
            if each["type"] == "looked-up":
                yield each["match"]
