"""Granulated LDA (Koltcov and others, 2016), and ordinary collapsed Gibbs LDA as its special case."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from ..engine.em import Factors
from ..inputs.corpus import Corpus
from ..inputs.documents import training_tokens
from ..runtime.arrays import Floats, Integers
from ..runtime.limits import MAX_CELLS, check_model_size, whole_number
from ..runtime.progress import progress
from ..runtime.seeds import RandomState, as_seed, stream
from .base import BundledModel, smoothed_shares
from .checks import check_document_cells, read_prior
from .gibbs import GibbsSampler


class GldaModel(BundledModel):
    """LDA by Gibbs sampling, in which neighbouring words take the same topic.

    The papers leave the sampler open; this is our reading. For a document of n tokens, a sweep does
    this n times: pick a token at random, draw its topic from the usual collapsed conditional, and give
    that topic to the tokens within `window` places of it. Copying is not a Gibbs step, so only
    `window=0` samples LDA's posterior. A sweep costs O(tokens x topics).

    Parameters
    ----------
    texts : raw text, a path or token lists. With `window=0`, also bags of words or a matrix, of whole counts.
    alpha, eta : symmetric priors of a document's topics and of a topic's words.
    window : a radius, so 1 covers three tokens. Words that `id2word` lacks leave no gap.
    iterations : sweeps. The model is the chain's last state.
    corpus_options : how a path is read and text is cleaned, as in `suggest`.

    Attributes
    ----------
    counts : (topics, words) counters.

    Examples
    --------
    >>> texts = [["flour", "oven", "dough"], ["mast", "keel", "sail"]] * 20
    >>> model = rg.GldaModel(texts, num_topics=2)
    >>> model.counts.sum(axis=1).astype(int).tolist()
    [60, 60]
    """

    def __init__(
        self,
        texts: Any,
        num_topics: int = 100,
        alpha: float = 0.1,
        eta: float = 0.1,
        window: int = 1,
        iterations: int = 200,
        random_state: RandomState = 0,
        *,
        id2word: Any = None,
        **corpus_options: Any,
    ) -> None:
        self.num_topics = whole_number("num_topics", num_topics, 1)
        self.alpha, self.eta = read_prior("alpha", alpha), read_prior("eta", eta)
        self.window = whole_number("window", window, 0)
        self.iterations = whole_number("iterations", iterations, 1)
        tokens, self.cleaning = training_tokens(texts, id2word, corpus_options, keep_order=self.window > 0)
        self._tokens, self.corpus = tokens, tokens.corpus
        check_model_size(self.num_topics, self.corpus.num_words)
        check_document_cells(self.corpus.num_documents, self.num_topics, MAX_CELLS, bytes_each=4)

        shape = (self.corpus.num_documents, self.corpus.num_words, self.num_topics)
        rng = stream(as_seed(random_state), "glda")
        sampler = GibbsSampler(tokens.documents, tokens.words, shape, self.window, rng)
        for _ in progress("Sampling topics", range(self.iterations)):
            sampler.sweep(self.alpha, self.eta)
        self._topics = sampler.topics()
        self.counts: Floats = sampler.word_counts()

    def get_topics(self) -> Floats:
        """Phi by Eq. 8."""
        return smoothed_shares(self.counts, self.eta)

    def token_topics(self) -> tuple[Integers, Integers, Integers]:
        """The document, word id and topic of every token, as three new arrays sorted by document.

        A document's tokens are in the text's order, or by word id if `window` is 0.
        """
        tokens = self._tokens
        return tokens.documents.astype(np.int64), tokens.words.astype(np.int64), self._topics.astype(np.int64)

    @cached_property
    def log_likelihood(self) -> float:
        """ln p(words, topics | alpha, eta) under LDA, in nats."""
        return joint_log_likelihood(*self.token_topics(), self.counts.shape, self.alpha, self.eta)

    def _infer(self, documents: Corpus) -> Floats:
        return Factors(documents, self.counts.T + self.eta).fold_in(alpha=self.alpha).mixtures()


def joint_log_likelihood(
    documents: Integers, words: Integers, topics: Integers, shape: tuple[int, ...], alpha: float, eta: float
) -> float:
    """LDA's collapsed log probability of labelled tokens; `shape` is (topics, words)."""
    total = 0.0
    for groups, members, size, prior in (
        (documents, topics, shape[0], alpha),
        (topics, words, shape[1], eta),
    ):
        counts = sparse.csr_array((np.ones(len(groups)), (groups, members)))
        total += (gammaln(counts.data + prior) - gammaln(prior)).sum()
        total -= (gammaln(counts.sum(axis=1) + size * prior) - gammaln(size * prior)).sum()
    return float(total)
