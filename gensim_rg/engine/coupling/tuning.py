"""The fitted part of the method. `python -m benchmarks.accuracy CORPORA fit` prints these values."""

from typing import NamedTuple


class Tuning(NamedTuple):
    """The weight of each of `Evidence.terms`, and the share of the peak's support that ends the interval."""

    cohesion: float = 0
    halves: float = 0
    halves_by_size: float = 0
    runs: float = 0
    imbalance: float = 0
    size: float = 0
    interval_level: float = 1


TUNED = Tuning(cohesion=6.6, halves_by_size=2.71, runs=0.61, imbalance=-6.77, size=-0.55, interval_level=0.8)
# From `python -m benchmarks.embeddings CORPORA VECTORS fit`.
FOR_EMBEDDINGS = Tuning(cohesion=5.12, halves=3.19, interval_level=0.81)
