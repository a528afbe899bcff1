"""The search for overlapping groups, which starts from groups that do not overlap.

Moving one token to a group that its node does not yet use costs more than it can win, so a move
relabels all the tokens of a node at once. A merge dissolves a group by moving all its nodes.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from ...runtime.arrays import Floats, Integers, Mask
from ...runtime.parallel import checkpoint
from .blocks import Blocks
from .combinatorics import log_table
from .hierarchy import DOCUMENTS, WORDS, Hierarchy
from .labelled import profiles
from .layout import lay_out
from .mixed import MixedHierarchy
from .mixture_prior import ComparablePrior, MixturePrior, Profile
from .relabelling import Counts, count_group, count_tokens, label_tokens, labelling_cost, likely_shares
from .search import NEGLIGIBLE, Search

_NARROW_MIXTURES = 3
_NODES_PER_REPORT = 500

Labelling = tuple[Integers, Profile]  # the group of each of a node's tokens, and their tally


def fit_overlap(plain: Hierarchy, search: Search, tolerance: float, *, documents: bool) -> MixedHierarchy:
    """Let words overlap, then `documents` too. Gives the plain fit back if no overlap pays for itself."""
    start = MixedHierarchy.unmixed(plain)
    best = mix(start, search, WORDS, ComparablePrior, tolerance)
    if documents:
        # Moves of single documents seldom lead from many clusters to mixtures of a few topics.
        lengths = plain.network.degrees[DOCUMENTS]
        sizes = [labels.max() + 1 for labels in best.parts.labels[WORDS]]
        levels = [level for level, size in enumerate(sizes) if 1 < size <= min(len(lengths), lengths.mean())]
        options = chain([best], map(best.following_topics, levels))
        best = min(options, key=lambda option: option.length(ComparablePrior))
        best = mix(best, search, DOCUMENTS, ComparablePrior, tolerance)
    return best if best.is_mixed else start


def mix(
    start: MixedHierarchy, search: Search, side: int, prior: type[MixturePrior], tolerance: float
) -> MixedHierarchy:
    """Sweep one side until a round leaves no overlap, or adds under `tolerance` to the nats saved."""
    best, first = start, start.length(prior)
    least = first
    while best.parts.num_groups[side] > 1:
        sweep, length = Sweep(best, side, prior), least
        for step, change in enumerate(sweep.steps(search.rng)):
            length += change
            if step % _NODES_PER_REPORT == 0:
                search.report(length, best.parts.num_groups[WORDS])
        current = sweep.result()
        current = replace(current, parts=search.regroup_above(current.parts))
        gain = least - current.length(prior)
        if gain > NEGLIGIBLE:
            best, least = current, least - gain
        if gain <= NEGLIGIBLE + tolerance * (first - least) or not best.is_mixed:
            break
    return best


class Sweep:
    """One side's labels, node by node, and the counts that follow from them. It needs two groups or more."""

    def __init__(self, mixed: MixedHierarchy, side: int, prior: type[MixturePrior]) -> None:
        parts, above, (own, cells) = mixed.parts, mixed.parts.above(), mixed.ends(side)
        nodes, rows = mixed.owners[side][own], parts.labels[1 - side][0][cells]
        order = np.lexsort((cells, rows, nodes))
        self._start, self._side, self._logs = mixed, side, log_table()
        self._rows, self._cells, self._groups = rows[order], cells[order], parts.labels[side][0][own[order]]
        self._groups = self._groups.astype(np.int64)
        self._bounds = np.concatenate([[0], np.bincount(nodes).cumsum()])

        edges = above.network.rows[1 - side].toarray()
        parents, row_parents = above.labels[side][0], above.labels[1 - side][0]
        _, upper, bundle = lay_out(above, side)
        self._counts = Counts(edges, edges.sum(axis=0, dtype=np.int64), parents, row_parents, upper, bundle)
        self._odds = _edge_odds(upper, row_parents, parents)
        self._padding = self._odds.sum(axis=0, dtype=np.float64)

        self._profiles = profiles(mixed.degrees(side))
        self._prior = prior(self._profiles, len(parents))
        self._is_open: Mask = np.ones(len(parents), bool)
        self._members: list[set[int]] = [set() for _ in parents]
        for node, (mixture, _) in enumerate(self._profiles):
            for group in mixture:
                self._members[group].add(node)

    def steps(self, rng: np.random.Generator) -> Iterator[float]:
        """Try to move each node, then to dissolve each group. Yields the changes in length."""
        yield from map(self.move, rng.permutation(len(self._profiles)).tolist())
        yield from map(self.dissolve, np.argsort(self._counts.totals, kind="stable").tolist())

    def result(self) -> MixedHierarchy:
        """The labels as they stand. A group that moves have emptied is dropped."""
        start, other = self._start, 1 - self._side
        nodes = start.owners[other][self._cells], np.repeat(range(len(self._profiles)), np.diff(self._bounds))
        order = 1 if self._side == WORDS else -1
        upper = [levels[1:] for levels in start.parts.labels]
        return MixedHierarchy.of(nodes[::order], (self._rows, self._groups)[::order], upper)

    def move(self, node: int) -> float:
        """Give a node the best of a few labellings, over open groups. Returns the change in length."""
        checkpoint()
        rows, cells, present = *self._tokens(node), self._labelling(node)
        staying = self._count(node, -1) + self._prior.cost(present[1])
        options = {present[1]: present[0]} if self._is_open[list(present[1][0])].all() else {}
        least, best = staying if options else np.inf, present
        for groups in self._proposals(rows, cells):
            profile = _profile(groups)
            if profile in options and (groups == options[profile]).all():
                continue
            options[profile] = groups
            cost = labelling_cost(self._logs, self._counts, rows, cells, groups) + self._prior.cost(profile)
            if cost < least - NEGLIGIBLE:
                least, best = cost, (groups, profile)
        self._place(node, best)
        return least - staying

    def dissolve(self, group: int) -> float:
        """Close a group and move its nodes, if that shortens the description. Returns the change."""
        if not self._is_open[group] or self._prior.num_groups == 1:
            return 0.0
        nodes = sorted(self._members[group], key=lambda node: (-sum(self._profiles[node][1]), node))
        saved = list(map(self._labelling, nodes))
        self._is_open[group] = False
        change = sum(map(self.move, nodes)) + self._resize(group, -1)  # rare nodes follow the frequent ones
        if change < -NEGLIGIBLE:
            return change
        self._resize(group, 1)
        self._is_open[group] = True
        for node, labelling in zip(nodes, saved, strict=True):
            self._count(node, -1)
            self._place(node, labelling)
        return 0.0

    def _resize(self, group: int, sign: int) -> float:
        """Add an empty group to those that the priors allow for, or remove it. Returns the change."""
        before = self._prior.width_terms()
        self._prior.num_groups += sign
        return self._prior.width_terms() - before + sign * count_group(self._logs, self._counts, group, sign)

    def _proposals(self, rows: Integers, cells: Integers) -> list[Integers]:
        """Labellings by the node's likeliest few groups, by all that it needs, and by its second alone."""
        counts = self._counts.edges, self._counts.totals, self._odds
        shares = likely_shares(*counts, self._padding, self._is_open, rows)
        ranked = np.argsort(np.where(self._is_open, -shares, np.inf), kind="stable")
        needed = max(1, int(np.count_nonzero(shares * len(rows) >= 0.5)))
        widths = {*range(1, min(needed, _NARROW_MIXTURES) + 1), needed}
        mixtures = [ranked[:width] for width in sorted(widths)]
        if self._is_open[ranked[1]]:
            mixtures.append(ranked[1:2])
        return [label_tokens(*counts, rows, cells, mixture, shares) for mixture in mixtures]

    def _span(self, node: int) -> slice:
        return slice(self._bounds[node], self._bounds[node + 1])

    def _tokens(self, node: int) -> tuple[Integers, Integers]:
        return self._rows[self._span(node)], self._cells[self._span(node)]

    def _labelling(self, node: int) -> Labelling:
        return self._groups[self._span(node)].copy(), self._profiles[node]

    def _place(self, node: int, labelling: Labelling) -> None:
        self._groups[self._span(node)], self._profiles[node] = labelling
        self._count(node, 1)

    def _count(self, node: int, sign: int) -> float:
        self._prior.add(self._profiles[node], sign)
        for group in self._profiles[node][0]:
            self._members[group] ^= {node}
        groups = self._groups[self._span(node)]
        return count_tokens(self._logs, self._counts, *self._tokens(node), groups, sign)


def _edge_odds(upper: Blocks, row_parents: Integers, parents: Integers) -> Floats:
    """(rows, groups): exp(-the upper levels' cost of one more edge). It only guides the proposals."""
    odds = np.ones((len(row_parents), len(parents)), np.float32)
    while parents[0] >= 0:
        edges = upper.edges[row_parents[:, None] + upper.offsets[parents]]
        odds *= (edges + 1.0) / (edges + np.outer(upper.row_sizes[row_parents], upper.sizes[parents]))
        row_parents, parents = upper.row_parents[row_parents], upper.parents[parents]
    return odds


def _profile(groups: Integers) -> Profile:
    counts = np.bincount(groups)
    mixture = counts.nonzero()[0]
    return tuple(mixture.tolist()), tuple(counts[mixture].tolist())
