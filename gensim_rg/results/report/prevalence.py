"""Topic shares by group: a panel for each topic, and the differences that stand out."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ...runtime.arrays import Floats
from ..prevalence.groups import PERIODS
from .charts import Chart, ValueAxis, area, line
from .corpus import counted

if TYPE_CHECKING:
    from ..suggestion import Suggestion

_MOST_TOPICS, _MOST_LISTED, _MOST_FINDINGS, _MOST_POINTS = 60, 12, 3, 200
_SHORT_LABEL = 7  # letters, of which three fit under a chart
_LEAST_RISE = 0.02
_MARGINS = 2  # of error, so that luck seldom makes a finding among hundreds of comparisons


class Listing(NamedTuple):
    """One topic's (group, share, low, high) rows. Bars are drawn up to the share `top`."""

    title: str
    rows: list[tuple[str, float, float, float]]
    overall: float
    top: float


class Comparison(NamedTuple):
    """Everything shown for one column. It has `listings` or `charts`, whichever suits its groups."""

    title: str
    level: float
    caution: str
    findings: list[str]
    notes: list[str]
    listings: list[Listing]
    charts: list[Chart]


def comparisons(suggestion: "Suggestion", by: Any, num_topics: int) -> list[Comparison]:
    """One for each column name, array or finished table of prevalence in `by`."""
    found = []
    for each in _separately(by, len(suggestion.rows or ())):
        is_finished = isinstance(each, pd.DataFrame) and "level" in each.attrs
        table = each if is_finished else suggestion.prevalence(each, num_topics)
        if table["topic"].tolist() != list(range(num_topics)) * (len(table) // num_topics):
            raise ValueError(f"A table in by must be the whole of prevalence(..., num_topics={num_topics}).")
        found.append(_comparison(table, suggestion.names(num_topics)))
    return found


def _separately(by: Any, num_rows: int) -> list[Any]:
    """A list is the rows' own values, unless it holds arrays or could be a few column names."""
    if isinstance(by, pd.DataFrame) and "level" not in by.attrs:
        return [column for _, column in by.items()]
    if not isinstance(by, list | tuple):
        return [] if by is None else [by]
    are_names = all(isinstance(each, str) for each in by) and num_rows != len(by) == len(set(by))
    return list(by) if not by or are_names or any(map(pd.api.types.is_list_like, by)) else [by]


def _comparison(table: pd.DataFrame, names: list[str]) -> Comparison:
    by, kind, size = table.attrs["by"] or "group", table.attrs["kind"], len(names)
    groups = table.iloc[::size].reset_index(drop=True)
    shares, low, high = (table[name].to_numpy(float).reshape(-1, size) for name in ("share", "low", "high"))
    documents = groups["documents"].to_numpy()
    overall = documents @ np.nan_to_num(shares) / max(documents.sum(), 1)
    labels = [_label(group, kind) for group in groups["group"]]
    titles = [f"{topic} · {name}" for topic, name in enumerate(names[:_MOST_TOPICS])]
    notes = [f"These are the {len(titles)} largest of {size} topics."] * (len(titles) < size)
    if unassigned := int(groups["unassigned"].sum()):
        notes.append(f"Left out: {counted(unassigned, 'row')} without a word to judge by.")

    shown, listings, charts = np.flatnonzero(documents), [], []
    valued = shown[groups["group"].notna().to_numpy()[shown]]
    if (kind in PERIODS and len(valued) > 3) or (kind == "number" and len(valued) > _MOST_LISTED):
        if missing := int(documents.sum() - documents[valued].sum()):
            notes.append(f"Not drawn: {counted(missing, 'document')} without a value.")
        if len(valued) > _MOST_POINTS:
            notes.append(f"These are the last {_MOST_POINTS} of {len(valued):,} groups.")
        shown = valued[-_MOST_POINTS:]
        values = groups["group"][shown]
        places = np.array([each.ordinal for each in values] if kind in PERIODS else values, float)
        for t, title in enumerate(titles):
            series = shares[shown, t], low[shown, t], high[shown, t]
            charts.append(_trend(title, places, [labels[g] for g in shown], series, overall[t]))
        notes.append(
            f"A point stands for {documents[shown].min():,} to {documents[shown].max():,} documents."
        )
    elif len(shown):
        if len(shown) > _MOST_LISTED:
            notes.append(f"These are the {_MOST_LISTED} largest of {len(shown):,} groups.")
            shown = np.sort(np.argsort(-documents, kind="stable")[:_MOST_LISTED])
        top = max(high[shown].max(), overall.max())
        for t, title in enumerate(titles):
            rows = [(labels[g], shares[g, t], low[g, t], high[g, t]) for g in shown]
            listings.append(Listing(title, rows, overall[t], top))
        notes.append(
            f"Documents in each group: {', '.join(f'{labels[g]} ({documents[g]:,})' for g in shown)}."
        )
    where = [f"{by} is {labels[g]}" for g in shown]
    findings = _findings(names, where, shares[shown], low[shown], overall) if len(shown) else []
    title = f"Topics by {by}" + f", per {kind}" * (kind in PERIODS)
    return Comparison(
        title, table.attrs["level"], table.attrs.get("caution", ""), findings, notes, listings, charts
    )


def _label(group: Any, kind: str) -> str:
    if pd.isna(group):
        return "(missing)"
    if isinstance(group, pd.Interval):
        return f"{group.left:,} to {'' if group.closed_right else 'under '}{group.right:,}"
    return str(group).split("/")[0] if kind == "week" else str(group)


def _trend(
    title: str, places: Floats, labels: list[str], series: tuple[Floats, ...], overall: float
) -> Chart:
    xs = (100 * (places - places[0]) / (places[-1] - places[0])).round(1)
    axis = ValueAxis.holding(np.append(series[2], [0, overall]))
    shares, low, high = map(axis.place, series)
    middle = int(np.abs(xs - 50).argmin())
    has_room = abs(xs[middle] - 50) < 5 and max(map(len, labels)) <= _SHORT_LABEL
    return Chart(
        title,
        [(xs[i], labels[i]) for i in (0, *[middle] * bool(has_room), -1)],
        axis.labels(as_percent=True),
        lines=[line(xs, shares)],
        areas=[area(xs, high, low)],
        level=float(axis.place(np.array(overall))),
    )


def _findings(names: list[str], where: list[str], shares: Floats, low: Floats, overall: Floats) -> list[str]:
    """The topics that rise furthest above their overall share in some group, by more than luck would."""
    rises = shares - overall
    rises[(rises < _LEAST_RISE) | (rises <= _MARGINS * (shares - low))] = 0
    groups = rises.argmax(axis=0)
    return [
        f"“{names[t]}” takes {shares[groups[t], t]:.0%} where {where[groups[t]]}, "
        f"against {overall[t]:.0%} overall."
        for t in np.argsort(-rises.max(axis=0), kind="stable")[:_MOST_FINDINGS]
        if rises[groups[t], t] > 0
    ]
