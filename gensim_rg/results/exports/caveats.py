"""What the user of an exported model must be told."""

import numpy as np

from ...inputs.vocabulary import words_or_ids
from ...runtime.arrays import Floats, Mask
from ...runtime.blas import limited_blas
from ...runtime.warning import warn
from ..tree import Cut

_TYPICAL_ETA = 0.1
_SAME_TOPIC = 1e-3  # squared Hellinger distance


def warn_of_caveats(cut: Cut) -> None:
    """Warn if the model will know no words, or hold topics that say nothing of their own."""
    if cut.vocabulary == words_or_ids(None, len(cut.vocabulary)):
        warn(
            "No words were given, so the exported model knows only ids, and would find none of a text's "
            "tokens. Pass id2word= to suggest, or keep making bags with your own dictionary."
        )
    if spare := np.count_nonzero(_is_spare(cut.counts)):
        warn(
            f"{spare} of these {len(cut.counts)} topics are empty, or copies of another: the corpus cannot "
            "fill that many. Export fewer."
        )


@limited_blas()
def _is_spare(counts: Floats) -> Mask:
    """Which topics hold under one token, or cannot be told from an earlier one once they are smoothed."""
    roots = counts.astype(np.float32) + np.float32(_TYPICAL_ETA)
    roots = np.sqrt(roots / roots.sum(axis=1, keepdims=True))
    is_copy = np.tril(1 - roots @ roots.T < _SAME_TOPIC, -1).any(axis=1)
    return np.asarray(is_copy | (counts.sum(axis=1) < 1))
