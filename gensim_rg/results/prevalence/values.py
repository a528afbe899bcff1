"""From `by` to one value for each input row."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ...inputs.rows import Rows

_COLUMNS_SHOWN = 20


def values_by_row(by: Any, rows: Rows) -> pd.Series:
    """A column of the user's table, or the given values in the order of the rows."""
    if isinstance(by, str):
        return _column(by, rows)
    if isinstance(by, Mapping | set | bytes) or not isinstance(by, Iterable) or getattr(by, "ndim", 1) != 1:
        raise TypeError(
            f"by must be a column's name or hold one value for each row, not a {type(by).__name__}. "
            "To cross two columns, join their values into one."
        )
    values = _aligned(by, rows) if isinstance(by, pd.Series) else pd.Series(by)
    if len(values) != len(rows):
        raise ValueError(
            f"by has {len(values):,} values, but the corpus has {len(rows):,} rows. "
            "Give one value for each row, empty rows included."
        )
    return values.reset_index(drop=True)


def _column(name: str, rows: Rows) -> pd.Series:
    if rows.origin.tables is None:
        raise ValueError(
            f"There is no column {name!r}, because the corpus was not a table. "
            f"Pass the values themselves, as in prevalence(df[{name!r}])."
        )
    parts, seen = [], {}
    for table in rows.tables():  # records may gain fields as a file goes on
        names = list(map(str, table.columns))
        seen.update(dict.fromkeys(names))
        found = [i for i, each in enumerate(names) if each == name] or [
            i for i, each in enumerate(names) if each.strip().casefold() == name.strip().casefold()
        ]
        if len(found) > 1:
            raise ValueError(f"{len(found)} columns are called {name!r}. Rename one, or pass the values.")
        parts.append(table.iloc[:, found[0]].copy() if found else pd.Series([None] * len(table)))
    if name.strip().casefold() not in {each.strip().casefold() for each in seen}:
        known = ", ".join(map(repr, list(seen)[:_COLUMNS_SHOWN])) + ", ..." * (len(seen) > _COLUMNS_SHOWN)
        raise ValueError(f"There is no column {name!r} in {rows.origin.name}. Its columns are {known}.")
    return pd.concat(parts, ignore_index=True).rename(name)


def _aligned(by: pd.Series, rows: Rows) -> pd.Series:
    """By label where the corpus had an index, as pandas would, and else by position."""
    if rows.index is None:
        is_reordered = by.index.dtype.kind == "i" and not by.index.is_monotonic_increasing
        if rows.origin.tables is None or not is_reordered:
            return by
    elif by.index.equals(rows.index):
        return by
    elif by.index.is_unique and rows.index.isin(by.index).all():
        return by.reindex(rows.index)
    elif by.index.equals(pd.RangeIndex(len(by))):
        return by
    raise ValueError(
        "The index of by does not match the rows of the corpus. Take both from one table, or pass "
        "by.to_numpy() if its values are in the order of the rows."
    )
