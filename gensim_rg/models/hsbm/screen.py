"""Estimated joining costs for all groups of a level at once, to pick the few worth an exact count.

The cost of bringing a few edges to each cell is tabled, so a bundle's costs are mostly a sum
of contiguous rows, which vectorises. Only the upper levels' terms are approximated, as linear in the edges.
"""

import math
from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import inner_kernel
from .blocks import Blocks, Bundle, degree_cost
from .combinatorics import log_factorial, log_multisets

_TABLED, _TABLED_IF_LARGE = 4, 2  # edges
_LARGE = 4_000_000  # cells; so many groups are small, and a node brings few edges to each


class Screen(NamedTuple):
    """Tables over the groups of the lowest level."""

    cell_costs: Floats  # [k, row, group] for k edges; [0] is the upper levels' cost of one
    upper_costs: Floats  # of one edge, in each cell of the upper levels and all above it, as the sweep began
    group_costs: Floats  # of the group's growth by `amounts`; infinite for an empty group
    amounts: Integers
    present_costs: Floats  # each finest group's degree terms as it stands


def make_screen(logs: Floats, blocks: Blocks) -> Screen:
    """The tables for one sweep."""
    num_rows, num_groups = blocks.row_starts[1], len(blocks.totals)
    tabled = _TABLED_IF_LARGE if num_rows * num_groups > _LARGE else _TABLED
    screen = Screen(
        np.empty((tabled + 1, num_rows, num_groups), np.float32),
        np.zeros((len(blocks.edges) - num_rows, len(blocks.sizes) - num_groups), np.float32),
        np.empty(num_groups, np.float32),
        np.zeros(2, np.int64),
        np.empty(num_groups),
    )
    _fill(logs, screen, blocks)
    return screen


@inner_kernel
def _fill(logs: Floats, screen: Screen, blocks: Blocks) -> None:
    num_rows, num_groups = screen.cell_costs.shape[1:]
    for row in range(len(blocks.edges) - 1, num_rows - 1, -1):
        for group in range(num_groups, len(blocks.sizes)):
            edges, slots = blocks.edges[row, group], blocks.sizes[group] * blocks.row_sizes[row]
            cost = math.log((slots + edges) / (edges + 1)) + _upper_cost(screen, blocks, row, group)
            screen.upper_costs[row - num_rows, group - num_groups] = cost
    for group in range(num_groups):
        screen.present_costs[group] = degree_cost(logs, blocks.totals[group], blocks.sizes[group])
    for row in range(num_rows):
        for group in range(num_groups):
            _update_cell(logs, screen, blocks, row, group)


@inner_kernel
def _upper_cost(screen: Screen, blocks: Blocks, row: int, group: int) -> float:
    if blocks.row_parents[row] < 0 or blocks.parents[group] < 0:
        return 0.0
    num_rows, num_groups = screen.cell_costs.shape[1:]
    return float(screen.upper_costs[blocks.row_parents[row] - num_rows, blocks.parents[group] - num_groups])


@inner_kernel
def _update_cell(logs: Floats, screen: Screen, blocks: Blocks, row: int, group: int) -> None:
    screen.cell_costs[0, row, group] = _upper_cost(screen, blocks, row, group)
    for added in range(1, len(screen.cell_costs)):
        screen.cell_costs[added, row, group] = _cell_cost(logs, screen, blocks, row, group, added)


@inner_kernel
def _cell_cost(logs: Floats, screen: Screen, blocks: Blocks, row: int, group: int, added: int) -> float:
    edges = blocks.edges[row, group]
    cost = added * float(screen.cell_costs[0, row, group])
    if not blocks.finest:
        slots = (blocks.sizes[group] + 1) * blocks.row_sizes[row] + edges - 1
        cost += log_factorial(logs, slots + added) - log_factorial(logs, slots)
    return cost + log_factorial(logs, edges) - log_factorial(logs, edges + added)


@inner_kernel
def _update_group(logs: Floats, screen: Screen, blocks: Blocks, group: int) -> None:
    total, size = blocks.totals[group], blocks.sizes[group]
    if size == 0:
        cost = math.inf
    elif blocks.finest:
        cost = degree_cost(logs, total + screen.amounts[1], size + screen.amounts[0])
        cost -= screen.present_costs[group]
    else:
        cost = -math.log(size + 1)
        for row in range(blocks.row_starts[1]):
            edges, row_size = blocks.edges[row, group], blocks.row_sizes[row]
            cost += log_multisets(logs, (size + 1) * row_size, edges) - log_multisets(
                logs, size * row_size, edges
            )
    screen.group_costs[group] = cost


@inner_kernel
def update(logs: Floats, screen: Screen, blocks: Blocks, bundle: Bundle, group: int) -> None:
    """Bring a group's entries up to date after the bundle has left or joined it."""
    screen.present_costs[group] = degree_cost(logs, blocks.totals[group], blocks.sizes[group])
    _update_group(logs, screen, blocks, group)
    for index in range(bundle.starts[1] if blocks.finest else blocks.row_starts[1]):
        _update_cell(logs, screen, blocks, bundle.rows[index] if blocks.finest else index, group)


@inner_kernel
def add_estimates(logs: Floats, screen: Screen, blocks: Blocks, bundle: Bundle, costs: Floats) -> None:
    """Add each group's estimated joining cost to `costs`.

    Finest bundles of one degree should come in a run. Above the finest level a bundle must be one item.
    """
    num_groups, degree = len(costs), bundle.amounts[1] if blocks.finest else 0
    if screen.amounts[0] != bundle.amounts[0] or screen.amounts[1] != degree:
        screen.amounts[0], screen.amounts[1] = bundle.amounts[0], degree
        for group in range(num_groups):
            _update_group(logs, screen, blocks, group)
    for group in range(num_groups):
        costs[group] += screen.group_costs[group]
    for index in range(bundle.starts[1]):
        row = bundle.rows[index]
        weight = bundle.weights[row]
        if weight < len(screen.cell_costs):
            tabled = screen.cell_costs[weight, row]
            for group in range(num_groups):
                costs[group] += tabled[group]
        elif blocks.finest:
            edges, linear = blocks.edges[row], screen.cell_costs[0, row]
            for group in range(num_groups):
                gain = log_factorial(logs, edges[group] + weight) - log_factorial(logs, edges[group])
                costs[group] += np.float32(weight) * linear[group] - np.float32(gain)
        else:
            for group in range(num_groups):
                costs[group] += _cell_cost(logs, screen, blocks, row, group, weight)
