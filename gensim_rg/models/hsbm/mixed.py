"""Nested groups that overlap: each end of each token has a group of its own.

A node's ends in one group are a *part*. The parts form a network whose groups do not overlap, so a
`Hierarchy` on it counts every term of the length but the finest level's priors.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ...runtime.arrays import Integers, Sparse
from .hierarchy import DOCUMENTS, SIDES, WORDS, Hierarchy, Network
from .labelled import profiles, tally
from .mixture_prior import MixturePrior


@dataclass(frozen=True, eq=False)
class MixedHierarchy:
    """`owners[side]` gives the node of each part, and never falls."""

    parts: Hierarchy
    owners: tuple[Integers, ...]

    @classmethod
    def unmixed(cls, hierarchy: Hierarchy) -> Self:
        return cls(hierarchy, tuple(np.arange(len(degrees)) for degrees in hierarchy.network.degrees))

    @classmethod
    def of(
        cls, nodes: Sequence[Integers], groups: Sequence[Integers], upper: Sequence[Sequence[Integers]]
    ) -> Self:
        """For each side: every token's node, its group, and the labels of the levels above."""
        owners, ends, labels = [], [], []
        for side in SIDES:
            span = int(groups[side].max()) + 1
            keys, parts = np.unique(nodes[side].astype(np.int64) * span + groups[side], return_inverse=True)
            owners.append(keys // span)
            ends.append(parts)
            labels.append([keys % span, *upper[side]])
        return cls(Hierarchy.of(Network(tally(ends[0], ends[1]), finest=True), labels), tuple(owners))

    def ends(self, side: int) -> tuple[Integers, Integers]:
        """Each token's part on this side, in order, and its part on the other."""
        rows, degrees = self.parts.network.rows[side], self.parts.network.degrees[side]
        return np.repeat(np.arange(len(degrees)), degrees), np.repeat(rows.indices, rows.data)

    def degrees(self, side: int, level: int = 0) -> Sparse:
        """(nodes, groups): the tokens of each node in each group."""
        groups = self.parts.groups_of_nodes(side)[level]
        return sparse.csr_array((self.parts.network.degrees[side], (self.owners[side], groups)))

    def following_topics(self, level: int) -> "MixedHierarchy":
        """With one level's topics as the finest groups at both ends of each token, much as in LDA."""
        documents, words = self.ends(DOCUMENTS)
        topics, upper = self.parts.groups_of_nodes(WORDS)[level][words], self.parts.labels[WORDS][level + 1 :]
        nodes = self.owners[DOCUMENTS][documents], self.owners[WORDS][words]
        return MixedHierarchy.of(nodes, (topics, topics), (upper, upper))

    @property
    def is_mixed(self) -> bool:
        return any(len(owners) > owners[-1] + 1 for owners in self.owners)

    def length(self, prior: type[MixturePrior]) -> float:
        """The description length in nats; the formula is in docs/block-model.md."""
        length = self.parts.length
        for side in SIDES:
            mixtures = prior(profiles(self.degrees(side)), self.parts.num_groups[side])
            length += mixtures.length() - self.parts.finest_prior(side)
        return length
