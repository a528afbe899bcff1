"""One curve against the number of topics."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ...runtime.canvas import axes_or_new, topics_axis

if TYPE_CHECKING:
    from ..curve import Curve

_AXIS_LABELS = {
    "entropy": "Rényi entropy (nats)",
    "energy": "energy",
    "density": "density of states",
    "log_partition": "log partition function",
}


def plot_curve(curve: "Curve", ax: Axes | None, quantity: str, style: dict[str, Any]) -> Axes:
    """See `Curve.plot`."""
    check_quantity(quantity)
    ax = axes_or_new(ax, (6.4, 4))
    line = draw_curve(curve, ax, quantity, style)
    if quantity == "entropy":
        point = (curve.minimum, float(curve.entropy.min()))
        ax.annotate(
            str(curve.minimum), point, (0, 7), textcoords="offset points", ha="center", color=line.get_color()
        )
    return ax


def check_quantity(quantity: str) -> None:
    """Refuse a name that is not one of a curve's arrays."""
    if quantity not in _AXIS_LABELS:
        raise ValueError(f"quantity must be one of {', '.join(map(repr, _AXIS_LABELS))}, not {quantity!r}.")


def draw_curve(curve: "Curve", ax: Axes, quantity: str, style: dict[str, Any]) -> Line2D:
    """Draw the line, with a dot where the entropy is least, and name the axes."""
    dot = {"marker": "o", "markevery": [int(np.argmin(curve.entropy))]}
    (line,) = ax.plot(
        curve.num_topics, getattr(curve, quantity), **(style if "marker" in style else dot | style)
    )
    topics_axis(ax)
    ax.set_ylabel(_AXIS_LABELS[quantity])
    return line
