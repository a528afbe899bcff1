"""The flow: several runs coarsen the models' topics side by side, and are pooled at every size."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Integers
from ...runtime.parallel import run_slices
from .coarsening import coarsen, settle
from .modes import Modes
from .vectors import squared_lengths

_SIZE_RATIO = 1.2
_RUN_STEPS, _POOLED_STEPS, _FINAL_STEPS = 2, 3, 5


class Level(NamedTuple):
    """Each document's topic at one size: in every run, and when the runs are pooled."""

    runs: list[Integers]
    pooled: Integers


def ladder(largest: int, extra: Iterable[int] = ()) -> list[int]:
    """The sizes that a flow visits, from `largest` down to 2. Each is about a sixth less than the last."""
    sizes = [2]
    while sizes[-1] < largest:
        sizes.append(max(sizes[-1] + 1, int(sizes[-1] * _SIZE_RATIO)))
    return sorted({size for size in (*sizes, *extra, largest) if 2 <= size <= largest}, reverse=True)


class Flow:
    """One run from each of `starts`, which give the documents' first topics."""

    def __init__(self, modes: Modes, starts: Sequence[Integers], rng: np.random.Generator) -> None:
        self.modes = modes
        self._start = Level(list(starts), starts[0])
        self._levels: dict[int, Level] = {}
        self._rng, *self._run_rngs = rng.spawn(len(starts) + 1)

    def at(self, size: int) -> Level:
        """The level of this size, coarsened from the nearest larger one that has been asked for."""
        if size not in self._levels:
            larger = min((known for known in self._levels if known > size), default=None)
            self._levels[size] = self._step(self._levels[larger] if larger else self._start, size)
        return self._levels[size]

    def _step(self, finer: Level, size: int) -> Level:
        points, claims = self.modes.positions(size), self.modes.leverage(size)
        runs = run_slices(
            lambda run: coarsen(points, finer.runs[run], size, claims, self._run_rngs[run], _RUN_STEPS),
            range(len(finer.runs)),
        )
        return Level(runs, runs[0] if len(runs) == 1 else self._pool(points, claims, runs, finer, size))

    def _pool(
        self, points: Floats, claims: Floats, runs: list[Integers], finer: Level, size: int
    ) -> Integers:
        """The same step on other vectors, in which documents are as alike as the runs keep them together."""
        lengths = np.sqrt(squared_lengths(points) / len(runs))
        columns = np.column_stack(runs) + size * np.arange(len(runs))
        cells = np.repeat(lengths, len(runs)), columns.ravel(), np.arange(0, columns.size + 1, len(runs))
        votes = compact(sparse.csr_array(cells, shape=(len(points), size * len(runs))))
        agreed = coarsen(votes, finer.pooled, size, claims, self._rng, _POOLED_STEPS)
        return settle(points, agreed, size, _FINAL_STEPS)
