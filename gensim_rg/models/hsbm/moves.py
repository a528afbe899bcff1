"""Sweeps of Gibbs moves and of merges over the lowest level of one side of a hierarchy."""

import functools
import math

import numpy as np

from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.kernels import inner_kernel
from ...runtime.parallel import checkpoint
from .blocks import Blocks, Bundle, Graph, joining_cost, load_group, load_item, shift
from .combinatorics import log_table
from .hierarchy import Hierarchy
from .layout import lay_out
from .screen import Screen, add_estimates, make_screen, update

_SHORTLIST = 2
_CELLS_PER_CALL = 100_000_000  # (cell, group) pairs: well under a second, so that Ctrl-C is heard
_NOISE_OFFSETS = 1 << 14


def move_items(
    hierarchy: Hierarchy, side: int, temperature: float, rng: np.random.Generator
) -> tuple[Hierarchy, float]:
    """Draw each item's group afresh, with weight exp(-length / temperature). Also gives the change."""
    degrees = hierarchy.network.degrees[side]
    order = np.argsort(-degrees + rng.random(len(degrees)))
    labels = hierarchy.labels[side][0].copy()
    change = _run(hierarchy, side, labels, order, False, temperature, 0.0, rng)
    return hierarchy.relabelled(side, labels), change


def merge_groups(
    hierarchy: Hierarchy, side: int, tolerance: float, rng: np.random.Generator
) -> tuple[Hierarchy, float]:
    """Merge each group into its best partner, if that adds under `tolerance` nats. Also gives the change."""
    targets = np.arange(hierarchy.num_groups[side], dtype=np.int32)
    change = _run(hierarchy, side, targets, rng.permutation(len(targets)), True, 0.0, tolerance, rng)
    while (targets != targets[targets]).any():  # a partner may itself have merged later
        targets = targets[targets]
    return hierarchy.relabelled(side, targets[hierarchy.labels[side][0]]), change


def best_groups(hierarchy: Hierarchy, side: int, newcomers: Sparse) -> Integers:
    """For each int32 CSR row, alone as a new finest item, the group where it adds least to the length."""
    graph, blocks, bundle = lay_out(hierarchy, side, newcomers)
    groups = np.empty(newcomers.shape[0], np.int64)
    step = _items_per_call(blocks)
    for start in range(0, len(groups), step):
        checkpoint()
        _choose(log_table(), graph, blocks, bundle, groups, start, min(start + step, len(groups)))
    return groups


def _items_per_call(blocks: Blocks) -> int:
    return max(1, _CELLS_PER_CALL // (len(blocks.edges) * len(blocks.totals)))


@functools.cache
def _gumbel_noise(size: int) -> Floats:
    """The least of cost minus Gumbel noise is a draw from exp(-cost). Each draw reads a random window."""
    return np.random.default_rng(0).gumbel(size=size).astype(np.float32)


def _run(
    hierarchy: Hierarchy,
    side: int,
    labels: Integers,
    order: Integers,
    merging: bool,
    temperature: float,
    tolerance: float,
    rng: np.random.Generator,
) -> float:
    if hierarchy.num_groups[side] == 1:
        return 0.0
    draws = _NOISE_OFFSETS * (2 + hierarchy.num_groups[side] // _NOISE_OFFSETS)
    logs, noise = log_table(), _gumbel_noise(draws) * np.float32(-temperature)
    graph, blocks, bundle = lay_out(hierarchy, side)
    screen, costs = make_screen(logs, blocks), np.empty(len(blocks.totals), np.float32)
    visits = np.column_stack([order, rng.integers(len(noise) - len(costs), size=len(order))])
    step, change = _items_per_call(blocks), 0.0
    for start in range(0, len(visits), step):
        checkpoint()
        part = visits[start : start + step]
        change += _sweep(logs, graph, blocks, bundle, screen, costs, labels, part, noise, merging, tolerance)
    return change


@inner_kernel
def _sweep(
    logs: Floats,
    graph: Graph,
    blocks: Blocks,
    bundle: Bundle,
    screen: Screen,
    costs: Floats,
    labels: Integers,
    visits: Integers,
    noise: Floats,
    merging: bool,
    tolerance: float,
) -> float:
    """Send each visited item, or group, to where its exact cost plus noise is least; ties stay put."""
    change, is_screened = 0.0, blocks.finest or not merging
    for visit in range(len(visits)):
        item, offset = visits[visit, 0], visits[visit, 1]
        source = target = int(labels[item])
        if merging:
            load_group(bundle, blocks, source)
        else:
            load_item(bundle, blocks, graph, item)
        window = noise[offset : offset + len(costs)]
        if is_screened:
            for group in range(len(costs)):
                costs[group] = window[group]
            add_estimates(logs, screen, blocks, bundle, costs)
            costs[source] = math.inf

        shift(blocks, bundle, source, -1)
        staying = chosen = joining_cost(logs, blocks, bundle, source)
        least = staying + window[source] + tolerance
        for rank in range(_SHORTLIST if is_screened else len(costs)):
            group = _take_least(costs) if is_screened else rank
            is_candidate = group >= 0 if is_screened else blocks.parents[group] == blocks.parents[source]
            if is_candidate and group != source and blocks.sizes[group]:
                cost = joining_cost(logs, blocks, bundle, group)
                if cost + window[group] < least:
                    target, chosen, least = group, cost, cost + window[group]
        shift(blocks, bundle, target, 1)

        if target != source:
            labels[item] = target
            change += chosen - staying
            if is_screened:
                update(logs, screen, blocks, bundle, source)
                update(logs, screen, blocks, bundle, target)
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


@inner_kernel
def _take_least(costs: Floats) -> int:
    """The position of the least finite cost, which is struck out, or -1."""
    best, least = -1, np.float32(math.inf)
    for group in range(len(costs)):
        if costs[group] < least:
            best, least = group, costs[group]
    if best >= 0:
        costs[best] = math.inf
    return best
