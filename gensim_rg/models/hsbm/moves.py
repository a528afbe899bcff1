"""Sweeps of Gibbs moves and of merges over the lowest level of one side of a hierarchy."""

import functools
import math

import numpy as np

from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.kernels import inner_kernel
from ...runtime.parallel import checkpoint
from .blocks import Blocks, Bundle, Graph, joining_cost, load_group, load_item, shift, wide
from .combinatorics import log_table
from .hierarchy import Hierarchy
from .layout import lay_out
from .screen import PANEL, shortlists

_CELLS_PER_CALL = 50_000_000  # (row, candidate) pairs: well under a second, so that Ctrl-C is heard
_NOISE_OFFSETS = 1 << 14


class Regrouping:
    """One side's lowest groups, as sweeps change them. `change` is the nats that they have added."""

    def __init__(self, hierarchy: Hierarchy, side: int, rng: np.random.Generator) -> None:
        self._start, self._side, self._rng = hierarchy, side, rng
        self._graph, self._blocks, self._bundle = lay_out(hierarchy, side)
        self._labels, self.change = hierarchy.labels[side][0].copy(), 0.0

    def move(self, temperature: float) -> None:
        """Draw each item's group afresh, with weight exp(-length / temperature).

        All cores shortlist groups against the counts as the sweep begins. One then makes the moves in
        order, by their exact costs, so the result does not depend on the number of threads.
        """
        degrees, noise = self._start.network.degrees[self._side], self._noise(temperature)
        draws = self._rng.random(len(degrees))
        windows = (draws * (_NOISE_OFFSETS if temperature else 0)).astype(np.int64)
        candidates = shortlists(self._graph, self._blocks, self._labels, degrees, noise, windows)
        items, width = (candidates[:, 0] >= 0).nonzero()[0], candidates.shape[1]
        items = items[(draws[items] - degrees[items]).argsort()]
        visits = np.array([items, items * width, items * width + width, windows[items]])
        self._visit(self._labels, visits, candidates.ravel(), noise, False, 0.0)

    def merge(self, tolerance: float) -> None:
        """Merge each group into its best sibling, if that adds under `tolerance` nats."""
        num_groups = len(self._blocks.totals)
        parents, order = self._blocks.parents[:num_groups], self._rng.permutation(num_groups)
        siblings, targets = parents.argsort(kind="stable"), np.arange(num_groups, dtype=np.int32)
        order = order[self._blocks.sizes[order] > 0]
        bounds, own = np.bincount(parents + 1).cumsum(), parents[order]
        visits = np.array([order, bounds[own], bounds[own + 1], 0 * order])
        self._visit(targets, visits, siblings.astype(np.int32), self._noise(0.0), True, tolerance)
        while (targets != targets[targets]).any():  # a partner may itself have merged later
            targets = targets[targets]
        self._labels = targets[self._labels]

    def result(self) -> Hierarchy:
        if (self._labels == self._start.labels[self._side][0]).all():
            return self._start  # whose length may be known
        return self._start.relabelled(self._side, self._labels)

    def _noise(self, temperature: float) -> Floats:
        return _noise(
            _NOISE_OFFSETS * (2 + (len(self._blocks.totals) + PANEL) // _NOISE_OFFSETS), temperature
        )

    def _visit(
        self,
        labels: Integers,
        visits: Integers,
        candidates: Integers,
        noise: Floats,
        merging: bool,
        tolerance: float,
    ) -> None:
        """The rows of `visits` are an item or group, its span of `candidates`, and its window of `noise`."""
        layout, count = (self._graph, self._blocks, self._bundle), visits.shape[1]
        step = _items_per_call(self._blocks, (visits[2] - visits[1]).max(initial=0))
        for start in range(0, count, step):
            checkpoint()
            part = visits[:, start : start + step].copy()
            self.change += _sweep(log_table(), *layout, labels, part, candidates, noise, merging, tolerance)


def best_groups(hierarchy: Hierarchy, side: int, newcomers: Sparse) -> Integers:
    """For each int32 CSR row, alone as a new finest item, the group where it adds least to the length."""
    graph, blocks, bundle = lay_out(hierarchy, side, newcomers)
    groups = np.empty(newcomers.shape[0], np.int64)
    step = _items_per_call(blocks, len(blocks.totals))
    for start in range(0, len(groups), step):
        checkpoint()
        _choose(log_table(), graph, blocks, bundle, groups, start, min(start + step, len(groups)))
    return groups


def _items_per_call(blocks: Blocks, candidates: int) -> int:
    return max(1, _CELLS_PER_CALL // (len(blocks.row_sizes) * (candidates + 2)))


@functools.lru_cache(maxsize=16)
def _noise(size: int, temperature: float) -> Floats:
    """The least of cost minus Gumbel noise is a draw from exp(-cost). Each draw reads a random window."""
    return (np.random.default_rng(0).gumbel(size=size) * -temperature).astype(np.float32)


@inner_kernel
def _sweep(
    logs: Floats,
    graph: Graph,
    blocks: Blocks,
    bundle: Bundle,
    labels: Integers,
    visits: Integers,
    candidates: Integers,
    noise: Floats,
    merging: bool,
    tolerance: float,
) -> float:
    """Send each visited item, or group, to where its exact cost plus noise is least; ties stay put."""
    change = 0.0
    for visit in range(visits.shape[1]):
        item, window = visits[0, visit], visits[3, visit]
        source = target = wide(labels[item])
        if merging:
            load_group(bundle, blocks, source)
        else:
            load_item(bundle, blocks, graph, item)
        shift(blocks, bundle, source, -1)
        staying = chosen = joining_cost(logs, blocks, bundle, source)
        least = staying + noise[window + source] + tolerance
        for place in range(visits[1, visit], visits[2, visit]):
            group = wide(candidates[place])
            if group >= 0 and group != source and blocks.sizes[group]:
                cost = joining_cost(logs, blocks, bundle, group)
                if cost + noise[window + group] < least:
                    target, chosen, least = group, cost, cost + noise[window + group]
        shift(blocks, bundle, target, 1)
        labels[item] = target
        change += chosen - staying
    return change


@inner_kernel
def _choose(
    logs: Floats, graph: Graph, blocks: Blocks, bundle: Bundle, groups: Integers, start: int, stop: int
) -> None:
    for item in range(start, stop):
        load_item(bundle, blocks, graph, item)
        least = math.inf
        for group in range(len(blocks.totals)):
            cost = joining_cost(logs, blocks, bundle, group)
            if cost < least:
                groups[item], least = group, cost
