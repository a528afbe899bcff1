"""From the rows' values to ordered groups."""

import numbers
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from ...runtime.arrays import Integers
from ...runtime.limits import whole_number
from .parsing import parsed

MOST_GROUPS = 10_000
PERIODS = {"hour": "h", "day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_MOST_NUMBERS, _NUM_RANGES = 24, 8
_YEARS = 1500, 2100
_MOST_PERIODS, _ROWS_PER_PERIOD = (12, 40), 20  # a larger table gets more periods, within these bounds


@dataclass(frozen=True, eq=False)
class Groups:
    """`codes` are each row's place in `labels`, whose last is missing if any value is.

    `kind` is "category", "number", "range" or one of `PERIODS`.
    """

    codes: Integers
    labels: pd.Series
    kind: str


def group(values: pd.Series, bins: Any = None, date_format: str | None = None) -> Groups:
    """See `Suggestion.prevalence`."""
    name = "by" if values.name is None else f"the column {values.name!r}"
    is_text = types.is_object_dtype(values) or isinstance(values.dtype, pd.StringDtype)
    is_arrow = isinstance(values.dtype, pd.ArrowDtype)
    if is_text or is_arrow or (date_format is not None and values.dtype.kind != "M"):
        values = parsed(values, date_format, name)
    if isinstance(values.dtype, pd.PeriodDtype):
        bins, values = bins or values.array.freqstr, values.dt.to_timestamp()
    if values.isna().all():
        raise ValueError(f"There is nothing to group by: every value of {name} is missing.")

    if values.dtype.kind == "M":
        values, kind = _periods(values.dt.tz_localize(None), bins)
    elif values.dtype.kind in "iuf":
        values, kind = _ranges(values, bins)
    elif bins is None:
        kind = "category"
    else:
        raise ValueError(f"bins applies to numbers and dates, but {name} holds {values.dropna().iloc[0]!r}.")
    if (num_groups := values.nunique()) > MOST_GROUPS:
        raise ValueError(
            f"{name} makes {num_groups:,} groups, and the limit is {MOST_GROUPS:,}. Use fewer, larger ones."
        )
    if types.is_object_dtype(values):
        values = values.astype(pd.CategoricalDtype(sorted(values.dropna().unique(), key=_natural)))
    codes, distinct = pd.factorize(values, sort=True)
    labels = pd.Series(distinct)
    if (codes < 0).any():
        labels = labels.astype(object if labels.dtype == bool else labels.dtype).reindex(
            range(len(labels) + 1)
        )
    return Groups(codes % len(labels), labels, kind)


def _natural(text: str) -> list[Any]:
    """So that "wave 2" comes before "wave 10"."""
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def _periods(dates: pd.Series, bins: Any) -> tuple[pd.Series, str]:
    if bins is None:
        most = np.clip(dates.count() // _ROWS_PER_PERIOD, *_MOST_PERIODS)
        counts = {unit: dates.dt.to_period(code).nunique() for unit, code in PERIODS.items()}
        count = next((count for count in counts.values() if count <= most), counts["year"])
        fitting = [unit for unit in PERIODS if counts[unit] == count]
        # Of those that group alike, the coarsest that the dates start: firsts of the month are months.
        starting = [
            u
            for u in fitting
            if dates.dt.to_period(PERIODS[u]).dt.start_time.eq(dates).sum() == dates.count()
        ]
        bins = starting[-1] if starting else next((unit for unit in fitting if unit != "hour"), "hour")
    by_code = {code.lower(): unit for unit, code in PERIODS.items()}
    unit = str(bins).lower().split("-")[0]
    if (unit := by_code.get(unit, unit)) not in PERIODS:
        raise ValueError(f"For dates, bins must be one of {', '.join(PERIODS)}, not {bins!r}.")
    return dates.dt.to_period(bins if "-" in bins else PERIODS[unit]), unit


def _ranges(values: pd.Series, bins: Any) -> tuple[pd.Series, str]:
    floats = values.to_numpy(float, na_value=np.nan)
    is_known = np.isfinite(floats)
    known = floats[is_known]
    distinct = np.unique(known)
    is_whole = ((distinct == distinct.round()) & (abs(distinct) < 2**63)).all()
    are_years = is_whole and ((distinct >= _YEARS[0]) & (distinct <= _YEARS[1])).all()
    if bins is None:
        bins = max(len(distinct), 1) if len(distinct) <= _MOST_NUMBERS or are_years else _NUM_RANGES
    if isinstance(bins, numbers.Number):
        if whole_number("bins", bins, 1) >= len(distinct):
            return values.where(is_known).astype("Int64" if is_whole else float), "number"
        edges = _round_edges(known, int(bins))  # type: ignore[call-overload]
    else:
        edges = np.asarray(bins)
        if edges.dtype.kind not in "iuf" or edges.ndim != 1 or len(edges) < 2 or (np.diff(edges) <= 0).any():
            raise ValueError(f"For numbers, bins must be a count or a list of rising edges, not {bins!r}.")
        if distinct[0] < edges[0] or distinct[-1] > edges[-1]:
            raise ValueError(f"The values run from {distinct[0]:g} to {distinct[-1]:g}. Let bins span them.")
    # Ranges hold their lower edge, and the last its upper one too.
    places = np.minimum(np.searchsorted(edges, floats, side="right"), len(edges) - 1) - 1
    ranges = [
        pd.Interval(*pair, "left") for pair in zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True)
    ]
    ranges[-1] = pd.Interval(ranges[-1].left, ranges[-1].right, "both")
    categories = pd.Index(ranges, dtype=object)
    return pd.Series(pd.Categorical.from_codes(np.where(is_known, places, -1), categories, True)), "range"


def _round_edges(values: Any, num_ranges: int) -> Any:
    """Quantiles, each with no more digits than tell it from its neighbours."""
    edges = np.unique(np.quantile(values, np.linspace(0, 1, num_ranges + 1), method="nearest"))
    gaps = np.diff(edges)
    digits = -np.floor(np.log10(np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps)) / 3))
    rounding: list[Any] = [np.floor, *[np.round] * (len(edges) - 2), np.ceil]
    rounded = np.array(
        [round(to(edge * 10**d) / 10**d, int(d)) for to, edge, d in zip(rounding, edges, digits, strict=True)]
    )
    return (
        rounded.astype(np.int64)
        if (rounded == rounded.round()).all() and abs(rounded).max() < 2**62
        else rounded
    )
