"""The history gives what a plain list of states would, at the cost of the edits alone."""

import copy
import random
import tracemalloc
from dataclasses import fields, replace

import numpy as np
import pytest

from nbgui.data import cells, editing
from nbgui.data.column import Column, Spellings
from nbgui.data.table import Table
from nbgui.project import history as history_module
from nbgui.project.edits import with_renamed_column, with_table
from nbgui.project.history import History
from nbgui.project.state import Source, TableState

TEXTS = ["", "1", "2.5", "-0", "a", "A", "?", "new", "other words"]


def state_of(rows):
    numbers = np.random.default_rng(0).normal(size=rows)
    numbers[::5] = np.nan
    ids, classes = (f"id{row}" for row in range(rows)), ("abc"[row % 3] for row in range(rows))
    ids, classes = Column.of_texts("id", ids), Column.of_texts("y", classes).with_info(order=("c", "a"))
    narrow = replace(classes, values=classes.values.astype(np.int8), declared="category")
    columns = Column("n", numbers).with_info(unit="kg"), ids, narrow
    return TableState(Source("t"), Table(columns), "y")


def fields_of(value):
    """Every field, so that one which is added later is compared too."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.tobytes()
    if isinstance(value, Column | Spellings):
        return {field.name: fields_of(getattr(value, field.name)) for field in fields(value) if field.init}
    return value


def recoded(column, rng):
    """In the narrowest codes, with other labels or another way to read them."""
    codes, spellings = column.coded
    labels = (*spellings.labels, *(f"{rng.random()}" for _ in range(rng.choice([0, 200]))))
    codes = codes.astype(np.min_scalar_type(-len(labels) - 1))
    codes[:1] = len(labels) - 1
    parse = rng.choice([cells.cell_number, cells.typed_number])
    return replace(column, values=codes, spellings=replace(spellings, labels=labels, parse=parse))


def contents(state):
    """All that a state holds, with no reference to its table that would keep that alive."""
    columns = [fields_of(column) for column in (state.table.columns if isinstance(state, TableState) else ())]
    return columns, type(state), state.source, state.target, copy.copy(state.settings), state.queries


def edited(state, rng):
    if not isinstance(state, TableState):
        return state_of(rng.randrange(12))
    table = state.table
    row, at = rng.randint(0, len(table)), rng.randrange(len(table.columns))
    name, rows = table.names[at], [each for each in range(len(table)) if rng.random() < 0.2]
    block = [rng.choices(TEXTS, k=rng.randint(1, 2)) for _ in range(rng.choice([1, 1, 4]))]
    edits = [
        lambda: editing.with_cells(table, row, at, block),
        lambda: editing.with_cells(table, row, at, [[str(rng.random())]]),
        lambda: editing.with_blank_rows(table, row, rng.randint(1, 3)),
        lambda: editing.without_rows(table, rows[::-1]),
        lambda: editing.replacing_columns(table, {name: editing.blanked(table[name], np.array(rows, dtype=int))}),
        lambda: editing.replacing_columns(table, {name: table[name].with_info(description=str(rng.random()))}),
        lambda: editing.replacing_columns(table, {name: recoded(table[name], rng)}),
        lambda: editing.replacing_columns(table, {name: editing.merged(table[name], {"b": "a", "id1": "id2"})}),
        lambda: editing.replacing_columns(
            table, {name: editing.filled(table[name], np.arange(len(table))[::3], "-999")}
        ),
        lambda: editing.with_column(table, at),
        lambda: editing.without_columns(editing.with_column(table, 0, table[name]), [name]),
        lambda: editing.without_rows(editing.with_blank_rows(table, 0, 2), rows),
    ]
    others = [
        lambda: with_renamed_column(state, name, str(rng.random())),
        lambda: replace(state, settings=replace(state.settings, alpha=rng.random())),
        lambda: rng.choice([state_of(rng.randrange(12)), state.without_table()]),
    ]
    return with_table(state, rng.choice(edits)()) if rng.random() < 0.8 else rng.choice(others)()


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_undo_and_redo_equal_a_plain_list(seed):
    rng, history = random.Random(seed), History(state_of(10))
    plain, at, held = [("", contents(history.state))], 0, {}
    for _ in range(150):
        move = rng.choice(["edit", "edit", "edit", "undo", "redo"])
        for _ in range(rng.randint(1, 4)):
            if move == "edit":
                title, merge = rng.choice("ab"), rng.random() < 0.2
                at -= merge and at == len(plain) - 1 and plain[at][0] == title
                state = edited(history.state, rng)
                plain[at + 1 :], at = [(title, contents(state))], at + 1
                held = {place: kept for place, kept in held.items() if place < at}
                history.push(title, state, title, merge)
                del state
            else:
                getattr(history, move)()
                at = max(at - 1, 0) if move == "undo" else min(at + 1, len(plain) - 1)
            assert contents(history.state) == plain[at][1]
            assert history.undo_title == (plain[at][0] or None)
            assert history.redo_title == (plain[at + 1][0] if at + 1 < len(plain) else None)
            assert held.get(at, history.state) is history.state
            if rng.random() < 0.1:
                held[at] = history.state


def test_a_table_that_is_held_elsewhere_comes_back_itself():
    history = History(state_of(10))
    evaluated = replace(history.state)
    for _ in range(3):
        history.push("removal", with_table(history.state, editing.without_rows(history.state.table, [1])))
    for _ in range(3):
        history.undo()
    assert history.state.training_inputs == evaluated.training_inputs


EDITS = {
    "removal": lambda table, turn: editing.without_rows(table, [turn, 5_000, 9_000 + turn]),
    "new row": lambda table, turn: editing.with_blank_rows(table, turn, 1),
    "number": lambda table, turn: editing.with_cells(table, turn, 0, [["7"]]),
    "new text": lambda table, turn: editing.with_cells(table, turn, 1, [[f"new {turn}"]]),
    "paste past the end": lambda table, turn: editing.with_cells(table, len(table) - 1, 0, [["1", f"p{turn}"]] * 3),
    "mend": lambda table, turn: editing.replacing_columns(table, {"n": editing.blanked(table["n"], np.array([turn]))}),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_costs_about_its_own_size_whatever_the_columns_have_cached(edit):
    history, sizes = History(state_of(10_000)), []
    tracemalloc.start()
    try:
        for turn in range(12):
            history.push(edit, with_table(history.state, EDITS[edit](history.state.table, turn)))
            assert all(len(column.numbers) == len(column.missing) for column in history.state.table.columns)
            sizes.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert (sizes[-1] - sizes[1]) / 10 < 10_000  # the smallest column takes 40,000 bytes


@pytest.mark.parametrize(("bound", "steps"), [(500_000, 3), (1, 1)])
def test_the_oldest_steps_give_way_to_the_bound_but_never_the_last(monkeypatch, bound, steps):
    monkeypatch.setattr(history_module, "_MOST_BYTES", bound)
    history = History(TableState(Source("t"), Table((Column("n", np.zeros(10_000)),)), None))
    for value in range(1, 9):  # each step holds two columns of 80,000 bytes
        history.push("fill", replace(history.state, table=Table((Column("n", np.full(10_000, float(value))),))))
    while history.undo_title:
        history.undo()
    assert history.state.table["n"].values[0] == 8 - steps
