"""A cut of the tree as a tomotopy LDAModel.

tomotopy has no setter for counts or assignments. It does draw each token's first topic from that word's
prior, so priors equal to our counts make it deal the tokens out almost as we did.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...inputs.corpus import Corpus
from ...inputs.vocabulary import to_dictionary
from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.progress import progress
from ...runtime.seeds import draw_seed, stream
from ..tree import Cut
from .caveats import warn_of_caveats
from .priors import fit_eta, positive_alpha

_MAX_STAND_IN_TOKENS = 2_000_000
_STAND_IN_LENGTH = 200
_SWEEPS = 10  # the first draw ignores the documents, and leaves topics about 0.1 away in total variation


def to_tomotopy(cut: Cut, corpus: Corpus | None, seed: int) -> Any:
    """See `Suggestion.to_tomotopy`."""
    try:
        import tomotopy
    except ImportError as error:
        raise ImportError("to_tomotopy needs tomotopy: pip install tomotopy") from error

    if corpus is not None and not corpus.counts.nnz:
        raise ValueError("The corpus is empty, or none of its words is in the topics' vocabulary.")
    warn_of_caveats(cut)
    words = np.array(list(to_dictionary(cut.vocabulary).token2id), dtype=object)  # made unique
    eta, rng = fit_eta(cut.counts), stream(seed, "tomotopy export")
    if corpus is None:
        scale = min(1.0, _MAX_STAND_IN_TOKENS / cut.counts.sum())
        documents = _stand_in_documents(cut.counts * scale, rng)
    else:
        scale, documents = 1.0, _real_documents(corpus.counts)
    model = tomotopy.LDAModel(
        k=len(cut.counts), alpha=positive_alpha(cut).tolist(), eta=eta * scale, seed=draw_seed(rng)
    )
    model.optim_interval = 0
    for document in progress("Adding documents", documents):
        model.add_doc(words[document].tolist())
    for word, prior in zip(words, (cut.counts.T + eta), strict=True):
        model.set_word_prior(word, prior.tolist())
    for _ in progress("Sampling", range(_SWEEPS)):
        model.train(1, workers=1)  # more workers would give another model on another machine
    return model


def _stand_in_documents(counts: Floats, rng: np.random.Generator) -> Iterator[Integers]:
    """Each topic's own tokens, shuffled and cut into documents."""
    for topic in _whole(counts.T).T:
        tokens = rng.permutation(np.repeat(np.arange(len(topic)), topic))
        for start in range(0, len(tokens), _STAND_IN_LENGTH):
            yield tokens[start : start + _STAND_IN_LENGTH]


def _real_documents(counts: Sparse) -> Iterator[Integers]:
    repeats = np.ceil(counts.data).astype(np.int64)
    for start, stop in zip(counts.indptr[:-1], counts.indptr[1:], strict=True):
        if stop > start:
            yield np.repeat(counts.indices[start:stop], repeats[start:stop])


def _whole(counts: Floats) -> Integers:
    """Round the running total instead of each cell, so that many small counts are not all lost."""
    return np.diff(np.ceil(np.cumsum(counts)), prepend=0).astype(np.int64).reshape(counts.shape)
