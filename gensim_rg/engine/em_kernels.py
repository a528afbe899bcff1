"""EM's steps on `padded` tables that hold every topic."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Integers
from ..runtime.kernels import inner_kernel, kernel
from ..runtime.simd import (
    VECTOR_SIZE,
    aligned_zeros,
    lanes_at_most,
    load,
    local_integers,
    local_vectors,
    lowest_bit,
    multiply_add,
    pack,
    prefetch,
    splat,
    store,
    total,
    unpack,
    vectors_in,
)

_AHEAD = 256  # vectors of the coming counts, which are asked of the memory before they are needed
_GROUP = 4  # counts of a wide row, which hide each other's waits
# A document gives up a topic that holds less than both these multiples, of its mean count and an even share.
_LEAST_OF_COUNT, _LEAST_OF_EVEN = 0.1, 2.0
_LEAST_KEPT = 0.9  # of the document, or it keeps all its topics
FEWEST_STEPS_LEFT = 4  # or copying a document's topics costs more than it saves
_NARROWING = 6  # likewise, unless it divides their number by this


class Update(NamedTuple):
    """Some rows of a CSR array of counts x_ij, and the tables that explain them."""

    bounds: Integers
    columns: Integers
    counts: Floats
    own: Floats
    other: Floats
    scale: Floats
    prior: Floats
    scratch: Floats  # three rows, of which the last gains the sum of the new rows
    chances: Floats  # unless empty, takes each count's sum_t own_it scale_t other_jt
    steps: int


@kernel
def update_rows(job: Update, vectors: tuple[int, ...]) -> None:
    """Share each count among the topics in proportion to own_it scale_t other_jt.

    Row i of `own` becomes its shares plus `prior`. It takes all its steps at once, while its words are in the
    cache. Given an item for each of a row's `vectors`, the kernel is compiled for that width alone and keeps
    the row in registers, which halves the time. Given none it serves any width, with the same result.
    """
    bounds, columns, counts, own, other, scale, prior, scratch, chances, steps = job
    is_narrow = len(vectors) > 0
    size = len(vectors) if is_narrow else own.shape[1] // VECTOR_SIZE
    width, group = size * VECTOR_SIZE, 1 if is_narrow else _GROUP
    weights = local_vectors() if is_narrow else vectors_in(scratch, 0)
    gathered = local_vectors() if is_narrow else vectors_in(scratch, width)
    sums, starts, dots = vectors_in(scratch, 2 * width), local_integers(), local_vectors()
    coming, ahead = local_integers(), _AHEAD // max(size, 4) if is_narrow else _GROUP
    for row in range(len(own)):
        shares, stop = vectors_in(own, row * width), bounds[row + 1]
        for _ in range(steps):
            for t in range(size):
                weights[t], gathered[t] = shares[t] * load(scale, t * VECTOR_SIZE), splat(0.0)
            for first in range(bounds[row], stop, group):
                for k in range(group):
                    starts[k], dots[k] = columns[np.uintp(min(first + k, stop - 1))] * width, splat(-0.0)
                    coming[k] = columns[np.uintp(min(first + k + ahead, len(columns) - 1))] * width
                for t in range(size):
                    for k in range(group):
                        prefetch(other, coming[k] + t * VECTOR_SIZE)
                        dots[k] = multiply_add(weights[t], load(other, starts[k] + t * VECTOR_SIZE), dots[k])
                for k in range(group):  # those past the end weigh nothing
                    i, chance = np.uintp(min(first + k, stop - 1)), total(dots[k])
                    dots[k] = splat(counts[i] * np.float32(k == 0 or first + k < stop) / chance)
                    if len(chances):
                        chances[i] = chance
                for t in range(size):
                    share = gathered[t]
                    for k in range(group):
                        share = multiply_add(dots[k], load(other, starts[k] + t * VECTOR_SIZE), share)
                    gathered[t] = share
            for t in range(size):
                shares[t] = multiply_add(weights[t], gathered[t], load(prior, t * VECTOR_SIZE))
        for t in range(size):
            sums[t] = sums[t] + shares[t]


@kernel
def update_packed(job: Update, vectors: tuple[int, ...], packed: Floats) -> None:
    """One step of `update_rows` on narrow rows, where `other` is packed. `packed` gets the new rows too."""
    bounds, columns, counts, own, other, scale, prior, scratch, chances, _ = job
    size, half = len(vectors), (len(vectors) + 1) // 2
    weights, gathered, values = local_vectors(), local_vectors(), local_vectors()
    sums, last = vectors_in(scratch, 2 * size * VECTOR_SIZE), np.uintp(len(columns) - 1)
    ahead = np.uintp(_AHEAD // max(half, 4))
    for row in range(len(own)):
        shares = vectors_in(own, row * size * VECTOR_SIZE)
        for t in range(size):
            weights[t], gathered[t] = shares[t] * load(scale, t * VECTOR_SIZE), splat(0.0)
        for i in range(np.uintp(bounds[row]), np.uintp(bounds[row + 1])):
            start, coming, dot = (
                columns[i] * half,
                columns[min(i + ahead, last)] * half,
                splat(-0.0),
            )
            for t in range(half):
                prefetch(other, (coming + t) * VECTOR_SIZE)
                values[2 * t], values[2 * t + 1] = unpack(load(other, (start + t) * VECTOR_SIZE))
            for t in range(size):
                dot = multiply_add(weights[t], values[t], dot)
            chance = total(dot)
            if len(chances):
                chances[i] = chance
            for t in range(size):
                gathered[t] = multiply_add(splat(counts[i] / chance), values[t], gathered[t])
        for t in range(size):
            shares[t] = multiply_add(weights[t], gathered[t], load(prior, t * VECTOR_SIZE))
            sums[t] = sums[t] + shares[t]
        for t in range(half):
            store(
                packed, (row * half + t) * VECTOR_SIZE, pack(shares[2 * t], shares[min(2 * t + 1, size - 1)])
            )


@kernel
def fold_rows(job: Update, room: Floats) -> None:
    """As `update_rows`, but a row that has come down to a few topics takes its last steps on those alone.

    The others are left with their prior. `room` comes from `room_to_fold`.
    """
    bounds, columns, counts, own, other, scale, prior, scratch, chances, steps = job
    live, places = np.empty(room.shape[1], np.int64), np.empty(len(room), columns.dtype)
    ends = np.empty(2, bounds.dtype)
    for i in range(len(places)):
        places[i] = i
    for row in range(len(own)):
        first, stop, shares = bounds[row], bounds[row + 1], own[row]
        one_step = Update(bounds[row : row + 2], columns, counts, own[row : row + 1], *job[4:-1], 1)
        num_live, left = 0, steps
        while left and not num_live:
            update_rows(one_step, ())
            left -= 1
            num_live = _find_live(counts[first:stop], shares, prior, live) if left >= FEWEST_STEPS_LEFT else 0
        if not left:
            continue
        width, size = -(-num_live // VECTOR_SIZE) * VECTOR_SIZE, stop - first
        few = room.ravel()[: (3 + size) * width].reshape(3 + size, width)
        _copy_live(shares, live[:num_live], few[0])
        _copy_live(scale, live[:num_live], few[1])
        _copy_live(prior, live[:num_live], few[2])
        for i in range(size):
            _copy_live(other[columns[first + i]], live[:num_live], few[3 + i])
        ends[0], ends[1] = 0, size
        tables = few[:1], few[3:], few[1], few[2], scratch
        update_rows(Update(ends, places, counts[first:stop], *tables, chances, left), ())
        for t in range(len(shares)):
            shares[t] = prior[t]
        for k in range(num_live):
            shares[live[k]] = few[0, k]


def room_to_fold(job: Update) -> Floats:
    """Enough for the few topics of the longest row."""
    width = job.own.shape[1] // (_NARROWING * VECTOR_SIZE) * VECTOR_SIZE
    return aligned_zeros(3 + int(np.diff(job.bounds).max(initial=0)), width)


@inner_kernel
def _find_live(counts: Floats, shares: Floats, prior: Floats, live: Integers) -> int:
    """List the topics that a row keeps and return their number, or 0 if they are too many for `live`."""
    length, kept, num_live = 0.0, 0.0, 0
    for i in range(len(counts)):
        length += counts[i]
    least = splat(length * min(_LEAST_OF_COUNT / max(len(counts), 1), _LEAST_OF_EVEN / len(shares)))
    for start in range(0, len(shares), VECTOR_SIZE):
        lanes = lanes_at_most(load(prior, start) + least, load(shares, start))
        while lanes:
            if num_live == len(live):
                return 0
            t = live[num_live] = start + lowest_bit(lanes)
            kept += shares[t] - prior[t]
            num_live, lanes = num_live + 1, lanes & (lanes - 1)
    return num_live if kept > _LEAST_KEPT * length else 0


@inner_kernel
def _copy_live(row: Floats, live: Integers, narrow: Floats) -> None:
    store(narrow, len(narrow) - VECTOR_SIZE, splat(0.0))
    for k in range(len(live)):
        narrow[k] = row[np.uintp(live[k])]


@kernel
def add_to_topics(bounds: Integers, columns: Integers, counts: Floats, topics: Integers, own: Floats) -> None:
    """Add each count x_ij to row i of `own`, in the topic of j."""
    for row in range(len(own)):
        for i in range(bounds[row], bounds[row + 1]):
            own[row, topics[columns[i]]] += counts[i]
