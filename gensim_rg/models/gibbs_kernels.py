"""The compiled inner loop of collapsed and granulated Gibbs sampling."""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Integers
from ..runtime.kernels import kernel
from ..runtime.simd import (
    VECTOR_SIZE,
    count_at_most,
    load,
    local_integers,
    multiply_add,
    prefetch,
    running_sum,
    splat,
    store,
)

_LOOKAHEAD = 2  # steps between asking for a token's counters and needing them


class GibbsState(NamedTuple):
    """Tokens and their counters. Rows of counters are padded with zeros to a multiple of VECTOR_SIZE."""

    documents: Integers  # (tokens,) int32
    words: Integers  # (tokens,) int32
    topics: Integers  # (tokens,) int16
    document_counts: Floats  # (documents, padded topics) float32
    word_counts: Floats  # (words, padded topics) float32
    document_starts: Integers  # (documents + 1,) read only by granulated sampling


@kernel
def random_bits(seed: int, index: int) -> int:
    """53 bits of number `index` in the SplitMix64 stream `seed`. Having no state, it suits any thread."""
    bits = np.uint64(seed) + np.uint64(index) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(bits >> np.uint64(11)))


@kernel
def resample(
    state: GibbsState,
    starts: tuple[int, ...],
    stops: tuple[int, ...],
    totals: Integers,
    masses: Floats,
    shares: Floats,
    alpha: float,
    eta: float,
    window: int,
    seed: int,
    scratch: Floats,
) -> None:
    """Draw new topics for several runs of tokens, no two of which share a document or a word.

    Leaving the token itself out of the counters, topic t of a token in run r has the weight

        (n_dt + alpha) (n_wt + eta) shares[r, t] / (totals[r, t] + masses[r])

    The weights lie as arcs on a circle. From a random point of its own arc, the token goes about half
    way round. A rotation keeps a uniform point uniform, so the posterior is that of independent draws,
    but tokens stay put less often and the chain gains likelihood sooner. To find the arc quickly, topics
    form a table VECTOR_SIZE wide, laid on the circle column by column.

    With a `window` (one run only), each step makes an independent draw for a random token of the
    document, and copies the topic to its neighbours.

    A draw has to wait for the one before it in its run, so the runs advance in step and the processor
    overlaps them. Their number is the length of a tuple, which lets the compiler unroll those loops.
    `scratch` holds runs x (2 padded topics + VECTOR_SIZE) float32 zeros. The cost is O(tokens x topics).
    """
    documents, words, topics, document_counts, word_counts, document_starts = state
    runs, num_topics, width, final = len(starts), shares.shape[1], word_counts.shape[1], len(words) - 1
    sums_at, ends_at = runs * width, 2 * runs * width  # in scratch: last factors, sums, column ends
    tokens, chosen = local_integers(), local_integers()
    alphas, etas = splat(alpha), splat(eta)
    at = np.uintp  # unsigned indices skip numba's test for negative ones

    def rescale(run: int, topic: int) -> None:
        total = np.float32(totals[run, at(topic)]) + masses[run]
        scratch[at(run * width + topic)] = shares[run, at(topic)] / total

    def count(run: int, token: int, topic: int, change: int) -> None:
        document_counts[at(documents[at(token)]), at(topic)] += np.float32(change)
        word_counts[at(words[at(token)]), at(topic)] += np.float32(change)
        totals[run, at(topic)] += change
        rescale(run, topic)

    steps = 0
    for run in range(runs):
        steps = max(steps, stops[run] - starts[run])
        for topic in range(num_topics):
            rescale(run, topic)

    first = end = 0
    for step in range(steps):
        for run in range(runs):
            token = min(starts[run] + step, final)  # a run that has ended goes on, but writes nothing
            if runs == 1 and window:
                first, end = document_starts[documents[token]], document_starts[documents[token] + 1]
                token = first + int(random_bits(~seed, token) * 2.0**-53 * (end - first))
            tokens[run] = token
            if starts[run] + step < stops[run]:
                count(run, token, topics[at(token)], -1)

        for run in range(runs):
            document_row, word_row = documents[at(tokens[run])] * width, words[at(tokens[run])] * width
            coming_row = words[at(min(starts[run] + step + _LOOKAHEAD, final))] * width
            sums = splat(0)
            for offset in range(0, width, VECTOR_SIZE):
                prefetch(word_counts, coming_row + offset)
                in_document = load(document_counts, document_row + offset) + alphas
                in_word = load(word_counts, word_row + offset) + etas
                sums = multiply_add(in_document, in_word * load(scratch, run * width + offset), sums)
                store(scratch, sums_at + run * width + offset, sums)
            store(scratch, ends_at + run * VECTOR_SIZE, running_sum(sums))

        for run in range(runs):
            ends, bottom = ends_at + run * VECTOR_SIZE, sums_at + (run + 1) * width - VECTOR_SIZE
            whole = scratch[at(ends + VECTOR_SIZE - 1)]
            bits = random_bits(seed, starts[run] + step)
            uniform = np.float32(bits) * np.float32(2.0**-53)
            if runs == 1 and window:
                target = uniform * whole
            else:
                topic = topics[at(tokens[run])]
                column, cell = topic & (VECTOR_SIZE - 1), sums_at + run * width + topic
                weight = scratch[at(cell)] - scratch[at(cell - VECTOR_SIZE)] * np.float32(
                    topic >= VECTOR_SIZE
                )
                arc_end = scratch[at(ends + column)] - scratch[at(bottom + column)] + scratch[at(cell)]
                turn = np.float32(0.3) + np.float32(0.4 / 0xFFFF) * np.float32(bits & 0xFFFF)
                target = arc_end - uniform * weight + turn * whole
                target -= whole * np.float32(target >= whole)
            chosen[run] = column = min(count_at_most(load(scratch, ends), splat(target)), VECTOR_SIZE - 1)
            column_start = scratch[at(ends + column)] - scratch[at(bottom + column)]
            scratch[at(ends)] = target - column_start

        for run in range(runs):
            column = topic = chosen[run]
            remainder = scratch[at(ends_at + run * VECTOR_SIZE)]
            for offset in range(0, width - VECTOR_SIZE, VECTOR_SIZE):
                topic += VECTOR_SIZE * int(scratch[at(sums_at + run * width + offset + column)] <= remainder)
            chosen[run] = min(topic, num_topics - 1)  # rounding can, very rarely, point at padding

        for run in range(runs):
            if starts[run] + step < stops[run]:
                topics[at(tokens[run])] = chosen[run]
                count(run, tokens[run], chosen[run], 1)

        if runs == 1 and window:
            for token in range(max(first, tokens[0] - window), min(end, tokens[0] + window + 1)):
                if topics[token] != chosen[0]:
                    count(0, token, topics[token], -1)
                    count(0, token, chosen[0], 1)
                    topics[token] = chosen[0]
