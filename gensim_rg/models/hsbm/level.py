"""One level of a fitted block model, as a topic model of its own."""

from typing import Any

import numpy as np
from scipy import sparse

from ...engine.em import Factors
from ...inputs.corpus import Corpus, compact
from ...inputs.tokens import as_tokens
from ...runtime.arrays import Floats, Integers, Sparse
from ..base import BundledModel
from .hierarchy import DOCUMENTS, SIDES, WORDS, Hierarchy
from .labelled import tally
from .moves import best_groups
from .text_network import NO_GROUP, TextNetwork


class HsbmLevel(BundledModel):
    """Word groups, which are the topics, and document groups, which are the clusters.

    Attributes
    ----------
    document_groups, word_groups : the group of every document and word; -1 for one without tokens.
    num_clusters, num_topics : the number of groups on each side.
    counts : (topics, words) tokens, as a sparse array.
    """

    def __init__(self, text: TextNetwork, hierarchy: Hierarchy, level: int) -> None:
        self._text, self._hierarchy, self.corpus = text, hierarchy, text.corpus
        document_groups, word_groups = (hierarchy.groups_of_nodes(side)[level] for side in SIDES)
        self.document_groups = text.spread(DOCUMENTS, document_groups)
        self.word_groups = text.spread(WORDS, word_groups)
        self.num_clusters, self.num_topics = int(document_groups.max()) + 1, int(word_groups.max()) + 1

    @property
    def counts(self) -> Sparse:
        return sparse.csr_array(_membership(self.word_groups) * self.corpus.frequencies)

    @property
    def mixtures(self) -> Floats:
        """(documents, topics): the share of each training document's tokens in each topic."""
        return self._shares(self._document_counts().toarray())

    @property
    def cluster_mixtures(self) -> Floats:
        """(clusters, topics): the share of each cluster's tokens in each topic."""
        return self._shares((_membership(self.document_groups) @ self._document_counts()).toarray())

    def get_topics(self) -> Floats:
        return self._shares(self.counts.toarray())

    def token_topics(self) -> tuple[Integers, Integers, Integers]:
        """The document, word id and topic of every token."""
        tokens = as_tokens(self.corpus, keep_order=False)
        return tokens.documents, tokens.words, self.word_groups[tokens.words]

    def get_document_cluster(self, bow: Any) -> Any:
        """The cluster of one unseen document, or an array for a corpus; -1 if no word of it is known.

        A document goes to the finest cluster where it lengthens the description least, and so to that
        cluster's ancestor at this level.
        """
        documents, is_single = self._read(bow)
        clusters = self._clusters(documents)
        return int(clusters[0]) if is_single else clusters

    def plot(self, ax: Any = None) -> Any:
        """Draw each cluster's topic mixture on `ax`, or on a new figure, and return the axes."""
        from .plot import plot_level

        return plot_level(self, ax)

    def _clusters(self, documents: Corpus) -> Integers:
        newcomers = self._text.edges_of(documents)
        ancestors = np.empty(self._hierarchy.num_groups[DOCUMENTS], np.int64)
        ancestors[self._hierarchy.labels[DOCUMENTS][0]] = self.document_groups[self._text.is_node[DOCUMENTS]]
        clusters = ancestors[best_groups(self._hierarchy, DOCUMENTS, newcomers)]
        return np.where(np.diff(newcomers.indptr) > 0, clusters, NO_GROUP)

    def _document_counts(self) -> Sparse:
        return self._by_topic(self.corpus)

    def _by_topic(self, documents: Corpus) -> Sparse:
        return documents.counts @ _membership(self.word_groups).T

    def _infer(self, documents: Corpus) -> Floats:
        return self._shares(self._by_topic(documents).toarray())

    def _top_words(self, topic: Floats, topn: int) -> list[tuple[str, float]]:
        """A group may have fewer than `topn` words."""
        return [(word, share) for word, share in super()._top_words(topic, topn) if share > 0]

    def _shares(self, counts: Floats) -> Floats:
        """Rows scaled in place to sum to 1. A document without tokens gets the whole corpus's mixture."""
        if (is_empty := ~counts.any(axis=1)).any():
            counts[is_empty] = self.counts.sum(axis=1)
        counts /= counts.sum(axis=1, keepdims=True)
        return counts

    def __repr__(self) -> str:
        return f"HsbmLevel({self.num_topics} topics, {self.num_clusters} clusters)"


class HsbmOverlapLevel(HsbmLevel):
    """The one level of `overlap=True`: every token has a topic, and a word's group is its main one."""

    def __init__(self, text: TextNetwork, documents: Integers, words: Integers, topics: Integers) -> None:
        """Tokens are given by their nodes."""
        main_topics = tally(words, topics).argmax(axis=1).ravel()  # a column in SciPy 1.13
        self.corpus, self._tokens = text.corpus, (*map(text.ids, SIDES, (documents, words)), topics)
        self.num_clusters, self.num_topics = int(documents.max()) + 1, int(topics.max()) + 1
        self.document_groups = text.spread(DOCUMENTS, np.arange(self.num_clusters))
        self.word_groups = text.spread(WORDS, main_topics)

    @property
    def counts(self) -> Sparse:
        _, words, topics = self._tokens
        return tally(topics, words, (self.num_topics, self.corpus.num_words))

    def token_topics(self) -> tuple[Integers, Integers, Integers]:
        documents, words, topics = self._tokens
        return documents.copy(), words.copy(), topics.copy()

    def _document_counts(self) -> Sparse:
        documents, _, topics = self._tokens
        return tally(documents, topics, (self.corpus.num_documents, self.num_topics))

    def _infer(self, documents: Corpus) -> Floats:
        known = Corpus(compact(documents.counts * (self.word_groups != NO_GROUP)))
        mixtures = Factors(known, self.counts.T.toarray()).fold_in().mixtures()
        return self._shares(mixtures * (known.lengths > 0)[:, None])

    def _clusters(self, documents: Corpus) -> Integers:
        raise ValueError(
            "With overlap=True each document is its own group, so there are no clusters to join."
        )


def _membership(groups: Integers) -> Sparse:
    """(groups, members) with a 1 for each member's group."""
    members = np.flatnonzero(groups != NO_GROUP)
    cells = np.ones(len(members)), (groups[members], members)
    return sparse.csr_array(cells, shape=(groups.max() + 1, len(groups)))
