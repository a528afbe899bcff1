"""One level of a fitted block model, as a topic model of its own."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from ...engine.em import Factors
from ...inputs.corpus import Corpus, compact
from ...inputs.tokens import as_tokens
from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.limits import MAX_CELLS
from ..base import BundledModel
from .hierarchy import DOCUMENTS, SIDES, WORDS, Hierarchy, int32_rows
from .mixed import MixedHierarchy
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
        return self._shares(self._cluster_counts().toarray())

    def get_topics(self) -> Floats:
        return self._shares(_dense(self.counts))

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
        newcomers = self._edges_of(documents)
        ancestors = np.empty(self._hierarchy.num_groups[DOCUMENTS], np.int64)
        ancestors[self._hierarchy.labels[DOCUMENTS][0]] = self._item_clusters()
        clusters = ancestors[best_groups(self._hierarchy, DOCUMENTS, newcomers)]
        return np.where(np.diff(newcomers.indptr) > 0, clusters, NO_GROUP)

    def _item_clusters(self) -> Integers:
        """This level's cluster for each row of the hierarchy's network."""
        return np.asarray(self.document_groups[self._text.is_node[DOCUMENTS]])

    def _edges_of(self, documents: Corpus) -> Sparse:
        """New documents as rows of the hierarchy's network."""
        return self._text.edges_of(documents)

    def _document_counts(self) -> Sparse:
        return self._by_topic(self.corpus)

    def _cluster_counts(self) -> Sparse:
        return _membership(self.document_groups) @ self._document_counts()

    def _by_topic(self, documents: Corpus) -> Sparse:
        return documents.counts @ _membership(self.word_groups).T

    def _infer(self, documents: Corpus) -> Floats:
        return self._shares(self._by_topic(documents).toarray())

    def _top_words(self, topic: Floats, topn: int) -> list[tuple[str, float]]:
        """A group may have fewer than `topn` words."""
        return [(word, share) for word, share in super()._top_words(topic, topn) if share > 0]

    def _topic_rows(self, topics: list[int]) -> Iterable[Floats]:
        """One at a time, because a large corpus's finest level is too big for `get_topics`."""
        counts = self.counts
        return (self._shares(counts[[topic]].toarray())[0] for topic in topics)

    def _shares(self, counts: Floats) -> Floats:
        """Rows scaled in place to sum to 1. A document without tokens gets the whole corpus's mixture."""
        if (is_empty := ~counts.any(axis=1)).any():
            counts[is_empty] = self.counts.sum(axis=1)
        counts /= counts.sum(axis=1, keepdims=True)
        return counts

    def __repr__(self) -> str:
        return f"HsbmLevel({self.num_topics} topics, {self.num_clusters} clusters)"


