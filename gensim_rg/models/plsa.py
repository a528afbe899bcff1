"""Probabilistic latent semantic analysis (Hofmann, 1999)."""

from typing import Any

import numpy as np

from ..engine.em import Factors
from ..engine.live_pairs import PERIOD, Fit
from ..inputs.corpus import Corpus
from ..inputs.documents import training_counts
from ..runtime.arrays import Floats
from ..runtime.blas import limited_blas
from ..runtime.limits import check_model_size, whole_number
from ..runtime.progress import progress
from ..runtime.seeds import RandomState, as_seed, stream
from .base import BundledModel, smoothed_shares

_MAX_ITERATIONS = 1000
_TOLERANCE = 1e-3


class PlsaModel(BundledModel):
    """pLSA fitted by sparse EM, in O(nonzeros x topics) an iteration.

    Parameters
    ----------
    corpus : in any form that `suggest` takes.
    iterations : EM iterations. By default the fit stops once an iteration adds under 0.1% to all
        that the log-likelihood has gained over a single topic.
    corpus_options : how a path is read and text is cleaned, as in `suggest`.

    Attributes
    ----------
    counts : (topics, words) expected counts.
    log_likelihood : of the training corpus, in nats.
    iterations : how many were run.

    Examples
    --------
    >>> texts = [["flour", "oven", "dough"], ["mast", "keel", "sail"]] * 20
    >>> model = rg.PlsaModel(texts, num_topics=2)
    >>> [(topic, share)] = model[["keel", "sail"]]
    >>> sorted(word for word, _ in model.show_topic(topic, topn=3))
    ['keel', 'mast', 'sail']
    """

    @limited_blas()
    def __init__(
        self,
        corpus: Any,
        num_topics: int = 100,
        id2word: Any = None,
        iterations: int | None = None,
        random_state: RandomState = 0,
        **corpus_options: Any,
    ) -> None:
        self.num_topics = whole_number("num_topics", num_topics, 1)
        limit = _MAX_ITERATIONS if iterations is None else whole_number("iterations", iterations, 1)
        self.corpus, self.cleaning = training_counts(corpus, id2word, corpus_options)
        check_model_size(self.num_topics, self.corpus.num_words)
        factors = Factors.random(self.corpus, self.num_topics, stream(as_seed(random_state), "plsa"))
        self.iterations = fit(factors, limit, until_converged=iterations is None)
        self.log_likelihood = factors.update_documents(scored=True)
        self.counts: Floats = factors.word_counts.T

    def get_topics(self) -> Floats:
        return smoothed_shares(self.counts)

    def _infer(self, documents: Corpus) -> Floats:
        return Factors(documents, self.counts.T).fold_in().mixtures()


def fit(factors: Factors, limit: int = _MAX_ITERATIONS, *, until_converged: bool = True) -> int:
    """Run EM in place and return the number of iterations."""
    used = factors.corpus.frequencies[factors.corpus.frequencies > 0]
    single_topic = float(used @ np.log(used / used.sum()))
    previous = -np.inf
    with progress("Fitting pLSA", total=None if until_converged else limit) as bar, Fit(factors) as em:
        for iteration in range(1, limit + 1):
            scored = until_converged and iteration % PERIOD == 0
            score = em.iterate(scored=scored)
            bar.update()
            if scored:
                if score - previous <= _TOLERANCE * PERIOD * abs(score - single_topic):
                    return iteration
                previous = score
    return limit
