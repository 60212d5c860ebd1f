"""pandas DataFrames to tables, and back."""

from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api import types

from nbgui.data import cells
from nbgui.data.coding import coded
from nbgui.data.column import Column
from nbgui.data.infer.kinds import holds_numbers
from nbgui.data.infer.missing import marks_among_numbers, with_marks
from nbgui.data.naming import distinct_names
from nbgui.data.table import Table

_LARGEST_EXACT = 2**53


def table_from_frame(frame: pd.DataFrame) -> Table:
    """The index is left out. Float and categorical columns share the frame's memory."""
    names = distinct_names([column_name(label) for label in frame.columns])
    columns = [_column(name, series) for name, (_, series) in zip(names, frame.items(), strict=True)]
    marks = cells.ALWAYS_MISSING | marks_among_numbers(columns)
    return Table(tuple(with_marks(column, marks) for column in columns))


def column_from_series(name: str, series: pd.Series) -> Column:
    column = _column(name, series)
    return with_marks(column, cells.ALWAYS_MISSING | marks_among_numbers([column]))


def frame_from_table(table: Table) -> pd.DataFrame:
    """Numbers as floats or integers, and the rest as text. Codes and numbers with strays stay text, to lose nothing."""
    return pd.DataFrame({column.name: _series(column) for column in table.columns})


def _column(name: str, series: pd.Series) -> Column:
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return replace(coded(name, series.array.codes, map(cell_text, dtype.categories)), declared="category")
    if types.is_datetime64_any_dtype(dtype) or isinstance(dtype, pd.PeriodDtype):
        codes, distinct = pd.factorize(series)
        return replace(coded(name, codes, distinct.astype(str)), declared="date")
    if dtype == np.float64:
        return Column(name, series.to_numpy())
    if types.is_float_dtype(dtype) or types.is_integer_dtype(dtype):
        values = series.to_numpy(dtype=np.float64, na_value=np.nan)
        if types.is_float_dtype(dtype) or not (np.abs(values) >= _LARGEST_EXACT).any():
            return Column(name, values)
    if types.is_object_dtype(dtype) and types.infer_dtype(series) != "string":
        # Factorising would take True for 1, and fail on lists.
        return Column.of_texts(name, map(cell_text, series))
    codes, distinct = pd.factorize(series)
    return coded(name, codes, map(cell_text, distinct))


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):
        return cells.number_text(float(value))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def column_name(label: object) -> str:
    return " ".join(map(cell_text, label)) if isinstance(label, tuple) else cell_text(label)


def _series(column: Column) -> pd.Series:
    spellings = column.spellings
    if spellings is None or (column.declared != "category" and _only_numbers(column)):
        numbers = column.numbers
        whole = bool(((np.floor(numbers) == numbers) & (np.abs(numbers) < _LARGEST_EXACT)).all())
        return pd.Series(numbers.astype(np.int64) if whole else numbers)
    labels = np.array([*spellings.labels, ""], dtype=object)
    labels[spellings.missing] = np.nan
    texts = pd.Series(labels[column.values], dtype="str")
    return texts.astype("category") if column.declared == "category" else texts


def _only_numbers(column: Column) -> bool:
    return holds_numbers(column) and bool((np.isfinite(column.numbers) | column.missing).all())
