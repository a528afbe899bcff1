"""Curve: the published quantities as functions of the number of topics."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..engine.renyi import entropy as formulas
from ..engine.renyi.segments import find_segments
from ..runtime.arrays import Floats, Integers
from .self_similarity import SelfSimilarity

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Curve:
    """Density, energy, partition function and Renyi entropy at each number of topics.

    Attributes
    ----------
    num_topics : from the number of live topics down to 2.
    density, energy : Eq. 2 and 3.
    entropy, log_partition : Eq. 5 and the logarithm of Eq. 4, in nats.
    method : how the points arose: "entropy", "kl" or "random" merging, or "successive" fits.
    linkage : the merge tree in SciPy's format, with the merge step as height. For random merging it is
        the first run's, and the other arrays are means over the runs. None for successive fits.
    leaves : the model's topic id at each leaf of the tree; dead topics have none.
    """

    num_topics: Integers
    density: Floats
    energy: Floats
    entropy: Floats
    log_partition: Floats
    method: str
    linkage: Floats | None = None
    leaves: Integers | None = None

    @classmethod
    def from_runs(
        cls,
        num_topics: Integers,
        density: Floats,
        energy: Floats,
        method: str,
        linkage: Floats | None = None,
        leaves: Integers | None = None,
    ) -> "Curve":
        """Average (runs, points) arrays; one run may be given as (points,)."""
        runs = (
            density,
            energy,
            formulas.entropy(density, energy, num_topics),
            formulas.log_partition(density, energy, num_topics),
        )
        density, energy, entropy, log_partition = (np.atleast_2d(values).mean(axis=0) for values in runs)
        return cls(num_topics, density, energy, entropy, log_partition, method, linkage, leaves)

    @property
    def minimum(self) -> int:
        """The number of topics with the least entropy."""
        return int(self.num_topics[np.argmin(self.entropy)])

    def self_similarity(self, num_segments: int | None = None) -> SelfSimilarity:
        """The straight segments of ln Z against ln T; by default as few as fit, and at most five."""
        return SelfSimilarity(*find_segments(self.num_topics, self.log_partition, num_segments))

    def to_frame(self) -> "DataFrame":
        """One row for each number of topics."""
        from pandas import DataFrame

        columns = ("num_topics", "entropy", "energy", "density", "log_partition")
        return DataFrame({name: getattr(self, name) for name in columns})

    def plot(self, ax: "Axes | None" = None, *, quantity: str = "entropy", **style: Any) -> "Axes":
        """Draw "entropy", "energy", "density" or "log_partition", with a dot at the entropy minimum.

        Other keywords, such as `label` and `color`, style the line. Returns the axes.
        """
        from .plots.curve import plot_curve

        return plot_curve(self, ax, quantity, style)

    def __repr__(self) -> str:
        return (
            f"Curve({self.method}, {self.num_topics.max()} to {self.num_topics.min()} topics, "
            f"entropy minimum at {self.minimum})"
        )
