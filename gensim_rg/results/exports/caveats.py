"""What the user of an exported model must be told."""

import numpy as np

from ...inputs.vocabulary import words_or_ids
from ...runtime.warning import warn
from ..tree import Cut


def warn_of_caveats(cut: Cut) -> None:
    """Warn if the model will know no words, or hold topics that are only its prior."""
    if cut.vocabulary == words_or_ids(None, len(cut.vocabulary)):
        warn(
            "No words were given, so the exported model knows only ids, and would find none of a text's "
            "tokens. Pass id2word= to suggest, or keep making bags with your own dictionary."
        )
    if empty := np.count_nonzero(cut.counts.sum(axis=1) < 1):
        size = len(cut.counts)
        warn(
            f"{empty} of these {size} topics are empty, and so identical: the corpus cannot fill that "
            f"many. Export at most {size - empty}."
        )
