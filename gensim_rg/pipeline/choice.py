"""The numbers that the coupling flow's evidence gives, and whether they are advice."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..engine.coupling.flow import ladder
from ..engine.coupling.replication import STABLE, mostly_stable
from ..engine.coupling.search import Search
from ..engine.coupling.support import interval, other_scales, peak
from ..results.curve import Curve
from ..results.suggestion import Estimate
from ..runtime.arrays import Floats, Integers

_WIDEST_ADVICE = 6  # the interval's high end over its low end


@dataclass(frozen=True, eq=False)
class Choice:
    """The fields are those of a Suggestion."""

    num_topics: int
    interval: tuple[int, int]
    support: Floats
    estimates: dict[str, Estimate]
    scales: tuple[int, ...]
    finest: int

    @classmethod
    def of(cls, found: Search, curves: dict[str, Curve]) -> Self:
        tuning, support = found.tuning, found.evidence.support(found.tuning)
        size = peak(support)
        # This also visits that size, before any other that is not on the ladder.
        level = tuning.interval_level(mostly_stable(found.stability(size)))
        supports = zip(curves, (evidence.support(tuning) for evidence in found.by_model), strict=True)
        estimates = {
            name: Estimate(peak(own), interval(own, level), curves[name], own) for name, own in supports
        }
        ends = interval(support, level, also=[each.num_topics for each in estimates.values()])
        finest = found.finest(len(support), also=[size])
        return cls(size, ends, support, estimates, other_scales(found.evidence, support), finest)

    def at_rank(self, found: Search, most: int, stability: Floats) -> "Choice":
        """For topics that leave only noise, so that finer ones could be no more than their mixtures."""
        finest = self.num_topics if mostly_stable(stability) else found.finest(self.num_topics - 1)
        return replace(self.reaching(min(most, len(self.support))), finest=finest)

    def reaching(self, most: int) -> "Choice":
        """With an interval that allows for this many topics."""
        return replace(self, interval=(self.interval[0], max(self.interval[1], most)))

    def moved_to(
        self, found: Search, size: int, stability: Floats, is_regrouped: bool, most: int
    ) -> "Choice":
        """With the topics of a tail counted in. The doubt about the others moves up with them.

        The interval reaches `most` at least, for the topics that were too small to find.
        """
        shift, largest = size - self.num_topics, max(size, most, len(self.support))

        def moved(number: int) -> int:
            return int(np.clip(number + shift, 2, largest))

        def with_shift(choice: "Choice | Estimate") -> tuple[int, tuple[int, int], Floats]:
            assert choice.support is not None
            before = np.arange(1, largest + 1) - shift
            support = np.interp(before, np.arange(1, len(choice.support) + 1), choice.support, 0, 0)
            support = np.append(0, support[1:] + 1e-300)
            low, high = choice.interval
            return moved(choice.num_topics), (moved(low), moved(high)), support / support.sum()

        estimates = {}
        for name, each in self.estimates.items():
            number, ends, support = with_shift(each)
            estimates[name] = Estimate(number, ends, each.curve, support)
        # The flow's sizes between the two answers give way to merges of the grown topics.
        if self.finest > size and not is_regrouped:
            finest = self.finest
        else:
            finest = size if mostly_stable(stability) else found.finest(min(self.num_topics, size - 1))
        scales = tuple(scale for scale in self.scales if scale < min(size, self.num_topics))
        _, (low, high), support = with_shift(self)
        return Choice(size, (low, max(high, most)), support, estimates, scales, finest)

    def sizes_to_keep(self, measured: Integers, model_size: int, flow_size: int) -> list[int]:
        """Falling sizes for the tree, which reaches the model's own size and every size that is advised."""
        needed = max(min(2 * self.num_topics, len(self.support)), self.interval[1], self.finest, *self.scales)
        top = model_size if model_size >= needed else int([*measured[measured >= needed], needed][0])
        sizes = ladder(top, [self.num_topics, flow_size, self.finest, *self.scales])
        return [size for size in sizes if not flow_size < size < self.num_topics]

    def why_unclear(self, stability: Floats) -> str | None:
        """The reason, and what would help."""
        num_stable, (low, high) = int((stability > STABLE).sum()), self.interval
        if not mostly_stable(stability):
            return (
                f"{f'only {num_stable}' if num_stable else 'none'} of the {self.num_topics} topics came "
                "back in other documents. More documents or longer ones would help."
            )
        if high > _WIDEST_ADVICE * low:
            return (
                f"any number from {low} to {high} fits about as well. "
                "Read the topics at a few sizes, and choose the detail that you need."
            )
        return None
