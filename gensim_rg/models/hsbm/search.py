"""The search for the shortest description.

Each round halves the groups, reassigns nodes by Gibbs moves, merges the groups that do not pay for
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
_UPPER_ROUNDS = 2
_STILL_GROWING = 1.5
_PATIENCE = 3
_FEW_BLOCKS = 32 * 32  # short texts may repay nothing below this, so growth up to it is no failure
_NEAR_LIMIT = 0.9  # the last merges take a capped level a little below its limit
_SETTLING_PASSES = 10
_SETTLING_TOLERANCE = 1 / 30  # of a round's, because a pass costs far less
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
        best = current = start
        failures, num_edges = 0, start.network.degrees[WORDS].sum()
        while failures < _PATIENCE:
            previous, current = current, self._round(current)
            gain, blocks = best.length - current.length, math.prod(current.num_groups)
            is_growing = _has_grown(best, current)
            if gain > NEGLIGIBLE:
                best, failures = current, 0
            elif blocks > _FEW_BLOCKS or not _has_grown(previous, current):
                failures += 1
            may_stop = blocks > num_edges or (best is current and not is_growing)
            if may_stop and max(gain, 0) < tolerance * (start.length - best.length):
                break
        for _ in range(_SETTLING_PASSES):
            before, best = best.length, self._settle(best)
            if before - best.length <= NEGLIGIBLE + _SETTLING_TOLERANCE * tolerance * (start.length - before):
                break
        return best

    def is_at_limit(self, num_groups: tuple[int, ...]) -> bool:
        return any(num_groups[side] >= _NEAR_LIMIT * most for side, most in self._room(num_groups).items())

    def _room(self, num_groups: tuple[int, ...]) -> dict[int, int]:
        """The groups that each side may grow to, if all grow by the same factor."""
        growth = (self.max_blocks / math.prod(num_groups)) ** (1 / len(self.sides))
        return {side: int(num_groups[side] * growth) for side in self.sides}

    def _round(self, hierarchy: Hierarchy) -> Hierarchy:
        tolerance = _MERGE_TOLERANCE if hierarchy.network.finest else 0.0
        hierarchy = self._sweep(split_groups(hierarchy, self._room(hierarchy.num_groups), self.rng), 1.0)
        hierarchy = self.regroup_above(self._sweep(hierarchy, 0.0, tolerance))
        return self._sweep(hierarchy, 0.0, tolerance)

    def regroup_above(self, hierarchy: Hierarchy) -> Hierarchy:
        """The same lowest level, under the best upper levels that a short search finds."""
        if hierarchy.depth == 1 or not self.nested:
            return hierarchy
        best = current = hierarchy.above()
        for _ in range(_UPPER_ROUNDS if hierarchy.network.finest else 1):
            current = self._round(current)
            best = min(best, current, key=lambda upper: upper.length)
        return _without_idle_level(hierarchy.topped_with(best))

    def _settle(self, hierarchy: Hierarchy) -> Hierarchy:
        """One pass over all levels that takes only steps which shorten the description."""
        hierarchy = self._sweep(hierarchy, 0.0, 0.0)
        if hierarchy.depth > 2:
            hierarchy = _without_idle_level(hierarchy.topped_with(self._settle(hierarchy.above())))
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
        if hierarchy.network.finest and tolerance is not None:
            self.report(hierarchy.length, hierarchy.num_groups[WORDS])
        return hierarchy


def _has_grown(before: Hierarchy, after: Hierarchy) -> bool:
    return sum(after.num_groups) > _STILL_GROWING * sum(before.num_groups)


def _without_idle_level(hierarchy: Hierarchy) -> Hierarchy:
    """Drop the second level if it does not pay for itself."""
    if hierarchy.depth <= 2:
        return hierarchy
    return min(hierarchy.without_level(1), hierarchy, key=lambda option: option.length)
