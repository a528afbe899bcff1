"""The overlapping model's cost of saying which groups each node is in, and with how many edges."""

import functools
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from .combinatorics import log_factorial, log_multisets, log_partitions, log_table

Mixture = tuple[int, ...]  # groups, in order
Profile = tuple[Mixture, tuple[int, ...]]  # a node's mixture, and its edges in each of those groups


class MixturePrior:
    """-ln P(mixtures) - ln P(labelled degrees | mixtures) for one side, as published.

    Nodes are added and removed one by one. Only small dictionaries change, so this is plain Python.
    """

    def __init__(self, profiles: Sequence[Profile], num_groups: int) -> None:
        self.num_nodes, self.num_groups = len(profiles), num_groups
        self._logs = log_table()
        self._histogram: Counter[Hashable] = Counter()
        self._mixtures: Counter[Mixture] = Counter()
        self._mixture_edges: dict[Mixture, list[int]] = {}
        self._widths: Counter[int] = Counter()
        self._group_mixtures: dict[int, int] = defaultdict(int)
        self._group_edges: dict[int, int] = defaultdict(int)
        self._pure_mixtures = 0
        for profile in profiles:
            self.add(profile)

    def add(self, profile: Profile, sign: int = 1) -> None:
        """Count one more node with this profile, or with sign -1 one fewer."""
        mixture, degrees = profile
        edges = self._mixture_edges.setdefault(mixture, [0] * len(mixture))
        was_used = mixture in self._mixtures
        for key in self._bins(profile):
            _tally(self._histogram, key, sign)
        _tally(self._mixtures, mixture, sign)
        _tally(self._widths, len(mixture), sign)
        opened = (mixture in self._mixtures) - was_used
        self._pure_mixtures += opened * (len(mixture) == 1)
        for place, (group, degree) in enumerate(zip(mixture, degrees, strict=True)):
            edges[place] += sign * degree
            self._group_edges[group] += sign * degree
            self._group_mixtures[group] += opened
        if opened < 0:
            del self._mixture_edges[mixture]

    def cost(self, profile: Profile) -> float:
        """The change in `length` that adding a node would make."""
        before = self._terms_touching(profile)
        self.add(profile)
        after = self._terms_touching(profile)
        self.add(profile, -1)
        return after - before

    def length(self) -> float:
        length = log_factorial(self._logs, self.num_nodes) + self.width_terms()
        length += sum(map(self._mixture_term, self._mixtures)) + sum(map(self._group_term, self._group_edges))
        return length - sum(math.lgamma(count + 1) for count in self._histogram.values())

    def _terms_touching(self, profile: Profile) -> float:
        length = self.width_terms() + self._mixture_term(profile[0]) + sum(map(self._group_term, profile[0]))
        return length - sum(math.lgamma(self._histogram[key] + 1) for key in self._bins(profile))

    def _bins(self, profile: Profile) -> Sequence[Hashable]:
        """Where a node is counted in the histogram of degrees."""
        return (profile,)

    def width_terms(self) -> float:
        """The cost of how many nodes have each mixture, which is all that `num_groups` enters."""
        length = log_multisets(self._logs, max(self._widths, default=1), self.num_nodes)
        return length + sum(self._width_term(*entry) for entry in self._widths.items())

    def _width_term(self, width: int, nodes: int) -> float:
        return _log_choices(self.num_groups, width, nodes)

    def _mixture_term(self, mixture: Mixture) -> float:
        """Each member has an edge in each group, which leaves e - n to share among at most n."""
        size = self._mixtures[mixture]
        return sum(
            log_partitions(self._logs, edges - size, size) for edges in self._mixture_edges.get(mixture, ())
        )

    def _group_term(self, group: int) -> float:
        return log_multisets(self._logs, self._group_mixtures[group], self._group_edges[group])


class ComparablePrior(MixturePrior):
    """The published prior, changed so that its lengths can be set against those without overlap.

    It pays for how a mixture's degrees pair up, which the published one gets for nothing, and it
    describes the nodes of a single group as the plain model does. See docs/block-model.md.
    """

    def width_terms(self) -> float:
        length = super().width_terms() + math.log(self.num_nodes)
        if max(self._widths, default=1) > 1:  # the widest mixture, and how many groups have pure nodes
            length += math.log(self.num_groups - 1) + math.log(self.num_groups + 1)
        return length

    def _width_term(self, width: int, nodes: int) -> float:
        if width > 1:
            return super()._width_term(width, nodes)
        used = self._pure_mixtures
        which = log_multisets(self._logs, used + 1, self.num_groups - used)
        return which + log_multisets(self._logs, used, nodes - used)

    def _mixture_term(self, mixture: Mixture) -> float:
        size = self._mixtures[mixture]
        if len(mixture) == 1 and size:
            return log_partitions(self._logs, self._mixture_edges[mixture][0], size)
        return super()._mixture_term(mixture) + (len(mixture) - 1) * math.lgamma(size + 1)

    def _bins(self, profile: Profile) -> Sequence[Hashable]:
        return [(profile[0], *entry) for entry in zip(*profile, strict=True)]


def _tally(counter: Counter[Any], key: Any, change: int) -> None:
    counter[key] += change
    if not counter[key]:
        del counter[key]


@functools.lru_cache(maxsize=4096)
def _log_choices(num_groups: int, width: int, nodes: int) -> float:
    """ln of the ways to spread identical nodes over all mixtures of `width` groups."""
    mixtures = math.comb(num_groups, width)
    if mixtures < 10**9:
        return log_multisets(log_table(), mixtures, nodes)
    # A difference of such large factorials would lose its digits, so take the middle factor for all.
    return nodes * (math.log(2 * mixtures + nodes - 1) - math.log(2)) - math.lgamma(nodes + 1)
