"""LDA by batch variational EM (Blei, Ng and Jordan 2003), on the schedule of their program lda-c.

A token's posterior over topics is proportional to exp(digamma(gamma_dt)) phi_tw. So both steps are
pLSA's, with those weights in place of the document's mixture.
"""

from typing import Any

import numpy as np
from scipy.special import digamma, gammaln, logsumexp, polygamma

from ..engine.em import Factors
from ..inputs.corpus import Corpus
from ..inputs.documents import training_counts
from ..runtime.arrays import Floats
from ..runtime.blas import limited_blas
from ..runtime.limits import check_model_size, whole_number
from ..runtime.progress import progress
from ..runtime.seeds import RandomState, as_seed, stream
from .base import BundledModel, smoothed_shares
from .checks import check_document_cells, read_prior

_FIRST_ALPHA = 0.1  # from the customary 50 / T, fits to short documents stall at flat mixtures
_DOCUMENT_STEPS = 20
_MAX_ITERATIONS = 100
_TOLERANCE = 1e-4
_NEWTON_STEPS = 30
_LEAST_LOG_WEIGHT = -23  # lighter weights would make denormal floats, which are very slow
_MAX_DOCUMENT_CELLS = 100_000_000


class VldaModel(BundledModel):
    """LDA by batch variational EM, with an alpha fitted for each topic. An iteration is O(nonzeros x topics).

    Parameters
    ----------
    corpus : in any form that `suggest` takes.
    eta : a fixed count added to every word of every topic. lda-c adds none.
    iterations : EM iterations. By default the fit stops once the bound changes by under 0.01%, or at 100.
    corpus_options : how a path is read and text is cleaned, as in `suggest`.

    Attributes
    ----------
    alpha : (topics,) the fitted prior of a document's topics.
    counts : (topics, words) expected counts, without eta.
    bounds : the variational bound on the log-likelihood, plus eta x sum(ln Phi), as each iteration began.

    Examples
    --------
    >>> texts = [["flour", "oven", "dough"]] * 30 + [["mast", "keel", "sail"]] * 10
    >>> model = rg.VldaModel(texts, num_topics=2)
    >>> sorted(round(tokens) for tokens in model.counts.sum(axis=1).tolist())
    [30, 90]
    """

    @limited_blas()
    def __init__(
        self,
        corpus: Any,
        num_topics: int = 100,
        id2word: Any = None,
        *,
        eta: float = 0.0,
        iterations: int | None = None,
        random_state: RandomState = 0,
        **corpus_options: Any,
    ) -> None:
        self.num_topics = whole_number("num_topics", num_topics, 1)
        self.eta = read_prior("eta", eta, may_be_zero=True)
        limit = _MAX_ITERATIONS if iterations is None else whole_number("iterations", iterations, 1)
        self.corpus, self.cleaning = training_counts(corpus, id2word, corpus_options)
        check_model_size(self.num_topics, self.corpus.num_words)
        check_document_cells(self.corpus.num_documents, self.num_topics, _MAX_DOCUMENT_CELLS, bytes_each=60)

        rng = stream(as_seed(random_state), "vlda")
        factors = Factors(self.corpus, rng.random((self.corpus.num_words, self.num_topics), np.float32))
        self.alpha: Floats = np.full(self.num_topics, _FIRST_ALPHA)
        self.bounds: list[float] = []
        for _ in progress("Fitting variational LDA", range(limit)):
            bound, self.alpha = em_step(factors, self.alpha, self.eta)
            self.bounds.append(bound)
            if iterations is None and _has_converged(self.bounds):
                break
        self.counts: Floats = np.maximum(factors.word_counts.T - np.float32(self.eta), 0)

    def get_topics(self) -> Floats:
        return smoothed_shares(self.counts, self.eta)

    def _infer(self, documents: Corpus) -> Floats:
        gamma = infer(Factors(documents, self.counts.T + self.eta), self.alpha)
        return np.asarray(gamma / gamma.sum(axis=1, keepdims=True))


def _has_converged(bounds: list[float]) -> bool:
    return len(bounds) > 2 and abs(bounds[-1] - bounds[-2]) <= _TOLERANCE * abs(bounds[-2])


def infer(factors: Factors, alpha: Floats) -> Floats:
    """Gamma, (documents, topics). It starts afresh, as a topic that has left a document hardly returns."""
    prior = alpha.astype(np.float32)
    gamma = prior + (factors.corpus.lengths / len(alpha)).astype(np.float32)[:, None]
    for _ in range(_DOCUMENT_STEPS):
        _set_weights(factors, digamma(gamma))
        factors.update_documents()
        np.add(factors.document_counts, prior, out=gamma)
    return gamma.astype(np.float64)


def em_step(factors: Factors, alpha: Floats, eta: float) -> tuple[float, Floats]:
    """Update the topics in place. Returns the bound before the update, and the new alpha."""
    gamma, lengths = infer(factors, alpha), factors.corpus.lengths
    totals = gamma.sum(axis=1)
    log_theta = digamma(gamma) - digamma(totals)[:, None]
    _set_weights(factors, log_theta)
    bound = factors.update_documents(scored=True) + lengths @ logsumexp(log_theta, axis=1)
    bound += np.vdot(alpha - gamma, log_theta) + gammaln(gamma).sum() - gammaln(totals).sum()
    bound += len(gamma) * (gammaln(alpha.sum()) - gammaln(alpha).sum())
    bound += eta * np.log(factors.word_counts / factors.masses).sum()
    _set_weights(factors, log_theta)  # scoring replaced them
    factors.update_words(eta)
    return float(bound), fit_dirichlet(alpha, log_theta.mean(axis=0, where=lengths[:, None] > 0))


def fit_dirichlet(alpha: Floats, mean_logs: Floats) -> Floats:
    """The likeliest Dirichlet for draws with these mean logarithms, by Newton's method from `alpha`."""
    for _ in range(_NEWTON_STEPS if len(alpha) > 1 else 0):
        gradient, diagonal = digamma(alpha.sum()) - digamma(alpha) + mean_logs, polygamma(1, alpha)
        shared = (gradient / diagonal).sum() / (1 / polygamma(1, alpha.sum()) - (1 / diagonal).sum())
        step = (gradient + shared) / diagonal
        alpha = alpha + step / max(1, 2 * (-step / alpha).max())  # at most halved, so it stays positive
        if (abs(step) < 1e-8 * alpha).all():
            break
    return alpha


def _set_weights(factors: Factors, logs: Floats) -> None:
    """Only ratios within a document count, so its largest weight is made 1: short ones would underflow."""
    shifted = logs - logs.max(axis=1, keepdims=True)
    np.exp(np.maximum(shifted, _LEAST_LOG_WEIGHT, out=shifted), out=factors.document_counts)
