"""EM whose cost follows the topics in use (the sparse EM of Neal and Hinton, 1998).

Once a model has settled, a word in a document belongs to two or three topics, however many there are. A round
of iterations works on those (count, topic) pairs alone. The next chooses its pairs afresh among all the
topics, each with a small seed in every document and word, so that one which was dropped can come back.
"""

from typing import NamedTuple, Self

import numpy as np

from ..runtime.arrays import Floats, Integers, Sparse
from ..runtime.kernels import kernel
from ..runtime.parallel import run_slices
from ..runtime.simd import (
    VECTOR_SIZE,
    aligned_zeros,
    lanes_at_most,
    load,
    lowest_bit,
    prefetch,
    splat,
    store,
    total,
)
from ..runtime.tables import in_blocks
from .em import FLOOR, MOST_NARROW, Factors, row_slices

LEAST_SHARE = 3e-3  # of a count, for a topic to be paired with it
SEED = 2  # times that share of the mean count
PERIOD = 5  # iterations. Rounds start between periods, and their seeds briefly lower the likelihood
ROUND = 8 * PERIOD
_MOST_PAIRS = 6  # for each count, on average; with more, the model has not settled
_TOPICS_PER_PAIR = 80  # of a whole row, which cost about as much as choosing and updating one pair
_PROBED_DOCUMENTS = 100
_LEAST_PARTS, _COUNTS_PER_TWO_PARTS = 8, 1_000_000


class Fit:
    """Iterates `factors` without priors. Inside the `with` block their tables mean nothing."""

    def __init__(self, factors: Factors) -> None:
        self._factors, self._wait = factors, 0
        self._pairs: LivePairs | None = None

    def __enter__(self) -> Self:
        self._factors.read_rounded(True)
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._factors.read_rounded(False)
        if not error:
            self._end_round()

    def iterate(self, *, scored: bool = False) -> float:
        """Update the documents, then the words. If `scored`, returns the log-likelihood before, else 0."""
        factors = self._factors
        if not self._wait and factors.num_topics > MOST_NARROW:
            self._end_round()
            self._pairs = LivePairs(factors) if _has_settled(factors) else None
            self._wait = ROUND if self._pairs else PERIOD
        self._wait -= 1
        updated = self._pairs or factors
        score = updated.update_documents(scored=scored)
        updated.update_words()
        return score

    def _end_round(self) -> None:
        if self._pairs:
            self._pairs.write_back()
        self._pairs = None


class _Part(NamedTuple):
    """A range of documents. Each pair names one of the `counts`, the `shares` and the words' cells.

    A count with one pair goes wholly to it in every iteration. Those come last, and `count_of` omits them.
    """

    rows: slice
    counts: Floats
    count_of: Integers
    document_of: Integers
    word_of: Integers
    cells: Integers  # where the `shares` stand in these rows of the document table
    shares: Floats

    def lone(self) -> tuple[Floats, Integers, Integers]:
        """The counts with one pair, and their places among the shares and the words' cells."""
        first = len(self.count_of)
        counts = self.counts[len(self.counts) - len(self.word_of) + first :]
        return counts, self.document_of[first:], self.word_of[first:]


