"""The four constants that were tuned on labelled text; `benchmarks.accuracy.tune` chooses them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    filler_below: float = 0.5  # of the mean self-attraction: a weaker topic dissolves
    rank_offset: float = 20  # the neighbour of rank r = 0, 1, ... weighs 1 / (r + rank_offset)
    cohesion_power: float = 25  # support = cohesion ** cohesion_power * gap ** gap_power
    gap_power: float = 6


TUNED = Tuning()
