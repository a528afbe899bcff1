"""Line charts as percentages of their box, which the page stretches while its text keeps its size."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from matplotlib.ticker import MaxNLocator

from ...runtime.arrays import Floats, Integers

Ticks = list[tuple[float, str]]
_ROUND_SIZES = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
_LEAST_TICK_GAP = 9  # percent of the width


@dataclass
class Chart:
    """Positions run from 0 to 100, rightwards and downwards.

    Attributes
    ----------
    lines, areas : SVG paths.
    band : the left and right of a shaded range.
    mark : the position and label of an upright line.
    level : the position of a level one.
    """

    title: str
    x_ticks: Ticks
    y_ticks: Ticks = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    areas: list[str] = field(default_factory=list)
    dots: list[tuple[float, float]] = field(default_factory=list)
    band: tuple[float, float] | None = None
    mark: tuple[float, str] | None = None
    level: float | None = None
    x_label: str = ""
    note: str = ""


@dataclass(frozen=True)
class SizeAxis:
    """Numbers of topics on a logarithmic scale, with a little room at either end."""

    smallest: int
    largest: int

    def place(self, sizes: Integers | Floats | Sequence[float]) -> Floats:
        low, high = np.log([self.smallest - 0.25, self.largest + 0.5])
        return np.asarray(np.clip(100 * (np.log(sizes) - low) / (high - low), 0, 100).round(2))

    def chart(self, title: str, marked: int, note: str = "") -> Chart:
        """An empty chart with a line at the size `marked`."""
        wanted = range(1, 13) if self.largest <= 12 else _ROUND_SIZES
        ticks: Ticks = []
        for size in (size for size in wanted if self.smallest <= size <= self.largest):
            x = self.place([size])[0]
            if not ticks or x - ticks[-1][0] >= _LEAST_TICK_GAP:
                ticks.append((x, str(size)))
        mark = (self.place([marked])[0], str(marked)) if self.smallest <= marked <= self.largest else None
        return Chart(title, ticks, mark=mark, x_label="number of topics", note=note)


@dataclass(frozen=True)
class ValueAxis:
    """A linear scale that ends on round numbers."""

    ticks: Floats

    @classmethod
    def holding(cls, values: Floats) -> "ValueAxis":
        finite = values[np.isfinite(values)]
        low, high = (finite.min(), finite.max()) if len(finite) else (0, 1)
        locator = MaxNLocator(4, steps=[1, 2, 5, 10])
        return cls(np.asarray(locator.tick_values(low, high if high > low + 1e-6 else low + 1)))

    def place(self, values: Floats) -> Floats:
        return np.asarray((100 * (self.ticks[-1] - values) / (self.ticks[-1] - self.ticks[0])).round(1))

    def labels(self, as_percent: bool = False) -> Ticks:
        texts = [f"{100 * tick:.4g}%" if as_percent else f"{tick + 0:.5g}" for tick in self.ticks.round(9)]
        return list(zip(self.place(self.ticks).tolist(), texts, strict=True))


def line(xs: Floats, ys: Floats) -> str:
    """A path that breaks where a value is missing. A point on its own still shows, as a dot."""
    steps, is_joined = [], False
    for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
        if np.isfinite(y):
            steps.append(f"L{x:g} {y:g}" if is_joined else f"M{x:g} {y:g}h0")
        is_joined = bool(np.isfinite(y))
    return "".join(steps)


def area(xs: Floats, tops: Floats, bottoms: Floats) -> str:
    """The region between two lines, with the same breaks."""
    known = np.flatnonzero(np.isfinite(tops + bottoms))
    runs = np.split(known, np.flatnonzero(np.diff(known) > 1) + 1)
    return "".join(line(np.r_[xs[run], xs[run[::-1]]], np.r_[tops[run], bottoms[run[::-1]]]) for run in runs)
