"""Reading a large text block by block: in bulk on two threads where it is regular, and carefully elsewhere."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from nbgui.data.column import Column
from nbgui.data.io.delimited.bulk import BlockPlan, number_in, read_block
from nbgui.data.io.header import Layout
from nbgui.data.io.number_formats import proves_decimal
from nbgui.data.io.raw_grid import RawGrid, gather, stacked
from nbgui.data.io.records import OpenQuote, Record, records
from nbgui.progress import Progress

_THREADS = 2
_REUSED_BYTES = 30_000_000


def make_plan(
    sample: Sequence[Record], layout: Layout, separator: str, decimal: str | None, marks: frozenset[str]
) -> BlockPlan:
    """Choose the columns to read as floats: plain numbers with too many values to be worth keeping as spellings."""
    columns = gather(sample, layout).columns
    labels = [[text for text in column.coded[1].labels if text.casefold() not in marks] for column in columns]
    varied = [index for index, texts in enumerate(labels) if len(texts) > max(12, len(sample) // 10)]
    proved = {mark for mark in ".," for texts in labels if proves_decimal(texts, mark)}
    mark = decimal or ("," if proved == {","} and separator != "," else ".")
    # Unless something shows which mark is the decimal one, 1.234 has to wait for the whole file's evidence.
    settled = decimal is not None or proved == {mark} or (not proved and separator == ",")
    floats, whole = set(), set()
    for index in varied if settled else ():
        if np.isfinite([number_in(text, mark) for text in labels[index]]).all():
            if not any(mark in text for text in labels[index]):
                whole.add(index)
            floats.add(index)
    return BlockPlan(layout, separator, mark, frozenset(floats), frozenset(whole), marks)


def read_blocks(blocks: Sequence[str], line: int, plan: BlockPlan, progress: Progress) -> RawGrid:
    """``line`` is where the first block starts."""
    # Once it has freed a piece this large, glibc reuses the blocks' work arrays and stops asking the system for each.
    np.empty(_REUSED_BYTES, dtype=np.uint8)
    while True:
        result = _attempt(blocks, line, plan, progress)
        if isinstance(result, RawGrid):
            return result
        plan = replace(plan, floats=plan.floats - result)


def _attempt(blocks: Sequence[str], line: int, plan: BlockPlan, progress: Progress) -> RawGrid | set[int]:
    """The rows, or else the columns that turned out not to be floats."""
    grids: list[RawGrid] = []
    pool = ThreadPoolExecutor(_THREADS, thread_name_prefix="read")
    try:
        futures = [pool.submit(read_block, block, plan) if plan.separator != " " else None for block in blocks]
        index = 0
        while index < len(blocks):
            progress.report(index / len(blocks), "Reading")
            future, text = futures[index], blocks[index]
            grid = future.result() if future else None
            if grid is not None:
                last = int(grid.lines[-1])
                grid.lines += line
                line += text.count("\n") if '"' in text else last + 1
                index += 1
            else:
                grid, text, index = _carefully(blocks, index, line, plan)
                if spoilt := _make_floats(grid, plan):
                    return spoilt
                line += text.count("\n")
            grids.append(grid)
    finally:
        pool.shutdown(cancel_futures=True)
    return stacked(grids)


def _carefully(blocks: Sequence[str], index: int, line: int, plan: BlockPlan) -> tuple[RawGrid, str, int]:
    """Read a block, with those that a quoted cell runs on into. Also return their text and the next block."""
    stop = index + 1
    while True:
        text = "".join(blocks[index:stop])
        try:
            return gather(records(text, plan.separator, line), plan.layout, plan.separator), text, stop
        except OpenQuote as error:
            closing = next((later for later in range(stop, len(blocks)) if '"' in blocks[later]), None)
            if closing is None or not error.may_close_later:
                raise
            stop = closing + 1


def _make_floats(grid: RawGrid, plan: BlockPlan) -> set[int]:
    """Store the planned columns as floats, and return those that cannot be."""
    spoilt = set()
    for index in plan.floats:
        codes, spellings = grid.columns[index].coded
        gaps = spellings.among(plan.marks)
        numbers = np.array([*(number_in(text, plan.decimal) for text in spellings.labels), np.nan])
        if (np.isnan(numbers) & ~gaps).any():
            spoilt.add(index)
        grid.gaps |= {spellings.labels[at].casefold() for at in np.flatnonzero(gaps[:-1]).tolist()}
        grid.columns[index] = Column("", np.where(gaps, np.nan, numbers)[codes])
    return spoilt
