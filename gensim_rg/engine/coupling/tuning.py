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
    size_power: float = 0.0  # the support is also multiplied by T to this power


TUNED = Tuning(
    cohesion=5.38, halves=3.25, runs=1.08, imbalance=-5.16, inverse_size=-2.53, interval_level=0.73
)
# From `python -m benchmarks.embeddings CORPORA VECTORS fit`.
FOR_EMBEDDINGS = Tuning(
    cohesion=6.5,
    halves=4.16,
    runs=-0.01,
    imbalance=-3.6,
    inverse_size=4.37,
    interval_level=0.82,
    size_power=1.19,
)
