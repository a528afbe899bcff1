"""From what a flow measured to the support for each number of topics."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...runtime.arrays import Floats
from .tuning import TUNED, Tuning

ROOM = 0.5  # the part of the starting size within which an answer can be trusted
_OVERSIZE = 1.15  # a gap shows only in a model this much larger, filler aside
_STAGES_PER_GAP = 3  # a real gap shows at every larger size; a chance one does not
_DOCUMENTS_PER_TOPIC = 4  # with fewer, the number of documents itself makes a gap


@dataclass(frozen=True)
class Measurement:
    """The measurements at one size of the flow."""

    size: int
    cohesion: float
    gaps: Floats


@dataclass(frozen=True, eq=False)
class Evidence:
    """Element T - 1 of each array belongs to T topics. Gaps could be read up to `readable` topics."""

    cohesion: Floats
    gap: Floats
    readable: float = np.inf

    @classmethod
    def from_measurements(cls, measurements: list[Measurement], num_documents: int) -> Self:
        """Interpolate cohesion in ln T, and read the gap at T from the next larger models."""
        measurements = sorted(measurements, key=lambda each: each.size)
        sizes, candidates = [each.size for each in measurements], np.arange(1, measurements[-1].size + 1)
        cohesion = np.interp(
            np.log(candidates), np.log([1, *sizes]), [0, *(r.cohesion for r in measurements)]
        )
        log_gap = np.zeros(len(candidates))
        for size in candidates[1 : num_documents // _DOCUMENTS_PER_TOPIC]:
            if larger := [r.gaps[size - 2] for r in measurements if len(r.gaps) >= _OVERSIZE * size][
                :_STAGES_PER_GAP
            ]:
                log_gap[size - 1] = np.log(larger).mean()
        return cls(
            np.maximum(cohesion, 1e-6), np.exp(log_gap), max(len(r.gaps) for r in measurements) / _OVERSIZE
        )

    def support(self, tuning: Tuning = TUNED) -> Floats:
        """A distribution over T from 2 up: broad where cohesion has a plateau, a spike at a sharp gap.

        A gap counts as far as it exceeds every gap at a larger T; otherwise it only groups finer topics.
        """
        finer = np.append(np.maximum.accumulate(self.gap[::-1])[-2::-1], 1)
        excess = np.log(np.maximum(self.gap / finer, 1))
        score = tuning.cohesion_power * np.log(self.cohesion) + tuning.gap_power * excess
        weights = np.exp(score[1:] - score[1:].max())
        return np.concatenate([[0], weights / weights.sum()])


def quantile(support: Floats, share: float) -> int:
    """The smallest T that has `share` of the support at or below it."""
    return int(np.searchsorted(np.cumsum(support), share * support.sum())) + 1
