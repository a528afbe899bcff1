"""Kernels that label the tokens of one node, on one side, while the other side stands still.

A token is given by the part at its other end (its *cell*) and by that part's group (its *row*). Tokens
are sorted by row, then cell. The counts hold none of the node's own tokens.
"""

import math
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Floats, Integers, Mask
from ...runtime.kernels import kernel, summing_kernel
from .blocks import Blocks, Bundle, joining_cost, load_edges, shift
from .combinatorics import log_factorial, log_labellings

_EM_STEPS = 15
_LABELLING_PASSES = 3


class Counts(NamedTuple):
    """The finest level's edges, and the levels above it, whose items are the finest groups."""

    edges: Integers  # (rows, groups)
    totals: Integers
    parents: Integers
    row_parents: Integers
    upper: Blocks
    bundle: Bundle


@summing_kernel
def likely_shares(
    edges: Integers, totals: Integers, odds: Floats, padding: Floats, is_open: Mask, rows: Integers
) -> Floats:
    """The node's share in each group, by EM on the groups' distributions over rows.

    `odds` is exp(-the upper levels' cost of one more edge) for each cell, and `padding` its column sums.
    """
    starts = np.flatnonzero(np.diff(rows)) + 1
    rates = np.empty((len(starts) + 1, len(totals)), np.float32)
    tokens = np.empty(len(rates), np.float32)
    for run in range(len(rates)):
        start = starts[run - 1] if run else 0
        tokens[run] = (starts[run] if run < len(starts) else len(rows)) - start
        for group in range(len(totals)):
            rates[run, group] = np.float32(edges[rows[start], group] + 1) * odds[rows[start], group]
    shares = is_open * (totals + 1.0)
    weights, pull = np.empty(len(totals), np.float32), np.empty(len(totals), np.float32)
    for _ in range(_EM_STEPS):
        for group in range(len(totals)):  # the floor keeps float32 clear of subnormals, which are slow
            weights[group] = max(shares[group] / (totals[group] + padding[group]), 1e-20 * is_open[group])
            pull[group] = 0
        for run in range(len(rates)):
            total = np.float32(1e-30)
            for group in range(len(totals)):
                total += weights[group] * rates[run, group]
            scale = tokens[run] / total
            for group in range(len(totals)):
                pull[group] += rates[run, group] * scale
        for group in range(len(totals)):
            shares[group] = weights[group] * pull[group] / len(rows)
    return shares


@kernel
def label_tokens(
    edges: Integers,
    totals: Integers,
    odds: Floats,
    rows: Integers,
    cells: Integers,
    mixture: Integers,
    shares: Floats,
) -> Integers:
    """Likely labels among the groups of `mixture`: each token in turn goes where it gains most."""
    groups, width = np.empty(len(rows), np.int64), len(mixture)
    degrees, weights, in_row, in_cell = np.empty((4, width))
    for place in range(width):
        degrees[place] = shares[mixture[place]] * len(rows)
    for _ in range(_LABELLING_PASSES if width > 1 else 1):
        for place in range(width):
            weights[place] = degrees[place] / (totals[mixture[place]] + degrees[place] + 1)
            degrees[place] = 0
        for token, row in enumerate(rows):
            best, most = 0, -1.0
            for place, group in enumerate(mixture):
                if token == 0 or row != rows[token - 1]:
                    in_row[place] = 0
                if token == 0 or cells[token] != cells[token - 1]:
                    in_cell[place] = 0
                gain = (edges[row, group] + in_row[place] + 1) / (in_cell[place] + 1)
                gain *= weights[place] * odds[row, group]
                if gain > most:
                    best, most = place, gain
            groups[token] = mixture[best]
            in_row[best] += 1
            in_cell[best] += 1
            degrees[best] += 1
    return groups


@kernel
def count_tokens(
    logs: Floats, counts: Counts, rows: Integers, cells: Integers, groups: Integers, sign: int
) -> float:
    """Add the tokens (sign 1) or remove them (sign -1). Gives the nats that they take, but for the priors."""
    cost = 0.0
    for group in np.unique(groups):
        tokens, repeats = np.flatnonzero(groups == group), 0
        for index, token in enumerate(tokens):
            repeats = repeats + 1 if index and cells[token] == cells[tokens[index - 1]] else 1
            cost += math.log(repeats / (counts.edges[rows[token], group] + (sign > 0)))
            counts.edges[rows[token], group] += sign
        before, after = counts.totals[group], counts.totals[group] + sign * len(tokens)
        cost += abs(log_factorial(logs, after) - log_factorial(logs, before)) - log_factorial(
            logs, len(tokens)
        )
        counts.totals[group] = after
        load_edges(counts.bundle, counts.upper, counts.row_parents[rows[tokens]], 0)
        cost += _shift_above(logs, counts, group, sign)
    return cost


@kernel
def labelling_cost(logs: Floats, counts: Counts, rows: Integers, cells: Integers, groups: Integers) -> float:
    """What `count_tokens` would give for adding the tokens."""
    for sign in (1, -1):
        cost = count_tokens(logs, counts, rows, cells, groups, sign)
    return cost


@kernel
def count_group(logs: Floats, counts: Counts, group: int, sign: int) -> float:
    """Add a group without edges to the upper levels, or remove it. Gives the nats that it takes there."""
    load_edges(counts.bundle, counts.upper, counts.row_parents[:0], 1)
    items, parents = counts.upper.occupied[:2]
    cost = _shift_above(logs, counts, group, sign)
    items, parents = min(items, counts.upper.occupied[0]), min(parents, counts.upper.occupied[1])
    return cost + log_labellings(logs, items + 1, parents) - log_labellings(logs, items, parents)


@kernel
def _shift_above(logs: Floats, counts: Counts, group: int, sign: int) -> float:
    parent = int(counts.parents[group])
    if sign < 0:
        shift(counts.upper, counts.bundle, parent, sign)
    cost = joining_cost(logs, counts.upper, counts.bundle, parent)
    if sign > 0:
        shift(counts.upper, counts.bundle, parent, sign)
    return cost