class HsbmOverlapLevel(HsbmLevel):
    """A level of `overlap=True`: every token has a topic and a cluster, and a node's group is its main one.

    Attributes
    ----------
    mixed_documents, mixed_words : the ids of those that are in several groups of this level.
    """

    def __init__(self, text: TextNetwork, mixed: MixedHierarchy, level: int, *, clustered: bool) -> None:
        self._text, self._hierarchy, self.corpus = text, mixed.parts, text.corpus
        self._mixed, self._is_clustered = mixed, clustered
        self._part_groups = [mixed.parts.groups_of_nodes(side)[level] for side in SIDES]
        degrees = [mixed.degrees(side, level) for side in SIDES]
        self.num_clusters, self.num_topics = (int(each.shape[1]) for each in degrees)
        main_groups = [each.argmax(axis=1).ravel() for each in degrees]  # columns in SciPy 1.13
        self.document_groups, self.word_groups = map(text.spread, SIDES, main_groups)
        is_mixed = [np.diff(each.indptr) > 1 for each in degrees]
        self.mixed_documents, self.mixed_words = map(text.ids, SIDES, map(np.flatnonzero, is_mixed))

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_tokens" in state:  # a pickle from 0.1.0 holds each token's document, word id and topic
            *ids, topics = state.pop("_tokens")
            text = TextNetwork(state["corpus"])
            nodes = [text.is_node[side].cumsum()[ids[side]] - 1 for side in SIDES]
            mixed = MixedHierarchy.of(nodes, (nodes[DOCUMENTS], topics), ((), ()))
            state = vars(HsbmOverlapLevel(text, mixed, 0, clustered=False))
        vars(self).update(state)

    @property
    def counts(self) -> Sparse:
        cells = self._hierarchy.network.degrees[WORDS], (self._part_groups[WORDS], self._part_ids(WORDS))
        return sparse.csr_array(cells, shape=(self.num_topics, self.corpus.num_words), dtype=np.float64)

    def token_topics(self) -> tuple[Integers, Integers, Integers]:
        documents, words = self._mixed.ends(DOCUMENTS)
        topics = self._part_groups[WORDS][words].astype(np.int64)
        return self._part_ids(DOCUMENTS)[documents], self._part_ids(WORDS)[words], topics

    def _item_clusters(self) -> Integers:
        return self._part_groups[DOCUMENTS]

    def _part_ids(self, side: int) -> Integers:
        return self._text.ids(side, self._mixed.owners[side])

    def _pooled(self, pools: Integers, num_pools: int) -> Sparse:
        """(pools, topics) tokens, given the pool of each part of a document."""
        edges = self._hierarchy.network.rows[DOCUMENTS].tocoo()
        cells = edges.data, (pools[edges.row], self._part_groups[WORDS][edges.col])
        return sparse.csr_array(cells, shape=(num_pools, self.num_topics), dtype=np.float64)

    def _document_counts(self) -> Sparse:
        return self._pooled(self._part_ids(DOCUMENTS), self.corpus.num_documents)

    def _cluster_counts(self) -> Sparse:
        return self._pooled(self._part_groups[DOCUMENTS], self.num_clusters)

    def _infer(self, documents: Corpus) -> Floats:
        known = Corpus(compact(documents.counts * (self.word_groups != NO_GROUP)))
        mixtures = Factors(known, _dense(self.counts).T).fold_in().mixtures()
        return self._shares(mixtures * (known.lengths > 0)[:, None])

    def _edges_of(self, documents: Corpus) -> Sparse:
        """A word goes to whichever of its finest topics is likeliest in the new document."""
        if not self._is_clustered:
            raise ValueError(
                "With group_documents=False each document is its own group, so there are no clusters to join."
            )
        owners, topics = self._mixed.owners[WORDS], self._hierarchy.labels[WORDS][0]
        degrees = self._hierarchy.network.degrees[WORDS]
        options = (self._text.edges_of(documents) @ _membership(owners)).tocoo()
        mixtures = HsbmOverlapLevel(self._text, self._mixed, 0, clustered=True)._infer(documents)
        rows, parts = options.row, options.col
        chances = mixtures[rows, topics[parts]] * (degrees / np.bincount(topics, degrees)[topics])[parts]
        order = np.argsort(-chances, kind="stable")
        cells = rows.astype(np.int64) * len(owners) + owners[parts]
        best = order[np.unique(cells[order], return_index=True)[1]]
        return int32_rows(sparse.coo_array((options.data[best], (rows[best], parts[best])), options.shape))


def _dense(counts: Sparse) -> Floats:
    if math.prod(counts.shape) > MAX_CELLS:
        raise ValueError(
            "{:,} topics x {:,} words are past the limit of {:,} cells for a dense array. "
            "Use a coarser level, or this one's sparse `counts`.".format(*counts.shape, MAX_CELLS)
        )
    return np.asarray(counts.toarray())


def _membership(groups: Integers) -> Sparse:
    """(groups, members) with a 1 for each member's group."""
    members = np.flatnonzero(groups != NO_GROUP)
    cells = np.ones(len(members)), (groups[members], members)
    return sparse.csr_array(cells, shape=(groups.max() + 1, len(groups)))
