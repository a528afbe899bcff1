"""The diagnostics at each size: a panel for each measure."""

from typing import TYPE_CHECKING

from matplotlib import ticker
from matplotlib.figure import Figure

from ...runtime.canvas import INK, legend, topics_axis
from ..diagnostics import diagnostics_frame
from .evidence import mark_consensus
from .panels import panels

if TYPE_CHECKING:
    from ..suggestion import Suggestion

SIZE = (8.0, 5.5)
_PANELS = {
    "held_out_likelihood": ("Held-out likelihood", "nats per word"),
    "coherence": ("Coherence", "UMass"),
    "exclusivity": ("Exclusivity", "share of top words' use"),
    "replicating": ("Topics that replicate", "share of topics"),
}


def plot_diagnostics(suggestion: "Suggestion", figure: Figure | None) -> Figure:
    """See `Suggestion.plot_diagnostics`."""
    table = diagnostics_frame(suggestion)
    figure, axes = panels(figure, len(_PANELS), 2, SIZE)
    has_legend = False
    for ax, (column, (title, unit)) in zip(axes, _PANELS.items(), strict=True):
        ax.set_title(title, loc="left", fontsize="medium")
        if table[column].isna().all():
            reason = "not measured" if column == "replicating" or suggestion.corpus else "needs the documents"
            ax.text(0.5, 0.5, reason, color=INK, ha="center", transform=ax.transAxes)
            ax.set(xticks=[], yticks=[])
            continue
        ax.plot(table["num_topics"], table[column], "o-", markersize=3, linewidth=1.3)
        marks = mark_consensus(suggestion, ax)
        topics_axis(ax)
        ax.set_ylabel(unit)
        if column in ("exclusivity", "replicating"):
            ax.set_ylim(-0.03, 1.03)
            ax.yaxis.set_major_formatter(ticker.PercentFormatter(1))
        if not has_legend:
            legend(ax, marks)
            has_legend = True
    return figure
