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
from .moves import merge_groups, move_items
from .splits import split_groups

_TEMPERATURES = (1.0, 0.0)
_MERGE_TOLERANCE = 5.0  # nats; the moves that follow a merge usually win back this much
_UPPER_ROUNDS = 2
_STILL_GROWING = 1.5
_PATIENCE = 3
_NEAR_LIMIT = 0.9  # the last merges take a capped level a little below its limit
_SETTLING_PASSES = 10
NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Search:
    """`limits` names the sides to regroup and caps their groups, and `max_blocks` caps clusters x topics.

    `report` hears the length and the number of topics.
    """

    rng: np.random.Generator
    limits: dict[int, int]
    max_blocks: int
    report: Callable[[float, int], None]
    nested: bool = True

    def run(self, start: Hierarchy, tolerance: float) -> Hierarchy:
        """Improve until a round adds few groups and under `tolerance` of the nats saved so far."""
        best = current = start
        failures = 0
        while failures < _PATIENCE:
            current = self._round(current)
            gain = best.length - current.length
            if gain <= NEGLIGIBLE:
                failures += 1
                continue
            is_growing = sum(current.num_groups) > _STILL_GROWING * sum(best.num_groups)
            best, failures = current, 0
            if not is_growing and gain < tolerance * (start.length - best.length):
                break
        for _ in range(_SETTLING_PASSES):
            before, best = best.length, self._settle(best)
            if before - best.length <= NEGLIGIBLE + tolerance * (start.length - before) / 10:
                break
        return best

    def is_at_limit(self, num_groups: tuple[int, ...]) -> bool:
        return any(num_groups[side] >= _NEAR_LIMIT * most for side, most in self._room(num_groups).items())

    def _room(self, num_groups: tuple[int, ...]) -> dict[int, int]:
        """The groups that each side may grow to, if all grow by the same factor."""
        growth = (self.max_blocks / math.prod(num_groups)) ** (1 / len(self.limits))
        return {side: min(most, int(num_groups[side] * growth)) for side, most in self.limits.items()}

    def _round(self, hierarchy: Hierarchy) -> Hierarchy:
        tolerance = _MERGE_TOLERANCE if hierarchy.network.finest else 0.0
        hierarchy = split_groups(hierarchy, self._room(hierarchy.num_groups), self.rng)
        for temperature in _TEMPERATURES:
            hierarchy = self._move(hierarchy, temperature)
        hierarchy = self.regroup_above(self._merge(hierarchy, tolerance))
        return self._merge(self._move(hierarchy, 0.0), tolerance)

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
        hierarchy = self._merge(self._move(hierarchy, 0.0), 0.0)
        if hierarchy.depth > 2:
            hierarchy = _without_idle_level(hierarchy.topped_with(self._settle(hierarchy.above())))
        return hierarchy

    def _move(self, hierarchy: Hierarchy, temperature: float) -> Hierarchy:
        for side in self.limits:
            hierarchy, _ = move_items(hierarchy, side, temperature, self.rng)
        if hierarchy.network.finest:
            self.report(hierarchy.length, hierarchy.num_groups[WORDS])
        return hierarchy

    def _merge(self, hierarchy: Hierarchy, tolerance: float) -> Hierarchy:
        for side in self.limits:
            hierarchy, _ = merge_groups(hierarchy, side, tolerance, self.rng)
        return hierarchy


def _without_idle_level(hierarchy: Hierarchy) -> Hierarchy:
    """Drop the second level if it does not pay for itself."""
    if hierarchy.depth <= 2:
        return hierarchy
    return min(hierarchy.without_level(1), hierarchy, key=lambda option: option.length)
