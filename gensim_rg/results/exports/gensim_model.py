"""A cut of the tree as a gensim LdaModel."""

import numpy as np
from gensim.models import LdaModel

from ...inputs.usage import WordUsage
from ...inputs.vocabulary import to_dictionary
from ...runtime.seeds import library_seed
from ..tree import Cut
from .caveats import warn_of_caveats
from .priors import fit_eta, positive_alpha

# gensim weighs a word that a topic lacks by exp(digamma(eta)) / tokens, and adds the dtype's epsilon to
# the sum over topics. Below that epsilon the word is ignored, and `update` can never bring it back.
# With this eta and float64 the weight stays above it up to 10^11 tokens a topic.
LEAST_ETA = 0.1


def to_gensim(cut: Cut, num_documents: int, seed: int, usage: WordUsage | None = None) -> LdaModel:
    """See `Suggestion.to_gensim`."""
    warn_of_caveats(cut)
    model = LdaModel(
        num_topics=len(cut.counts),
        id2word=to_dictionary(cut.vocabulary, usage),
        alpha=positive_alpha(cut),
        eta=max(fit_eta(cut.counts), LEAST_ETA),
        random_state=library_seed(seed),
        dtype=np.float64,
    )
    model.state.sstats[:] = cut.counts
    model.sync_state()
    # Left at 0, these would make the next `update` erase the counts.
    model.state.numdocs = model.num_updates = num_documents
    return model
