"""One answer from several entropy minima."""

from collections.abc import Sequence

import numpy as np


def region_of_minima(minima: Sequence[int]) -> tuple[int, tuple[int, int]]:
    """The paper's consensus (section 3.9): the median and range of the minima that lie together.

    Together means the largest group within a factor of two, if that is more than half of them.
    """
    ordered = sorted(minima)
    group = max(([other for other in ordered if low <= other <= 2 * low] for low in ordered), key=len)
    region = group if 2 * len(group) > len(ordered) else ordered
    return round(float(np.median(region))), (region[0], region[-1])
