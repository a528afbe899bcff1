"""A labelled table as Parquet. A column keeps its type, or becomes text if no one type holds all of it."""

import datetime
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from ...inputs.files.tables import unique_names
from .table import LabelledTable, as_text, cells

_MISFIT = (pa.ArrowException, OverflowError, UnicodeError)
_DATES = {datetime.date, datetime.datetime}  # a workbook gives a date for midnight


class _Column:
    """Sees every batch before the first is written, since a late value may change the type."""

    def __init__(self) -> None:
        self._kinds: set[type] = set()
        self._type: Any = pa.null()
        self._zones: set[bool] = set()
        self._is_text = self._has_long_integers = False

    def see(self, values: pd.Series) -> None:
        if values.dtype == object:
            present = [cell for cell in cells(values) if cell is not None]
            self._kinds |= set(map(type, present))
            self._zones |= {getattr(cell, "tzinfo", None) is not None for cell in present}
        self._is_text |= len(self._zones) > 1  # times without a zone would be shifted into one
        # Only pandas can read these back. To other readers, a month would be a number such as 600.
        plain = values.cat.categories.dtype if values.dtype == "category" else values.dtype
        self._is_text |= isinstance(plain, pd.PeriodDtype | pd.IntervalDtype)
        # Arrow would join other kinds too, but at a loss: it takes True for 1.0, and 5 for a date.
        self._is_text |= len(self._kinds) > 1 and self._kinds not in (_DATES, {int, float})
        if self._is_text or self._kinds == _DATES:
            return
        try:
            array = pa.array(values, from_pandas=True)
            schemas = [pa.schema([("", each)]) for each in (self._type, array.type)]
            self._type = pa.unify_schemas(schemas, promote_options="permissive").types[0]
        except _MISFIT:
            self._is_text = True
            return
        if pa.types.is_integer(array.type):
            self._has_long_integers |= any(abs(cell or 0) > 2**53 for cell in cells(values))
        self._is_text = self._has_long_integers and pa.types.is_floating(self._type)
        self._is_text |= "struct<>" in str(self._type)  # Parquet has no empty record

    @property
    def type(self) -> Any:
        return pa.string() if self._is_text else pa.timestamp("us") if self._kinds == _DATES else self._type

    def array(self, values: pd.Series) -> Any:
        if self._is_text:
            return pa.array([None if cell is None else as_text(cell) for cell in cells(values)], self.type)
        if self._kinds == _DATES:
            values = pd.Series([cell and pd.Timestamp(cell) for cell in cells(values)], dtype=object)
        return pa.array(values, self.type, from_pandas=True)


def write_parquet(table: LabelledTable, path: Path) -> list[str]:
    columns = [_Column() for _ in table.header]
    for batch in table.batches():
        for column, values in zip(columns, batch, strict=True):
            column.see(values)
    names = table.header if len(set(table.header)) == len(columns) else unique_names(table.header)
    schema = pa.schema(zip(names, (column.type for column in columns), strict=True))
    with path.open("wb") as stream, ParquetWriter(stream, schema) as writer:
        for batch in table.batches():
            writer.write_table(pa.Table.from_arrays(list(map(_Column.array, columns, batch)), schema=schema))
    return []
