"""Finding exact and near copies in about linear time."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..runtime.arrays import Floats, Integers, Mask, Sparse
from ..runtime.parallel import run_slices
from .sequences import Sequences

Hashes = NDArray[np.uint64]

_LEAST_OVERLAP = 0.8
_LEAST_SHARED_WORDS = 5  # shorter documents share most of their words without being copies
_BANDS, _HASHES_PER_BAND = 8, 3  # a pair with the least overlap shares a band with probability 0.997
_LARGEST_HASHED = 2.0**39  # more would overflow
_ENTRIES_PER_COMPARISON, _ENTRIES_IN_CACHE = 2_000_000, 60_000


def scrambled(numbers: Integers, seed: int = 0) -> Hashes:
    """A seeded one-to-one hash: the SplitMix64 finalizer."""
    mixed = numbers.astype(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(mixed ^ (mixed >> np.uint64(31)))


def word_hashes(words: Sequence[str]) -> Hashes:
    """The same in every process, unlike `hash`."""
    digests = (blake2b(word.encode(errors="surrogatepass"), digest_size=8).digest() for word in words)
    return np.frombuffer(b"".join(digests), "<u8")


def content_hashes(documents: Sequences, of_words: Hashes) -> Hashes:
    """Equal for rows with the same counts, whether they come as tokens or as bags; 0 for empty rows."""
    terms = of_words.take(documents.ids)
    if documents.values is not None:
        terms *= _multipliers(documents.values)
    sums = np.zeros(len(terms) + 1, np.uint64)
    np.cumsum(terms, out=sums[1:])
    return np.diff(sums[documents.bounds])


def _multipliers(values: Floats) -> Hashes:
    """A whole count stands for itself, so that it hashes as that many tokens do."""
    values = np.minimum(values, _LARGEST_HASHED)
    if (values == np.floor(values)).all():
        return values.astype(np.int64).view(np.uint64)
    whole, fraction = np.divmod(np.ceil(values * 2.0**24).astype(np.uint64), np.uint64(2**24))
    return np.asarray(whole + fraction * np.uint64(0x9E3779B97F4A7C15))  # odd, so all 64 bits are kept


def near_copies(counts: Sparse, all_words: Sparse) -> Mask:
    """Mark all but one row of each group of near copies: the first of the shortest, as copies add words.

    Two rows are near copies if they share 80% of their (word, count) pairs, and at least five, both in their
    content words, `counts`, and in `all_words`. So neither one template nor one paraphrased thought makes a
    copy. Counts matter because long documents on one subject share most words. MinHash proposes the pairs.
    """
    sizes = np.diff(counts.indptr)
    long_enough = np.flatnonzero(sizes >= _LEAST_SHARED_WORDS)
    if len(long_enough) < 2:
        return np.zeros(len(sizes), bool)
    pairs = long_enough[_proposed_pairs(_signatures(counts[long_enough]))]
    pairs = np.vstack([pairs, _with_originals(counts, pairs)])
    steps = 1 + sizes[pairs].sum() // _ENTRIES_PER_COMPARISON
    for words in (counts, all_words):
        pairs = np.concatenate([part[_are_near(words, part)] for part in np.array_split(pairs, steps)])
    return np.asarray(_least_in_group(connected_groups(pairs, len(sizes)), sizes) != np.arange(len(sizes)))


def connected_groups(pairs: Integers, size: int) -> Integers:
    """The group of each of `size` rows, numbered from 0, when the rows of each pair are joined."""
    links = coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), (size, size))
    return np.asarray(connected_components(links, directed=False)[1])


def _least_in_group(groups: Integers, values: Floats | Integers) -> Integers:
    """For each row, the first of its group that has the least value."""
    order = np.argsort(values, kind="stable")
    _, firsts, places = np.unique(groups[order], return_index=True, return_inverse=True)
    return np.asarray(order[firsts][places][order.argsort()])


def _with_originals(counts: Sparse, pairs: Integers) -> Integers:
    """Each row of a family of proposed pairs, with the row that is most like the family's majority.

    Edited copies lie nearer to their original than to each other, and a bucket seldom pairs them with it.
    """
    families = connected_groups(pairs, counts.shape[0])
    sizes = np.bincount(families)
    rows = np.flatnonzero(sizes[families] > 2)
    families, members = families[rows], counts[rows]
    row_of = np.repeat(np.arange(len(rows)), np.diff(members.indptr))
    items = _item_hashes(members, slice(None)) ^ scrambled(families)[row_of]
    _, places, holders = np.unique(items, return_inverse=True, return_counts=True)
    dissent = np.bincount(row_of, sizes[families][row_of] - 2 * holders[places], len(rows))
    return np.column_stack([rows, rows[_least_in_group(families, dissent)]])


def _item_hashes(counts: Sparse, cells: slice) -> Hashes:
    """Of these (word, count) pairs."""
    return scrambled(counts.indices[cells].astype(np.int64) << 32 | counts.data[cells].view(np.uint32))


def _signatures(counts: Sparse) -> Integers:
    """(hashes, rows): each row's least (word, count) pair under each of several orders."""
    multipliers = scrambled(np.arange(_BANDS * _HASHES_PER_BAND)).astype(np.uint32) | np.uint32(1)
    step = 1 + _ENTRIES_IN_CACHE * counts.shape[0] // counts.nnz

    def sign(first: int) -> Integers:
        bounds = counts.indptr[first : first + step + 1]
        items = _item_hashes(counts, slice(bounds[0], bounds[-1])).astype(np.uint32)
        starts = bounds[:-1] - bounds[0]
        return np.array([np.minimum.reduceat(items * each, starts) for each in multipliers])

    return np.hstack(run_slices(sign, range(0, counts.shape[0], step)))


def _proposed_pairs(signatures: Integers) -> Integers:
    """Within a bucket, each row with the one before it and with the first, so a large one stays linear."""
    size = signatures.shape[1]
    bands = signatures.reshape(_BANDS, _HASHES_PER_BAND, size)
    keys = np.zeros((_BANDS, size), np.uint64)
    for hashes in bands.transpose(1, 0, 2):
        keys = scrambled(keys ^ hashes.astype(np.uint64))

    def neighbours(band: int) -> Integers:
        order = np.lexsort((keys[band - 1], keys[band]))
        is_first = np.append(True, np.diff(keys[band, order]) != 0)
        later = np.flatnonzero(~is_first)
        first = np.maximum.accumulate(np.arange(size) * is_first)[later]
        return np.concatenate([order[later] * size + order[other] for other in (later - 1, first)])

    found = run_slices(neighbours, range(_BANDS))
    left, right = np.divmod(np.unique(np.concatenate(found)), size)
    agreement = sum((hashes[left] == hashes[right]).astype(np.int8) for hashes in signatures)
    return np.asarray(np.column_stack([left, right])[agreement >= len(signatures) // 2])


def _are_near(counts: Sparse, pairs: Integers) -> Mask:
    left, right = counts[pairs[:, 0]], counts[pairs[:, 1]]
    shared = np.diff((left + right).indptr) - np.diff((left != right).indptr)
    either = np.diff(left.indptr) + np.diff(right.indptr) - shared
    return np.asarray((shared >= _LEAST_OVERLAP * either) & (shared >= _LEAST_SHARED_WORDS))