class LivePairs:
    """One round. It takes over the tables of `factors` until `write_back`."""

    def __init__(self, factors: Factors) -> None:
        self._factors, counts, chooser = factors, factors.corpus.counts, _Chooser(factors)

        def choose(bounds: tuple[int, int]) -> _Part:
            rows = slice(*bounds)
            count_of, *links = chooser.pairs(np.arange(*bounds))
            own, sizes = (
                counts.data[counts.indptr[rows.start] : counts.indptr[rows.stop]],
                np.bincount(count_of),
            )
            is_lone = sizes == 1
            order, own = np.argsort(is_lone[count_of], kind="stable"), own[np.argsort(is_lone, kind="stable")]
            count_of = np.repeat(np.arange((~is_lone).sum(), dtype=np.uint32), sizes[~is_lone])
            document_of, word_of = (each[order] for each in links)
            cells, shares = _number(factors.document_table[rows], [document_of])
            return _Part(rows, own, count_of, document_of, word_of, cells, shares + chooser.seed)

        self._parts = run_slices(
            choose, row_slices(counts, _LEAST_PARTS + counts.nnz // _COUNTS_PER_TWO_PARTS * 2)
        )
        self._cells, self._words = _number(factors.word_table, [part.word_of for part in self._parts])
        self._topics = (self._cells % factors.word_table.shape[1]).astype(np.uint32)
        self._set_words(self._words + chooser.seed)
        # What the lone counts give, from which every update starts.
        lone, document_of, word_of = zip(*(part.lone() for part in self._parts), strict=True)
        self._sure_shares = list(map(_summed, document_of, lone, (part.cells for part in self._parts)))
        self._sure_words = _summed(np.concatenate(word_of), np.concatenate(lone), self._cells)

    def update_documents(self, *, scored: bool = False) -> float:
        """As `Factors.update_documents`."""

        def update(number: int) -> float:
            part = self._parts[number]
            links = part.counts, part.count_of, part.document_of, part.word_of
            chances, shares = _share_out(*links, part.shares, self._rates)
            score = self._score(part, chances) if scored else 0.0
            np.add(shares, self._sure_shares[number], out=part.shares)
            return score

        return sum(run_slices(update, range(len(self._parts))))

    def update_words(self) -> None:
        """As `Factors.update_words`."""

        def shares(part: _Part) -> Floats:
            return _share_out(
                part.counts, part.count_of, part.word_of, part.document_of, self._rates, part.shares
            )[1]

        counts = self._sure_words.copy()
        for each in run_slices(shares, self._parts):
            counts += each
        self._set_words(counts)

    def write_back(self) -> None:
        factors = self._factors
        in_blocks(lambda rows: factors.word_counts[rows].fill(FLOOR), factors.word_counts.shape)
        in_blocks(lambda rows: factors.document_counts[rows].fill(FLOOR), factors.document_counts.shape)
        factors.word_table.ravel()[self._cells] = self._words
        for part in self._parts:
            factors.document_table[part.rows].ravel()[part.cells] = part.shares

    def _set_words(self, counts: Floats) -> None:
        factors = self._factors
        factors.masses = np.full(factors.num_topics, FLOOR * len(factors.word_table))
        self._words, self._rates = counts, _normalised(counts, self._topics, factors.masses)

    def _score(self, part: _Part, chances: Floats) -> float:
        lengths, (_, document_of, word_of) = self._factors.corpus.lengths[part.rows], part.lone()
        chances = np.append(chances, part.shares[document_of] * self._rates[word_of])
        sums = np.bincount(part.cells // self._factors.word_table.shape[1], part.shares, len(lengths))
        return float((part.counts * np.log(chances)).sum(dtype=np.float64) - lengths @ np.log(sums + FLOOR))


class _Chooser:
    """Finds the pairs of any documents."""

    def __init__(self, factors: Factors) -> None:
        self._counts: Sparse = factors.corpus.counts
        self._tables = factors.document_table, factors.word_table
        self._least = min(LEAST_SHARE, 0.9 / factors.num_topics)  # so that every count gets a topic
        self.seed = np.float32(SEED * self._least * factors.corpus.lengths.sum() / max(self._counts.nnz, 1))
        self._scale = aligned_zeros(factors.word_table.shape[1])
        self._scale[: factors.num_topics] = 1 / (factors.masses + self.seed * len(factors.word_table))

    def pairs(self, rows: Integers) -> Integers:
        """Three rows: each pair's place among the counts of `rows`, their cells and the words' cells."""
        found = np.empty((3, _MOST_PAIRS * self.num_counts(rows)), np.uint32)
        if (number := self.fill(rows, found)) > found.shape[1]:
            self.fill(rows, found := np.empty((3, number), np.uint32))
        return found[:, :number].copy()

    def num_counts(self, rows: Integers) -> int:
        return int((self._counts.indptr[rows + 1] - self._counts.indptr[rows]).sum())

    def fill(self, rows: Integers, found: Integers) -> int:
        """The number of pairs, of which `found` takes as many as fit."""
        arrays = self._counts.indptr, self._counts.indices, *self._tables, self._scale
        return _choose(rows, *arrays, self.seed, self._least, aligned_zeros(2, len(self._scale)), found)


def _has_settled(factors: Factors) -> bool:
    size, chooser = factors.corpus.num_documents, _Chooser(factors)
    rows = np.arange(0, size, 1 + size // _PROBED_DOCUMENTS)
    most = min(_MOST_PAIRS, factors.num_topics / _TOPICS_PER_PAIR)
    return chooser.fill(rows, np.empty((3, 0), np.uint32)) < most * chooser.num_counts(rows)


def _summed(places: Integers, counts: Floats, cells: Integers) -> Floats:
    return (np.bincount(places, counts, len(cells)) + FLOOR).astype(np.float32)


def _number(table: Floats, cell_lists: list[Integers]) -> tuple[Integers, Floats]:
    """The cells that the lists name, and their values. The lists then hold places among those cells.

    The table's memory serves for the look-up, since another of its size may not fit.
    """
    is_used = np.zeros(table.size, bool)
    run_slices(lambda listed: is_used.__setitem__(listed, True), cell_lists)
    cells = np.flatnonzero(is_used)
    values, places = table.ravel()[cells], table.ravel().view(np.uint32)
    places[cells] = np.arange(len(cells))
    run_slices(lambda listed: np.copyto(listed, places[listed]), cell_lists)
    return cells, values


@kernel
def _choose(
    rows: Integers,
    bounds: Integers,
    columns: Integers,
    documents: Floats,
    words: Floats,
    scale: Floats,
    seed: np.float32,
    least: float,
    scratch: Floats,
    found: Integers,
) -> int:
    width, seeds, number, count = len(scale), splat(seed), 0, 0
    for place in range(len(rows)):
        row = rows[place]
        for t in range(0, width, VECTOR_SIZE):
            store(scratch, t, (load(documents, row * width + t) + seeds) * load(scale, t))
        for i in range(bounds[row], bounds[row + 1]):
            start, chance = columns[i] * width, splat(0.0)
            coming = columns[min(i + 1, len(columns) - 1)] * width
            for t in range(0, width, VECTOR_SIZE):
                prefetch(words, coming + t)
                part = load(scratch, t) * (load(words, start + t) + seeds)
                store(scratch, width + t, part)
                chance = chance + part
            bound = splat(least * total(chance))
            for t in range(0, width, VECTOR_SIZE):
                lanes = lanes_at_most(bound, load(scratch, width + t))
                while lanes:
                    topic = t + lowest_bit(lanes)
                    if number < found.shape[1]:
                        found[0, number] = count
                        found[1, number] = place * width + topic
                        found[2, number] = start + topic
                    number, lanes = number + 1, lanes & (lanes - 1)
            count += 1
    return number


@kernel
def _share_out(
    counts: Floats, count_of: Integers, own_of: Integers, other_of: Integers, own: Floats, other: Floats
) -> tuple[Floats, Floats]:
    """Each count's sum of own x other over its pairs, and what each of `own` gets of the counts."""
    chances = np.zeros(count_of[-1] + 1 if len(count_of) else 0, np.float32)
    shares, products, ratios = np.zeros_like(own), np.empty(len(count_of), np.float32), np.empty_like(chances)
    for pair in range(len(count_of)):
        products[pair] = own[own_of[pair]] * other[other_of[pair]]
        chances[count_of[pair]] += products[pair]
    for count in range(len(chances)):
        ratios[count] = counts[count] / chances[count]
    for pair in range(len(count_of)):
        shares[own_of[pair]] += products[pair] * ratios[count_of[pair]]
    return chances, shares


@kernel
def _normalised(counts: Floats, topics: Integers, masses: Floats) -> Floats:
    """Add the counts to their topics' `masses`, and return them as shares of those."""
    for cell in range(len(counts)):
        masses[topics[cell]] += counts[cell]
    rates = np.empty_like(counts)
    for cell in range(len(counts)):
        rates[cell] = counts[cell] / np.float32(masses[topics[cell]])
    return rates
