"""The merge loop: one kernel for every merge rule and every way of choosing a pair.

Topics sit in slots. A merge leaves its result in the lower slot and empties the other; ties go to
the lowest slots. The model's own Phi is only read, and merged rows go to a pool.
"""

import math
from typing import NamedTuple

from ...runtime.arrays import Floats, Integers, Mask
from ...runtime.kernels import kernel, summing_kernel
from .entropy import above_threshold

PLSA, VLDA, GIBBS = range(3)
BY_ENTROPY, BY_DISTANCE, AT_RANDOM = range(3)
KL_FLOOR = 1e-8  # stands in for zeros, as in the authors' code


class MergeState(NamedTuple):
    """Arrays indexed by slot, unless noted."""

    phi: Floats  # the model's (topics, words)
    pool: Floats  # (topics // 2 + 1, words)
    pool_used: Mask  # by row of the pool
    row: Integers  # a row of phi, or ~row of the pool
    active: Mask
    weight: Floats  # alpha for Eq. 7; the row sum of counters + eta for Eq. 9
    eta: Floats  # by word; zeros unless the rule is Eq. 9
    number: Integers  # N_t
    mass: Floats  # P_t
    distance: Floats  # (slots, slots), for BY_DISTANCE
    draws: Floats  # (steps, 2) uniform draws, for AT_RANDOM
    pairs: Integers  # output, (steps, 2): the slots merged
    totals: Floats  # output, (steps, 2): sum of N_t and of P_t before each merge


@kernel
def topic_in(phi: Floats, pool: Floats, row: int) -> Floats:
    return phi[row] if row >= 0 else pool[~row]  # type: ignore[no-any-return]


@kernel
def _digamma(x: float) -> float:
    shifted = 0.0
    while x < 20:
        shifted -= 1 / x
        x += 1
    r = 1 / (x * x)
    series = r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r * (1 / 240 - r / 132))))
    return shifted + math.log(x) - 0.5 / x - series


@kernel
def _choose_pair(state: MergeState, select: int, step: int) -> tuple[int, int]:
    slots = len(state.active)
    remaining = slots - step
    first, second, least, runner_up = -1, -1, math.inf, math.inf
    first_rank = int(state.draws[step, 0] * remaining)
    second_rank = (first_rank + 1 + int(state.draws[step, 1] * (remaining - 1))) % remaining
    rank = 0
    for slot in range(slots):
        if not state.active[slot]:
            continue
        if select == BY_DISTANCE:
            for other in range(slot + 1, slots):
                if state.active[other] and state.distance[slot, other] < least:
                    first, second, least = slot, other, state.distance[slot, other]
            continue
        if select == AT_RANDOM:
            score = 0.0 if rank in (first_rank, second_rank) else 1.0
        elif state.number[slot] == 0:  # merged into a flat topic
            score = -math.inf
        else:  # the authors' local entropy; the paper's words would pick the opposite end
            density = state.number[slot] / (len(state.eta) * remaining)
            score = remaining * math.log(density) - math.log(state.mass[slot] / remaining)
        if score < least:
            first, second, least, runner_up = slot, first, score, least
        elif score < runner_up:
            second, runner_up = slot, score
        rank += 1
    return min(first, second), max(first, second)


@kernel
def _merge(state: MergeState, rule: int, eta_total: float, a: int, b: int) -> None:
    """Every rule is (share_a phi_a + share_b phi_b - eta), normalised."""
    share_a = share_b = 1.0
    if rule == GIBBS:  # Eq. 9: each row holds the prior once, and so must their sum
        share_a, share_b = state.weight[a], state.weight[b]
    elif rule == VLDA:  # Eq. 7, in log space because exp(digamma(0.001)) underflows
        lead = _digamma(state.weight[a]) - _digamma(state.weight[b])
        share_a, share_b = math.exp(min(lead, 0.0)), math.exp(min(-lead, 0.0))
    state.weight[a] += state.weight[b] - eta_total
    state.weight[b] = 0.0
    if rule == VLDA:
        alpha_total = 0.0
        for slot in range(len(state.weight)):
            alpha_total += state.weight[slot]
        for slot in range(len(state.weight)):
            state.weight[slot] /= alpha_total

    target = 0
    while state.pool_used[target]:
        target += 1
    merged, eta, scale = state.pool[target], state.eta, 1 / (share_a + share_b - eta_total)
    topic_a = topic_in(state.phi, state.pool, state.row[a])
    topic_b = topic_in(state.phi, state.pool, state.row[b])
    for w in range(len(merged)):
        merged[w] = (share_a * topic_a[w] + share_b * topic_b[w] - eta[w]) * scale
    for slot in (a, b):
        if state.row[slot] < 0:
            state.pool_used[~state.row[slot]] = False
    state.pool_used[target], state.row[a], state.active[b] = True, ~target, False
    state.number[a], state.mass[a] = above_threshold(merged)
    state.number[b], state.mass[b] = 0, 0.0


@kernel
def count_topics(state: MergeState) -> None:
    """Fill N_t and P_t of the unmerged topics."""
    for slot in range(len(state.row)):
        state.number[slot], state.mass[slot] = above_threshold(state.phi[state.row[slot]])


@kernel
def merge_steps(state: MergeState, rule: int, select: int, eta_total: float, start: int, stop: int) -> None:
    """Make merges `start` to `stop - 1`, each in O(words + topics), or O(topics^2) by distance."""
    for step in range(start, stop):
        for slot in range(len(state.active)):
            state.totals[step, 0] += state.number[slot]
            state.totals[step, 1] += state.mass[slot]
        a, b = _choose_pair(state, select, step)
        state.pairs[step, 0], state.pairs[step, 1] = a, b
        _merge(state, rule, eta_total, a, b)


@summing_kernel
def update_divergences(state: MergeState, logs: Floats, slot: int, stop: int) -> None:
    """Symmetric KL divergence between one topic and the active ones before slot `stop`."""
    topic, log_topic = topic_in(state.phi, state.pool, state.row[slot]), logs[slot]
    for other in range(stop):
        if state.active[other]:
            rival, log_rival = topic_in(state.phi, state.pool, state.row[other]), logs[other]
            divergence = 0.0
            for w in range(len(topic)):
                gap = (topic[w] if topic[w] > 0 else KL_FLOOR) - (rival[w] if rival[w] > 0 else KL_FLOOR)
                divergence += gap * (log_topic[w] - log_rival[w])
            state.distance[slot, other] = state.distance[other, slot] = divergence / 2
