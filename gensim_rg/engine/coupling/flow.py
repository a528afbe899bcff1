"""The flow itself: let the model settle, measure it, coarsen it, and repeat down to one topic."""

from dataclasses import dataclass

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.limits import MAX_CELLS
from ...runtime.progress import progress
from ..tree import Stage, to_linkage
from .coarsening import coarsen
from .neighbours import cohesion
from .support import ROOM, Evidence, Measurement, quantile
from .weighted_corpus import WeightedCorpus
from .word_pairs import filler_topics, spectral_gaps, without

_FIRST_STEPS = 20  # enough to repair gensim's single pass
_LATER_STEPS = 7
_REMOVED_PER_STAGE = 1 / 6
_MAX_GROWTH = 1000


@dataclass(frozen=True)
class Flow:
    """`undersized` means that the answer is near the starting size, and the model could grow no further."""

    linkage: Floats
    leaves: Integers
    stages: tuple[Stage, ...]
    evidence: Evidence
    undersized: bool


def run_flow(
    weighted: WeightedCorpus,
    word_counts: Floats,
    leaves: Integers,
    rng: np.random.Generator,
    scale: float = 1.0,
) -> Flow:
    """Renormalize words x topics counts, doubling the model for as long as the answer is near its size."""
    counts = weighted.start(word_counts)
    largest = min(_MAX_GROWTH, MAX_CELLS // weighted.source.num_words, weighted.corpus.num_documents)
    while True:
        linkage, stages, evidence, settled = _descend(weighted, counts, leaves, scale)
        # Most topics of an undertrained model can be empty, so its nominal size is not enough to go by.
        undersized = quantile(evidence.support(weighted.tuning), 0.75) > min(
            ROOM * len(leaves), evidence.readable
        )
        if not undersized or 2 * len(leaves) > largest:
            return Flow(linkage, leaves, stages, evidence, undersized)
        first_half = settled * rng.random(settled.shape, dtype=np.float32)
        counts, leaves = np.hstack([first_half, settled - first_half]), np.tile(leaves, 2)


def _descend(
    weighted: WeightedCorpus, word_counts: Floats, leaves: Integers, scale: float
) -> tuple[Floats, tuple[Stage, ...], Evidence, Floats]:
    """One flow, and the counts of its first settled model."""
    size = len(leaves)
    factors = weighted.settle(word_counts, None, _FIRST_STEPS)
    settled = factors.word_counts
    slots, nodes = np.arange(size), np.arange(size)
    merges: list[Integers] = []
    stages, measurements = [], []
    with progress("Renormalizing", total=size - 1) as bar:
        while True:
            stages.append(weighted.stage(factors, nodes.copy(), scale))
            word_pairs, links = (
                weighted.word_pairs.joint(factors),
                weighted.graph.joint(factors.document_counts),
            )
            filler = filler_topics(word_pairs, weighted.tuning.filler_below)
            gaps = spectral_gaps(without(word_pairs, filler))
            measurements.append(Measurement(len(slots), cohesion(links), gaps))

            num_removed = max(1, int(len(slots) * _REMOVED_PER_STAGE))
            step = coarsen(word_pairs, links, filler, num_removed)
            for kept, emptied in step.pairs:
                nodes[kept] = size + len(merges)
                merges.append(slots[[kept, emptied]])
            slots, nodes = (np.delete(ids, [emptied for _, emptied in step.pairs]) for ids in (slots, nodes))
            bar.update(num_removed)
            if len(slots) == 1:
                break
            summing = (step.destination[:, None] == np.arange(len(slots))).astype(np.float32)
            merged = factors.word_counts @ summing, factors.document_counts @ summing
            factors = weighted.settle(*merged, _LATER_STEPS)

    evidence = Evidence.from_measurements(measurements, len(weighted.graph.documents))
    return to_linkage(np.array(merges)), tuple(stages), evidence, settled
