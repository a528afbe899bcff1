"""The distinct terms that items' joining costs are sums of: so many edges to one row, or a degree."""

from typing import NamedTuple

import numpy as np

from ...runtime.arrays import Integers
from ...runtime.kernels import kernel
from .blocks import Blocks, Graph

_SHARED_WEIGHTS = 1024  # a heavier cell has a term to itself


class Terms(NamedTuple):
    """Numbered row by row, and then by degree. Above the finest level all degrees share one term."""

    firsts: Integers  # where each row's terms begin
    weights: Integers  # the edges of each term
    of_cells: Integers  # the term of each of the graph's cells
    of_items: Integers  # the term of each item's degree


@kernel
def find_terms(graph: Graph, blocks: Blocks, degrees: Integers) -> Terms:
    num_rows, num_items = blocks.row_starts[1], len(degrees)
    while blocks.row_parents[num_rows - 1] < 0:
        num_rows -= 1
    # Each row has a place for every shared weight up to its greatest, and then one for each heavier cell.
    greatest, heavy = np.zeros(num_rows, np.int64), np.zeros(num_rows, np.int64)
    for cell in range(len(graph.rows)):
        row = np.uint32(graph.rows[cell])
        greatest[row] = max(greatest[row], graph.counts[cell])
        if graph.counts[cell] > _SHARED_WEIGHTS:
            heavy[row] += 1
    places = np.zeros(num_rows + 1, np.int64)
    for index in range(num_rows):
        places[index + 1] = places[index] + min(greatest[index], _SHARED_WEIGHTS) + heavy[index]
    numbers, of_cells = np.zeros(places[-1], np.int64), np.empty(len(graph.rows), np.uint32)
    for cell in range(len(graph.rows)):
        row, place = np.uint32(graph.rows[cell]), graph.counts[cell] - 1
        if place >= _SHARED_WEIGHTS:
            heavy[row] -= 1
            place = _SHARED_WEIGHTS + heavy[row]
        of_cells[cell] = places[row] + place
        numbers[of_cells[cell]] = graph.counts[cell]
    firsts, count = np.zeros(num_rows + 1, np.int64), 0
    weights = np.zeros(len(numbers) + num_items, np.int64)
    for index in range(num_rows):
        for place in range(places[index], places[index + 1]):
            if numbers[place]:
                numbers[place], weights[count] = count, numbers[place]
                count += 1
        firsts[index + 1] = count
    for cell in range(len(graph.rows)):
        of_cells[cell] = numbers[of_cells[cell]]
    of_items, last = np.empty(num_items, np.int64), count
    for item in range(num_items):
        of_items[item] = count + (graph.degree_rows[item] - num_rows if blocks.finest else 0)
        weights[of_items[item]], last = degrees[item], max(last, of_items[item])
    return Terms(firsts, weights[: last + 1], of_cells, of_items)
