"""The fitted part of the method. `python -m benchmarks.accuracy CORPORA fit` prints these values."""

from typing import NamedTuple


class Tuning(NamedTuple):
    """The weight of each of `Evidence.terms`, and the shares of the peak's support that end the interval.

    Where most topics at the peak do not replicate, it lies further from the truth, so its level is lower.
    """

    cohesion: float = 0
    halves: float = 0
    halves_by_size: float = 0
    runs: float = 0
    imbalance: float = 0
    size: float = 0
    stable_level: float = 1
    unstable_level: float = 1

    def interval_level(self, is_stable: bool) -> float:
        return self.stable_level if is_stable else self.unstable_level


TUNED = Tuning(
    cohesion=5.51,
    halves_by_size=2.14,
    runs=0.78,
    imbalance=-3.58,
    size=-0.59,
    stable_level=0.7,
    unstable_level=0.59,
)
# From `python -m benchmarks.embeddings CORPORA VECTORS fit`.
FOR_EMBEDDINGS = Tuning(cohesion=5.12, halves=3.19, stable_level=0.81, unstable_level=0.81)
