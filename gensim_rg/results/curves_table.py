"""Every model's curve and support in one table."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from .suggestion import Estimate


def curves_frame(estimates: Mapping[str, "Estimate"]) -> pd.DataFrame:
    """See `Suggestion.curves`. Entropy is undefined at one topic, and is NaN there."""
    frames = {}
    for name, estimate in estimates.items():
        frame = estimate.curve.to_frame().set_index("num_topics")
        if estimate.support is not None:
            support = pd.Series(estimate.support, range(1, len(estimate.support) + 1), name="support")
            frame = frame.join(support, how="outer")
        frames[name] = frame.sort_index()
    return pd.concat(frames, names=["model", "num_topics"]).reset_index()
