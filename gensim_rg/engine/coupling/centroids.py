"""Labelling all documents by topics that were found in some of them."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from ...runtime.arrays import Floats, Integers
from ...runtime.parallel import run_slices
from .packed import WIDE_PANEL, rounded_product
from .panels import choose_largest
from .vectors import Vectors, nearest_topics, topic_sums, transposed


class Labeller:
    """A topic is the direction of the sum of its documents, which are among the `members` of `vectors`."""

    def __init__(self, vectors: Vectors, members: Integers) -> None:
        self._vectors, self._members, self._by_column = vectors, members, transposed(vectors[members])

    def nearest(self, levels: Mapping[int, Integers]) -> dict[int, Integers]:
        """From the members' labels at some sizes, each document's nearest topic at each."""
        if not sparse.issparse(self._vectors):
            sums = {size: topic_sums(self._by_column.T, labels, size) for size, labels in levels.items()}
            return {size: nearest_topics(self._vectors, each)[0] for size, each in sums.items()}
        # The topics of all sizes stand in one row, since a panel costs the same however few it holds.
        firsts = dict(zip(levels, np.cumsum([0, *levels]).tolist(), strict=False))

        def in_panel(start: int) -> dict[int, tuple[Integers, Floats]]:
            shifts = {
                size: first - start for size, first in firsts.items() if -size < first - start < WIDE_PANEL
            }
            products = self._products([levels[size] + shift for size, shift in shifts.items()])
            return {size: _largest(products, shift, size) for size, shift in shifts.items()}

        best: dict[int, tuple[Integers, Floats]] = {}
        for found in run_slices(in_panel, range(0, sum(levels), WIDE_PANEL)):
            for size, (labels, fit) in found.items():
                known, known_fit = best.get(size, (labels, fit))
                best[size] = np.where(fit > known_fit, labels, known), np.maximum(fit, known_fit)
        return {size: labels for size, (labels, _) in best.items()}

    def _products(self, places: list[Integers]) -> Floats:
        """Documents times a panel of directions. Each of `places` puts every member in or beside a column."""
        columns = np.array(places)
        levels, members = np.nonzero((columns >= 0) & (columns < WIDE_PANEL))
        own, belonging = columns[levels, members], np.zeros((len(self._members), WIDE_PANEL), np.float32)
        belonging[members, own] = 1
        products = rounded_product([self._vectors, self._by_column], belonging)
        squared = np.bincount(own, products[self._members[members], own], WIDE_PANEL)  # a sum times its terms
        products /= np.sqrt(np.maximum(squared, 1e-30)).astype(np.float32)
        return products


def _largest(products: Floats, first: int, size: int) -> tuple[Integers, Floats]:
    """Among `size` topics from column `first`, of which the panel may hold only some."""
    columns, (fit, margins) = np.empty(len(products), np.int64), np.empty((2, len(products)), np.float32)
    choose_largest(products, max(first, 0), min(first + size, WIDE_PANEL), columns, fit, margins)
    return columns - first, fit
