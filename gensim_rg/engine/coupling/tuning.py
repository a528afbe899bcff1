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
    cohesion=5.13, halves=3.44, runs=1.92, imbalance=-5.43, inverse_size=-3.03, interval_level=0.74
)
# From `python -m benchmarks.embeddings CORPORA VECTORS fit`.
FOR_EMBEDDINGS = Tuning(cohesion=4.88, halves=2.87, runs=0, imbalance=0, inverse_size=0, interval_level=0.78)
