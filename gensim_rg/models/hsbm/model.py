"""HsbmModel: the block model as a bundled topic model."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from ...inputs.corpus import Corpus
from ...inputs.documents import training_counts
from ...inputs.tokens import MAX_TOKENS
from ...runtime.arrays import Floats, Integers
from ...runtime.blas import limited_blas
from ...runtime.progress import progress
from ...runtime.seeds import RandomState, as_seed, stream
from ...runtime.warning import warn
from ..base import BundledModel
from .hierarchy import DOCUMENTS, SIDES, WORDS, Hierarchy
from .labelled import overlap_description_length
from .level import HsbmLevel, HsbmOverlapLevel
from .mixed import MixedHierarchy
from .mixture_prior import ComparablePrior, MixturePrior
from .overlap import fit_overlap, mix
from .search import Search
from .text_network import MAX_BLOCKS, TextNetwork

_OVERSIZED = 100  # topics, as the other bundled models have by default


class HsbmModel(BundledModel):
    """The nested, degree-corrected, bipartite stochastic block model, fitted by minimum description length.

    The number of levels, and of topics and document clusters in each, are all inferred. The model's own
    topic methods answer for `level`.

    Parameters
    ----------
    corpus : in any form that `suggest` takes, with whole counts.
    overlap : True lets a word be in several topics and a document in several clusters, and "words" only the
        first. The length is that of the plain model with this seed, or shorter if some overlap pays.
    group_documents : False, with `overlap`, keeps every document alone and fits one level, as in pLSA.
    tolerance : the search ends when a round adds under this share to all the nats saved so far, which count
        as at least a tenth of the length. 0 searches until it finds nothing shorter.
    corpus_options : how a path is read and text is cleaned, as in `suggest`.

    Attributes
    ----------
    description_length : in nats; lower is better.
    published_length : the same groups' length under the paper's own priors, which `overlap` changes.
    levels : finest first, up to one group a side.
    level : the one whose number of topics is nearest to 100 by ratio, a good start for renormalizing.

    References
    ----------
    Gerlach, Peixoto and Altmann, "A network approach to topic models", Sci. Adv. 4, eaaq1360 (2018).

    Examples
    --------
    >>> texts = [["flour", "oven", "dough"] * 5, ["mast", "keel", "sail"] * 5] * 20
    >>> level = rg.HsbmModel(texts).levels[0]
    >>> level
    HsbmLevel(2 topics, 2 clusters)
    >>> level.get_document_cluster(["keel", "sail"]) == int(level.document_groups[1])
    True
    """

    description_length: float
    levels: tuple[HsbmLevel, ...]

    @limited_blas()
    def __init__(
        self,
        corpus: Any,
        id2word: Any = None,
        random_state: RandomState = 0,
        *,
        overlap: bool | Literal["words"] = False,
        group_documents: bool = True,
        tolerance: float = 0.01,
        **corpus_options: Any,
    ) -> None:
        if not (isinstance(tolerance, int | float) and 0 <= tolerance <= 1):
            raise ValueError(f"tolerance must be a share from 0 to 1, not {tolerance!r}.")
        if overlap not in (False, True, "words"):
            raise ValueError(f'overlap must be False, True or "words", not {overlap!r}.')
        if not (overlap or group_documents):
            raise ValueError("group_documents=False is a form of the overlapping model: add overlap=True.")
        counts, self.cleaning = training_counts(corpus, id2word, corpus_options)
        rng, text = stream(as_seed(random_state), "block model"), TextNetwork(counts)
        if overlap and (total := text.corpus.lengths.sum()) > MAX_TOKENS:
            raise ValueError(
                f"overlap=True labels every token, and {total:,.0f} are past its limit of {MAX_TOKENS:,}. "
                "Use a sample of the documents, or overlap=False."
            )
        with progress("Fitting the block model") as bar:

            def report(length: float, num_topics: int) -> None:
                bar.set_postfix_str(f"{num_topics:,} topics, {length:,.0f} nats", refresh=False)
                bar.update()

            if group_documents:
                search = Search(rng, SIDES, MAX_BLOCKS, report)
                plain = search.run(Hierarchy.undivided(text.network), tolerance).in_tree_order()
                if overlap:
                    self._adopt_mixed(
                        text, fit_overlap(plain, search, tolerance, documents=overlap != "words")
                    )
                else:
                    self._adopt(text, plain)
            else:
                search = Search(rng, (WORDS,), MAX_BLOCKS, report, nested=False)
                self._fit_documents_alone(text, search, tolerance)
        sizes = self.levels[0].num_clusters, self.levels[0].num_topics
        if search.is_at_limit(sizes):
            warn(
                f"The finest level, with {sizes[DOCUMENTS]:,} clusters and {sizes[WORDS]:,} topics, is at "
                "the limit on groups, so the corpus may hold finer ones."
            )

    @classmethod
    def from_partition(cls, corpus: Any, levels: Any, id2word: Any = None) -> Self:
        """A model with the given groups, to score or inspect them; nothing is fitted.

        `levels` holds (document_groups, word_groups) pairs that label every document and word, finest
        first. Groups are renumbered from 0 in the same order, and a level of one group a side is added
        if it is missing.
        """
        model = cls.__new__(cls)
        counts, model.cleaning = training_counts(corpus, id2word, {})
        text = TextNetwork(counts)
        model._adopt(text, text.read_partition(levels))
        return model

    def _adopt(self, text: TextNetwork, hierarchy: Hierarchy) -> None:
        levels = [HsbmLevel(text, hierarchy, level) for level in range(hierarchy.depth)]
        self._set_levels(levels, hierarchy.length)

    def _adopt_mixed(self, text: TextNetwork, mixed: MixedHierarchy) -> None:
        length = mixed.parts.length  # without overlap, the plain model's to the last digit
        if mixed.is_mixed:
            length, mixed = mixed.length(ComparablePrior), replace(mixed, parts=mixed.parts.in_tree_order())
        levels = [HsbmOverlapLevel(text, mixed, level, clustered=True) for level in range(mixed.parts.depth)]
        self._set_levels(levels, length)

    def _fit_documents_alone(self, text: TextNetwork, search: Search, tolerance: float) -> None:
        """Start from the best topics without overlap, which also bounds their number."""
        num_documents, num_words = text.network.rows[DOCUMENTS].shape
        alone = Hierarchy.of(text.network, [[np.arange(num_documents)], [np.zeros(num_words, np.int32)]])
        mixed = mix(
            MixedHierarchy.unmixed(search.run(alone, tolerance)), search, WORDS, MixturePrior, tolerance
        )
        ordered = mixed.parts.relabelled(WORDS, mixed.parts.in_tree_order().labels[WORDS][0])
        level = HsbmOverlapLevel(text, replace(mixed, parts=ordered), 0, clustered=False)
        self._set_levels([level], overlap_description_length(level))

    def _set_levels(self, levels: Sequence[HsbmLevel], length: float) -> None:
        self.levels, self.description_length = tuple(levels), float(length)
        self.level = min(levels, key=lambda level: _distance_from_oversized(level.num_topics))
        for level in levels:
            level.cleaning = self.cleaning
        self.corpus, self.num_topics = self.level.corpus, self.level.num_topics

    @cached_property
    def published_length(self) -> float:
        """The length of these groups under the paper's own priors, which the nested overlapping fit changes.

        It is `description_length` for the other forms. Compare it only between fits of one form.
        """
        finest = self.levels[0]
        if isinstance(finest, HsbmOverlapLevel) and finest._is_clustered:
            return float(finest._mixed.length(MixturePrior))
        return self.description_length

    def get_topics(self) -> Floats:
        return self.level.get_topics()

    def get_document_cluster(self, bow: Any) -> Any:
        """The cluster of one unseen document, or an array for a corpus; -1 if no word of it is known."""
        return self.level.get_document_cluster(bow)

    def token_topics(self) -> tuple[Integers, Integers, Integers]:
        """The document, word id and topic of every token."""
        return self.level.token_topics()

    def plot(self, ax: Any = None) -> Any:
        """Draw each cluster's topic mixture on `ax`, or on a new figure, and return the axes."""
        return self.level.plot(ax)

    def _infer(self, documents: Corpus) -> Floats:
        return self.level._infer(documents)

    def _top_words(self, topic: Floats, topn: int) -> list[tuple[str, float]]:
        return self.level._top_words(topic, topn)

    def __repr__(self) -> str:
        topics = [level.num_topics for level in self.levels]
        clusters = [level.num_clusters for level in self.levels]
        summary = f"{self.description_length:,.0f} nats, topics {topics}, clusters {clusters}"
        if isinstance(finest := self.levels[0], HsbmOverlapLevel):
            summary += (
                f", {len(finest.mixed_words):,} words and {len(finest.mixed_documents):,} documents mixed"
            )
        return f"HsbmModel({summary})"


def _distance_from_oversized(num_topics: int) -> float:
    """A single topic cannot be renormalized, so it is the last resort."""
    return abs(math.log(num_topics / _OVERSIZED)) if num_topics > 1 else math.inf
