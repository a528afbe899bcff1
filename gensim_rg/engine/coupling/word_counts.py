"""From the documents' topics to the topics' words, and back."""

import numpy as np

from ...inputs.corpus import Corpus
from ...runtime.arrays import Floats, Integers, Mask
from ...runtime.tables import in_blocks
from ..em import Factors
from ..live_pairs import Fit
from ..tree import Stage
from .weighting import as_counts, damped

_STARTING_STEPS, _FREE_STEPS = 3, 50
_LOOSENING = 0.1  # a pseudo-count for each word, so that it can move to a topic whose documents lack it


class WordCounter:
    """Fits topics' words to documents whose main topics are known, on damped counts."""

    def __init__(self, corpus: Corpus, ignored: Mask) -> None:
        self._source, self._damped = corpus, damped(as_counts(corpus), ignored)

    def main_topics(self, word_counts: Floats) -> Integers:
        """Each document's largest topic under a model's words x topics counts, which may be on any scale."""
        frequencies = self._damped.frequencies

        def rescaled(words: slice) -> Floats:
            own = word_counts[words] + np.float32(1e-30)  # a word unknown to the model is shared evenly
            return np.asarray(own * (frequencies[words] / own.sum(axis=1)).astype(np.float32)[:, None])

        factors = Factors.built(self._damped, word_counts.shape[1], rescaled).fold_in(_STARTING_STEPS)
        return np.asarray(factors.document_table.argmax(axis=1))

    def by_likelihood(self, labels: Integers) -> Integers:
        """Main topics after free EM from these, unless that would leave a topic without documents.

        Rare words weigh most in the flow, so it gives a document with a little of a rare subject to that one.
        A dominant topic keeps its documents, since the small ones learn the chance words of so many.
        """
        factors = self._counted_from(labels, int(labels.max()) + 1)
        with Fit(factors) as fit:
            for _ in range(_FREE_STEPS):
                fit.iterate()
        is_dominant = 2 * np.bincount(labels) > len(labels)
        likeliest = np.where(is_dominant[labels], labels, factors.document_table.argmax(axis=1))
        return likeliest if np.bincount(likeliest, minlength=factors.num_topics).all() else labels

    def stage(self, labels: Integers, nodes: Integers, stability: Floats, steps: int) -> Stage:
        """EM in which half of each document's mixture is held on its main topic.

        The other half is free, so a document's stray words go to the topics that they belong to.
        """
        size, factors = len(nodes), self._counted_from(labels, len(nodes))
        for _ in range(steps):
            factors.update_documents(1 / size)
            hold_on_main_topics(factors, labels)
            factors.update_words()
        factors.update_documents()
        return as_stage(factors, self._source, nodes, stability)

    def _counted_from(self, labels: Integers, size: int) -> Factors:
        factors = Factors.built(self._damped, size, lambda _: np.float32(_LOOSENING / size))
        factors.add_documents_to(labels)
        return factors


def as_stage(factors: Factors, source: Corpus, nodes: Integers, stability: Floats) -> Stage:
    """The topics of a fit to reweighted counts. Its words are rescaled, in place, to those of `source`."""
    alpha, counts = fit_alpha(factors.mixtures()), factors.word_table

    def rescale(words: slice) -> None:
        ratios = source.frequencies[words] / np.einsum("wt->w", counts[words])
        counts[words] *= ratios.astype(np.float32)[:, None]

    in_blocks(rescale, counts.shape)
    return Stage.from_dense(nodes, factors.word_counts, alpha, stability)


def hold_on_main_topics(factors: Factors, labels: Integers) -> None:
    factors.document_counts[np.arange(len(labels)), labels] += factors.corpus.lengths


def fit_alpha(mixtures: Floats) -> Floats:
    """The Dirichlet with the mean and total variance of (documents, topics) mixtures."""
    mean = np.maximum(mixtures.mean(axis=0, dtype=np.float64), 1e-6)
    purity = np.einsum("dt,dt->d", mixtures, mixtures).mean(dtype=np.float64)
    concentration = (1 - purity) / max(purity - mean @ mean, 1e-6)
    return np.asarray(mean * np.clip(concentration, 0.05, 50))
