"""SelfSimilarity: a curve's partition function with its straight segments."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..engine.renyi.segments import Segment
from ..runtime.arrays import Floats, Integers

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class SelfSimilarity:
    """ln Z at each number of topics, rising, and its straight segments (the paper's Figures 1, 6, 11).

    Against the paper's q = 1/T, the slopes change sign.
    """

    num_topics: Integers
    log_partition: Floats
    segments: tuple[Segment, ...]

    def plot(self, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """Draw the points, and each segment with its slope. Keywords such as `label` style the points."""
        from .plots.self_similarity import plot_self_similarity

        return plot_self_similarity(self, ax, style)

    def __repr__(self) -> str:
        rows = (f"{f'{s.low}-{s.high}':>9} {s.slope:7.3f} {s.r_squared:6.3f}" for s in self.segments)
        return "\n".join([f"{'topics':>9} {'slope':>7} {'R2':>6}", *rows])
