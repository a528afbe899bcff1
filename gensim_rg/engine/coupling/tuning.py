"""The fitted part of the method. `python -m benchmarks.accuracy CORPORA fit` prints these values."""

from typing import NamedTuple


class Tuning(NamedTuple):
    """The weight of each of `Evidence.terms`, and the share of the peak's support that ends the interval."""

    cohesion: float
    halves: float
    runs: float
    imbalance: float
    inverse_size: float
    interval_level: float


TUNED = Tuning(
    cohesion=5.38, halves=3.25, runs=1.08, imbalance=-5.16, inverse_size=-2.53, interval_level=0.73
)
# From `python -m benchmarks.embeddings CORPORA VECTORS fit`.
FOR_EMBEDDINGS = Tuning(cohesion=4.9, halves=4.04, runs=0, imbalance=0, inverse_size=0, interval_level=0.76)
