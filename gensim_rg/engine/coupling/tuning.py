"""The fitted part of the method. `python -m benchmarks.accuracy CORPORA fit` prints these values."""

from typing import NamedTuple


class Tuning(NamedTuple):
    """The weight of each of `Evidence.terms`, and the share of the peak's support that ends the interval."""

    cohesion: float
    halves: float
    runs: float
    imbalance: float
    gap: float
    interval_level: float


TUNED = Tuning(cohesion=8.0, halves=8.0, runs=0.65, imbalance=-6.0, gap=0.5, interval_level=0.4)
