"""LabelledTable: the input's columns and ours, in batches."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd

from ...inputs.rows import Rows
from ..labels import UNASSIGNED, main_topic, mixtures
from ..tree import Cut

UNASSIGNED_NAME = "(unassigned)"
_BATCH_ROWS = 20_000
_DECIMALS = 4
_IF_TAKEN = {"topic": "topic_number", "name": "topic_name", "probability": "topic_probability"}


@dataclass(frozen=True)
class LabelsWritten:
    """`columns` are the three that were added. `notes` tell what the format made necessary."""

    rows: int
    unassigned: int
    columns: tuple[str, ...]
    notes: tuple[str, ...]

    def __str__(self) -> str:
        text = f"Labelled {self.rows - self.unassigned:,} of {self.rows:,} row{'s' * (self.rows != 1)}"
        text += f"; {self.unassigned:,} had no word to judge by." if self.unassigned else "."
        return " ".join([text, *self.notes])


class LabelledTable:
    """Holds two numbers a row. The user's columns are read again for each pass."""

    def __init__(self, cut: Cut, names: list[str], rows: Rows) -> None:
        self.rows = rows
        own = [str(name) for name in next(self.own_batches(), pd.DataFrame()).columns]
        self.added = tuple(_free_name(name, own) for name in _IF_TAKEN)
        self.header = [*own, *self.added]
        self._names = np.array([*names, UNASSIGNED_NAME], object)
        self._topics, self._probabilities = np.empty(len(rows), np.int64), np.empty(len(rows))
        start = 0
        for shares in mixtures(cut, rows):
            part = slice(start, start := start + len(shares))
            self._topics[part], self._probabilities[part] = main_topic(shares), shares.max(axis=1)
        self._probabilities[self._topics == UNASSIGNED] = np.nan

    def own_batches(self) -> Iterator[pd.DataFrame]:
        """An index that the user chose comes first, as columns."""
        index = self.rows.index
        keeps_index = index is not None and (any(index.names) or not index.equals(pd.RangeIndex(len(index))))
        for frame in self.rows.tables():
            for start in range(0, len(frame), _BATCH_ROWS):
                batch = frame.iloc[start : start + _BATCH_ROWS]
                yield batch.reset_index(allow_duplicates=True) if keeps_index else batch

    def batches(self) -> Iterator[list[pd.Series]]:
        """A Series for each name in `header`."""
        start = 0
        for frame in self.own_batches():
            part = slice(start, start := start + len(frame))
            topics = self._topics[part]
            added = topics, self._names[topics], self._probabilities[part].round(_DECIMALS)
            yield [*(column for _, column in frame.items()), *map(pd.Series, added)]
        if start != len(self.rows):
            raise ValueError(f"{self.rows.origin.name} has changed since it was read. Read it again.")

    def written(self, notes: list[str]) -> LabelsWritten:
        moved = [
            f"The table has its own column {usual!r}, so the new one is {name!r}."
            for usual, name in zip(_IF_TAKEN, self.added, strict=True)
            if name != usual
        ]
        return LabelsWritten(
            len(self.rows), int(np.sum(self._topics == UNASSIGNED)), self.added, (*moved, *notes)
        )


def cells(column: pd.Series) -> list[Any]:
    """Python values, with None for every kind of missing one."""
    if column.dtype.kind == "f" and getattr(column.dtype, "itemsize", 8) < 8:
        # Widened through its digits, or 0.1 would come out as 0.10000000149.
        narrow = column.to_numpy(f"f{column.dtype.itemsize}", na_value=np.nan)
        column = pd.Series(narrow.astype(str).astype(float))
    values = column.to_numpy(object, copy=True)
    values[column.isna().to_numpy()] = None
    return [value.item() if isinstance(value, np.number | np.bool_) else value for value in values.tolist()]


def as_text(cell: Any) -> str:
    """For a value that the format has no type for. Lists and records become JSON."""
    if isinstance(cell, list | tuple | dict | np.ndarray):
        return json.dumps(cell, ensure_ascii=False, default=_json_value)
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "backslashreplace")
    text = "" if cell is None else str(cell)
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def _json_value(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def _free_name(usual: str, taken: list[str]) -> str:
    """Letter case does not tell columns apart in Excel or SQL."""
    folded = {name.casefold() for name in taken}
    choices = chain([usual, _IF_TAKEN[usual]], (f"{_IF_TAKEN[usual]}_{number}" for number in count(2)))
    return next(name for name in choices if name not in folded)
