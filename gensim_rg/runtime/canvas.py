"""What all the plots share: new axes, the axis of topic numbers and the legend."""

from typing import Any

from matplotlib import ticker
from matplotlib.axes import Axes

from .fonts import plain_text

INK = "0.4"  # a grey that shows on light and dark backgrounds


def axes_or_new(ax: Axes | None, size: tuple[float, float]) -> Axes:
    """The given axes, or those of a new pyplot figure of `size` inches."""
    if ax is None:
        from matplotlib import pyplot

        return pyplot.subplots(figsize=size, layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be one matplotlib Axes, not {type(ax).__name__}.")
    return ax


def topics_axis(ax: Axes) -> None:
    """A logarithmic x axis, since 5 against 10 topics matters as much as 50 against 100."""
    ax.set_xscale("log")
    ax.xaxis.set_major_locator(_WholeNumbers())
    ax.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:.0f}"))
    ax.xaxis.set_minor_locator(ticker.NullLocator())
    ax.set_xlabel("number of topics")
    ax.spines[["top", "right"]].set_visible(False)


def legend(ax: Axes, entries: list[tuple[str, Any]]) -> None:
    """Names are filled in afterwards, because matplotlib would hide one that starts with "_"."""
    names, artists = zip(*entries, strict=True)
    box = ax.legend(artists, ["?"] * len(names), fontsize="small", edgecolor="none")
    style = plain_text(names)
    for text, name in zip(box.get_texts(), names, strict=True):
        text.set(text=name, **style)


class _WholeNumbers(ticker.Locator):
    """Ticks at 1, 2, 3, 5, 10, 20, ... or at evenly spaced whole numbers when the view is narrow."""

    def __call__(self) -> Any:
        assert self.axis is not None
        low, high = sorted(self.axis.get_view_interval())
        if high < 6 * low:
            ticks = ticker.MaxNLocator(8, integer=True).tick_values(low, high)
        else:
            steps = (1, 2, 3, 5) if high < 150 * low else (1, 2, 5)
            ticks = ticker.LogLocator(subs=steps, numticks=99).tick_values(low, high)
        return [tick for tick in ticks if tick >= 1 and tick == round(tick)]
