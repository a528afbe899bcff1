"""One run of the merge loop, from a model's live topics down to one."""

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.parallel import checkpoint
from ...runtime.progress import progress
from . import merging

RULES = {"plsa": merging.PLSA, "vlda": merging.VLDA, "gibbs": merging.GIBBS}
SELECTIONS = {"entropy": merging.BY_ENTROPY, "kl": merging.BY_DISTANCE, "random": merging.AT_RANDOM}
_CELLS_PER_CALL = 10_000_000  # short enough for Ctrl-C


def merge_all(
    phi: Floats, live: Integers, weight: Floats, eta: Floats, merge: str, select: str, draws: Floats
) -> tuple[Integers, Floats]:
    """The slots merged at each step, and the totals before it. `MergeState` defines the arrays."""
    size, num_words = len(live), phi.shape[1]
    state = merging.MergeState(
        phi=phi,
        pool=np.empty((size // 2 + 1, num_words)),
        pool_used=np.zeros(size // 2 + 1, dtype=bool),
        row=live.astype(np.int64),
        active=np.ones(size, dtype=bool),
        weight=weight.copy(),
        eta=eta,
        number=np.zeros(size, dtype=np.int64),
        mass=np.zeros(size),
        distance=np.empty((size, size)),
        draws=draws,
        pairs=np.zeros((size - 1, 2), dtype=np.int64),
        totals=np.zeros((size - 1, 2)),
    )
    merging.count_topics(state)
    settings = RULES[merge], SELECTIONS[select], float(eta.sum())
    if select == "kl":
        _merge_by_divergence(state, settings)
    else:
        batch = max(1, _CELLS_PER_CALL // num_words)
        for start in range(0, size - 1, batch):
            checkpoint()
            merging.merge_steps(state, *settings, start, min(start + batch, size - 1))
    return state.pairs, state.totals


def _merge_by_divergence(state: merging.MergeState, settings: tuple[int, int, float]) -> None:
    size = len(state.row)
    logs = np.empty((size, len(state.eta)))

    def refresh(slot: int, stop: int) -> None:
        checkpoint()
        topic = merging.topic_in(state.phi, state.pool, state.row[slot])
        np.log(np.where(topic > 0, topic, merging.KL_FLOOR), out=logs[slot])
        merging.update_divergences(state, logs, slot, stop)

    for slot in progress("Comparing topics", range(size)):
        refresh(slot, slot)
    for step in progress("Merging topics", range(size - 1)):
        merging.merge_steps(state, *settings, step, step + 1)
        refresh(int(state.pairs[step, 0]), size)
