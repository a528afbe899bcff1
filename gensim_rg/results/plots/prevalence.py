"""Topic shares by group: a panel for each topic."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...runtime.canvas import INK
from ...runtime.fonts import label, plain_text
from ..prevalence.groups import PERIODS
from .panels import panels

_MOST_TOPICS, _MOST_CATEGORIES, _MOST_MARKED = 60, 25, 24


def plot_prevalence(table: pd.DataFrame, topics: Sequence[int] | None, figure: Figure | None) -> Figure:
    """See `Suggestion.plot_prevalence`. `table` is what `prevalence` returns."""
    kind, num_topics = table.attrs["kind"], table["topic"].nunique()
    shown = list(range(min(num_topics, _MOST_TOPICS)) if topics is None else np.atleast_1d(topics))
    if not shown or not set(shown) <= set(range(num_topics)):
        raise ValueError(f"topics must list topic numbers from 0 to {num_topics - 1}, not {topics!r}.")
    notes = [f"the {len(shown)} largest of {num_topics} topics"] * (
        topics is None and len(shown) < num_topics
    )
    overall = (table["share"] * table["documents"]).groupby(table["topic"]).sum() * num_topics
    overall /= max(table["documents"].sum(), 1)

    is_listed = kind in ("category", "range")
    groups = table[table["topic"] == 0]
    if not is_listed and groups["group"].isna().any():
        notes.append(f"without {groups['documents'].iloc[-1]:,} documents that have no value")
        groups = groups.iloc[:-1]
    if is_listed and len(groups) > _MOST_CATEGORIES:
        notes.append(f"the {_MOST_CATEGORIES} largest of {len(groups):,} groups")
        groups = groups.nlargest(_MOST_CATEGORIES, "documents").sort_index()

    columns = min(len(shown), 3 if len(shown) <= 9 else 4 if len(shown) <= 24 else 5)
    height = 0.8 + 0.19 * len(groups) if is_listed else 1.9
    size = max(2.7 * columns + is_listed, 6), height * -(-len(shown) // columns) + 0.7
    figure, axes = panels(figure, len(shown), columns, size)
    names = ["(missing)" if pd.isna(each) else label(str(each)) for each in groups["group"]]
    by = label(table.attrs["by"] or "group")
    style = plain_text([*names, *table["name"].unique(), by])
    for place, (ax, topic) in enumerate(zip(axes, shown, strict=True)):
        own = table.loc[groups.index + topic]
        if is_listed:
            _draw_listed(ax, own, overall[topic])
            ax.set_yticks(range(len(names)), names if place % columns == 0 else [""] * len(names), **style)
        else:
            _draw_ordered(ax, own, overall[topic], kind)
        ax.set_title(f"{topic}  {label(own['name'].iloc[0])}", loc="left", fontsize="small", **style)
    heading = f"Share of each topic by {by}" + f", per {kind}" * (kind in PERIODS)
    notes.insert(0, f"{table.attrs['level']:.0%} intervals; dashed: all documents")
    figure.suptitle(f"{heading}\n({'; '.join(notes)})", fontsize="medium", wrap=False, **style)
    return figure


def _draw_listed(ax: Axes, own: pd.DataFrame, overall: float) -> None:
    places = np.arange(len(own))
    ax.axvline(overall, color=INK, linestyle="--", linewidth=0.8)
    ax.hlines(places, own["low"], own["high"], color="C0", alpha=0.5, linewidth=2.5)
    ax.plot(own["share"], places, "o", color="C0", markersize=4, clip_on=False, in_layout=False)
    ax.set(xlim=(0, min(ax.get_xlim()[1], 1)), ylim=(len(own) - 0.5, -0.5))
    ax.tick_params(axis="y", length=0)
    ax.xaxis.set(major_locator=_few_ticks(), major_formatter=_percent())


def _draw_ordered(ax: Axes, own: pd.DataFrame, overall: float, kind: str) -> None:
    is_dated, is_marked = kind in PERIODS, len(own) <= _MOST_MARKED
    places = own["group"].dt.start_time.to_numpy() if is_dated else own["group"].to_numpy(float)
    ax.axhline(overall, color=INK, linestyle="--", linewidth=0.8)
    if is_dated and len(own) > 1 or not is_marked:
        ax.fill_between(places, own["low"], own["high"], color="C0", alpha=0.22, linewidth=0)
    else:
        ax.vlines(places, own["low"], own["high"], color="C0", alpha=0.5, linewidth=2.5)
    ax.plot(places, own["share"], "o-" if is_marked else "-", color="C0", markersize=3, linewidth=1.3)
    # The wide interval of one nearly empty period must not flatten all the others.
    enough = np.nanmax([1.3 * own["share"].max(), 2 * own["high"].median(), 0.01])
    ax.set_ylim(0, min(ax.get_ylim()[1], enough, 1.03))
    ax.yaxis.set(major_locator=_few_ticks(), major_formatter=_percent())
    if is_dated:
        locator = dates.AutoDateLocator(minticks=2, maxticks=6)  # type: ignore[no-untyped-call]
        formatter = dates.ConciseDateFormatter(locator)  # type: ignore[no-untyped-call]
        ax.xaxis.set(major_locator=locator, major_formatter=formatter)
        ax.xaxis.get_offset_text().set_fontsize("small")
    else:
        ax.xaxis.set_major_locator(ticker.MaxNLocator(5, integer=True))
        ax.ticklabel_format(axis="x", useOffset=False)


def _few_ticks() -> ticker.Locator:
    return ticker.MaxNLocator(5, steps=[1, 2, 5, 10])


def _percent() -> ticker.Formatter:
    return ticker.FuncFormatter(lambda share, _: f"{100 * share:g}%")
