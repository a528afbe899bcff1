"""The search for the shortest description.

Each round splits the groups, reassigns nodes by Gibbs moves, merges the groups that do not pay for
themselves, and treats the level above in the same way. Groups and levels thus multiply for as long as
they shorten the description, and no round works with many more groups than the answer has.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .hierarchy import WORDS, Hierarchy
from .moves import Regrouping
from .splits import split_groups

_MERGE_TOLERANCE = 2.0  # nats; the moves that follow a merge usually win back this much
_STILL_GROWING = 1.5
_PATIENCE = 3
_FEW_BLOCKS = 64 * 64  # short texts may repay nothing below this, so no groups merge on the way to it
_NEAR_LIMIT = 0.9  # the last merges take a capped level a little below its limit
_LEAST_SAVING = 0.1  # of the length
_SETTLING_PASSES = 6
_SETTLING_TOLERANCE = 1 / 10  # of a round's, because a pass costs far less
NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Search:
    """`sides` are those to regroup, and `max_blocks` caps clusters x topics.

    `report` hears the length and the number of topics.
    """

    rng: np.random.Generator
    sides: tuple[int, ...]
    max_blocks: int
    report: Callable[[float, int], None]
    nested: bool = True

    def run(self, start: Hierarchy, tolerance: float) -> Hierarchy:
        """Improve until a round adds few groups and under `tolerance` of the nats saved so far.

        Once blocks outnumber edges a round is dear and has little left to find, so the first that gains
        too little is the last, even if it fails or adds many groups.
        """
        best, current = self._first_groups(start)
        failures, num_edges = 0, start.network.degrees[WORDS].sum()
        while failures < _PATIENCE:
            current = self._reported(self._round(current))
            gain, is_growing = best.length - current.length, _has_grown(best, current)
            best, failures = (current, 0) if gain > NEGLIGIBLE else (best, failures + 1)
            may_stop = math.prod(current.num_groups) > num_edges or (best is current and not is_growing)
            if may_stop and max(gain, 0) < tolerance * _saved(start, best):
                break
        for _ in range(_SETTLING_PASSES):
            before, best = best, self._reported(self._settle(best))
            enough = NEGLIGIBLE + _SETTLING_TOLERANCE * tolerance * _saved(start, before)
            if before.length - best.length <= enough:
                break
        return best

    def is_at_limit(self, num_groups: tuple[int, ...]) -> bool:
        return any(num_groups[side] >= _NEAR_LIMIT * most for side, most in self._room(num_groups).items())

    def _room(self, num_groups: tuple[int, ...]) -> dict[int, int]:
        """The groups that each side may grow to, if all grow by the same factor."""
        growth = (self.max_blocks / math.prod(num_groups)) ** (1 / len(self.sides))
        return {side: int(num_groups[side] * growth) for side in self.sides}

    def _first_groups(self, start: Hierarchy) -> tuple[Hierarchy, Hierarchy]:
        """The shortest and the last of the quick rounds that lead up to `_FEW_BLOCKS`."""
        best = current = start
        while math.prod(current.num_groups) < _FEW_BLOCKS:
            previous, current = current, self.regroup_above(self._sweep(self._split(current), 0.0))
            best = _shortest(best, self._reported(current))
            if not _has_grown(previous, current):
                break
        return best, current

    def _round(self, hierarchy: Hierarchy) -> Hierarchy:
        tolerance = _MERGE_TOLERANCE if hierarchy.network.finest else 0.0
        hierarchy = self._sweep(self._sweep(self._split(hierarchy), 1.0), 0.0, tolerance)
        return self._sweep(self.regroup_above(hierarchy), 0.0, tolerance)

    def _split(self, hierarchy: Hierarchy) -> Hierarchy:
        return split_groups(hierarchy, self._room(hierarchy.num_groups), self.rng)

    def regroup_above(self, hierarchy: Hierarchy) -> Hierarchy:
        """The same lowest level, after a round on those above it, if that shortens them."""
        if hierarchy.depth == 1 or not self.nested:
            return hierarchy
        upper = hierarchy.above()
        return hierarchy.topped_with(_without_idle_level(_shortest(upper, self._round(upper))))

    def _settle(self, hierarchy: Hierarchy) -> Hierarchy:
        """One pass over all levels that takes only steps which shorten the description."""
        hierarchy = self._sweep(hierarchy, 0.0, 0.0)
        if hierarchy.depth > 2:
            hierarchy = hierarchy.topped_with(_without_idle_level(self._settle(hierarchy.above())))
        return hierarchy

    def _sweep(self, hierarchy: Hierarchy, temperature: float, tolerance: float | None = None) -> Hierarchy:
        """Move each side's items and, given a `tolerance`, merge its groups."""
        for side in self.sides:
            if hierarchy.num_groups[side] > 1:
                regrouping = Regrouping(hierarchy, side, self.rng)
                regrouping.move(temperature)
                if tolerance is not None:
                    regrouping.merge(tolerance)
                hierarchy = regrouping.result()
                del regrouping  # or both sides' tables would be in memory at once
        return hierarchy

    def _reported(self, hierarchy: Hierarchy) -> Hierarchy:
        self.report(hierarchy.length, hierarchy.num_groups[WORDS])
        return hierarchy


def _saved(start: Hierarchy, best: Hierarchy) -> float:
    """The nats that gains are set against. Without a floor, weak structure would be polished the longest."""
    return max(start.length - best.length, _LEAST_SAVING * start.length)


def _shortest(*options: Hierarchy) -> Hierarchy:
    return min(options, key=lambda option: option.length)


def _has_grown(before: Hierarchy, after: Hierarchy) -> bool:
    return sum(after.num_groups) > _STILL_GROWING * sum(before.num_groups)


def _without_idle_level(upper: Hierarchy) -> Hierarchy:
    """Drop the lowest of the upper levels if it does not pay for itself."""
    return upper if upper.depth == 1 else _shortest(upper.without_lowest(), upper)
