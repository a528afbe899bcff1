"""ln Z against T on a logarithmic axis, where a power law is a straight line."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes

from ...runtime.canvas import axes_or_new, topics_axis

if TYPE_CHECKING:
    from ..self_similarity import SelfSimilarity


def plot_self_similarity(result: "SelfSimilarity", ax: Axes | None, style: dict[str, Any]) -> Axes:
    """See `SelfSimilarity.plot`."""
    ax = axes_or_new(ax, (6.4, 4))
    (points,) = ax.plot(result.num_topics, result.log_partition, ".", **style)
    color = points.get_color()
    for segment in result.segments:
        ends = np.array([segment.low, segment.high])
        heights = segment.slope * np.log(ends) + segment.intercept
        ax.plot(ends, heights, color=color, linewidth=1, marker="|", markersize=9)
        middle = (float(np.sqrt(ends.prod())), float(heights.mean()))
        slope = f"{segment.slope:.2f}"
        ax.annotate(slope, middle, (3, 5), textcoords="offset points", color=color, fontsize="small")
    topics_axis(ax)
    ax.set_ylabel("log partition function")
    return ax
