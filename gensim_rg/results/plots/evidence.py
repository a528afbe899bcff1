"""The evidence for a suggestion: support above, every model's entropy curve below."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from mpl_toolkits.axes_grid1 import axes_size, make_axes_locatable

from ...runtime.arrays import Floats
from ...runtime.canvas import INK, axes_or_new, legend, topics_axis
from ...runtime.fonts import label
from .curve import check_quantity, draw_curve

if TYPE_CHECKING:
    from ..suggestion import Suggestion

_SIZE = (8.0, 5.5)


def plot_evidence(suggestion: "Suggestion", ax: Axes | None, quantity: str) -> Axes:
    """See `Suggestion.plot`."""
    check_quantity(quantity)
    ax = axes_or_new(ax, _SIZE)
    estimates = suggestion.estimates
    lines = [draw_curve(estimate.curve, ax, quantity, {}) for estimate in estimates.values()]
    names = [f"{label(name)} (entropy minimum at {each.curve.minimum})" for name, each in estimates.items()]
    curves = list(zip(names, lines, strict=True))
    consensus = mark_consensus(suggestion, ax)
    if suggestion.support is None:
        legend(ax, consensus + curves)
        return ax
    legend(ax, curves)

    # Room is made inside the area of `ax`, and the panel is its child so that a title goes above both.
    make_axes_locatable(ax).append_size("top", axes_size.Fraction(0.86, axes_size.AxesY(ax)))
    above = ax.inset_axes((0, 1.06, 1, 0.8), sharex=ax)
    pooled = above.stairs(*_steps(suggestion.support), fill=True, color=INK, alpha=0.45)
    for estimate, line in zip(estimates.values(), lines, strict=True):
        if estimate.support is not None and len(estimates) > 1:
            above.stairs(*_steps(estimate.support), color=line.get_color())
    mark_consensus(suggestion, above)
    topics_axis(above)
    above.set(xlabel="", ylabel="support / its peak", ylim=(0, 1.05))
    above.tick_params(labelbottom=False)
    legend(above, [*consensus, ("pooled support" if len(estimates) > 1 else "support", pooled)])
    ax.set_xlim(0.85, 1.05 * max(len(suggestion.support), *(np.max(line.get_xdata()) for line in lines)))
    return ax


def mark_consensus(suggestion: "Suggestion", ax: Axes) -> list[tuple[str, Any]]:
    """Draw the answer, its range and the other scales; return their legend entries."""
    low, high = suggestion.interval
    answer = ax.axvline(suggestion.num_topics, color=INK, linestyle="--", linewidth=1.2)
    band = ax.axvspan(low - 0.5, high + 0.5, color="gold", alpha=0.22, linewidth=0, zorder=0)
    name, support = f"suggested: {suggestion.num_topics}", suggestion.support
    if support is not None and support.argmax() + 1 != suggestion.num_topics:  # only in version 1 files
        name += " (central in the support)"
    entries = [(name, answer), (f"range: {low} to {high}", band)]
    scales = [ax.axvline(scale, color=INK, linestyle=":", linewidth=1) for scale in suggestion.scales]
    if scales:
        entries.append((f"also: {', '.join(map(str, suggestion.scales))}", scales[0]))
    return entries


def _steps(support: Floats) -> tuple[Floats, Floats]:
    """Heights and edges. The support weighs sizes against each other, and is no probability."""
    return support / support.max(), np.arange(len(support) + 1) + 0.5
