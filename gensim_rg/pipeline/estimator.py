"""TopicModel: `suggest` as a scikit-learn transformer."""

import numbers
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from ..inputs.corpus import Corpus, compact
from ..inputs.vocabulary import read_vocabulary, words_or_ids
from ..results.suggestion import Suggestion
from ..runtime.arrays import Floats, Integers
from ..runtime.limits import whole_number
from ..runtime.seeds import RandomState
from .start_size import start_for
from .suggest import suggest

_READING_OPTIONS = ("format", "encoding", "sheet", "column", "columns", "tokenized")


class TopicModel(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn transformer from raw text or counts to topic shares, which chooses its own size.

    It takes any corpus that `suggest` takes. Once fitted it holds no documents.

    Parameters
    ----------
    num_topics : "auto" for the suggested number, or the number to use.
    start_topics, id2word, random_state : as in `suggest`.
    corpus_options : the keywords of `suggest` for reading and cleaning, such as `{"lemmas": True}`.
    encoder : a sentence-transformers model, its name or its folder, to find topics in embeddings. Ready
        vectors go to each method, as `embeddings=`.

    Attributes
    ----------
    num_topics_ : the number of columns that `transform` gives.
    components_ : (topics, words) expected counts.
    vocabulary_ : the words of `components_`. For a matrix, these are its columns in order.
    suggestion_ : the whole result, with the topics' names, the evidence and the report.

    Examples
    --------
    >>> from random import Random
    >>> subjects = ["flour oven dough yeast crust loaf".split(), "mast keel anchor hull sail tide".split()]
    >>> texts = [" ".join(Random(row).choices(subjects[row % 2], k=12)) for row in range(60)]
    >>> model = rg.TopicModel().fit(texts)
    >>> model.transform(["Knead the dough.", "Drop anchor!", "Hello"]).shape
    (3, 2)
    """

    def __init__(
        self,
        num_topics: int | Literal["auto"] = "auto",
        *,
        start_topics: int | None = None,
        id2word: Any = None,
        corpus_options: Mapping[str, Any] | None = None,
        encoder: Any = None,
        random_state: RandomState = 0,
    ) -> None:
        self.num_topics = num_topics
        self.start_topics = start_topics
        self.id2word = id2word
        self.corpus_options = corpus_options
        self.encoder = encoder
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, embeddings: Any = None) -> Self:
        """Find the topics of the documents `X`. `y` is ignored."""
        self._fit(X, embeddings)
        return self

    def fit_transform(self, X: Any, y: Any = None, embeddings: Any = None) -> Floats:
        """`fit` and `transform`, reading the documents once."""
        return self._fit(X, embeddings).document_topics()

    def transform(self, X: Any, embeddings: Any = None) -> Floats:
        """Documents x topics shares. A row sums to 1, or holds zeros if it has no word to judge by."""
        return self._applied_to(X, embeddings).document_topics()

    def predict(self, X: Any, embeddings: Any = None) -> Integers:
        """Each document's main topic, or -1 if it has no word to judge by."""
        return self._applied_to(X, embeddings).labels()

    def _fit(self, X: Any, embeddings: Any) -> Suggestion:
        is_auto = isinstance(self.num_topics, str) and self.num_topics == "auto"
        size = None if is_auto else whole_number('num_topics, unless it is "auto",', self.num_topics, 1)
        for stale in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(stale, None)
        holds_counts = _holds_counts(X)
        documents = self._counts(X, reset=True) if holds_counts else _texts(X)
        suggestion = suggest(
            corpus=documents,
            id2word=documents.vocabulary if holds_counts else self.id2word,
            embeddings=self.encoder if embeddings is None else embeddings,
            start_topics=self.start_topics or start_for(size),
            random_state=self.random_state,
            **self.corpus_options or {},
        )
        suggestion = suggestion if size is None else suggestion.cut_at(size)
        self.suggestion_ = replace(suggestion, corpus=None, rows=None)
        self.num_topics_ = self._n_features_out = size or suggestion.num_topics
        self.components_ = suggestion.tree.cut(self.num_topics_).counts
        self.vocabulary_ = suggestion.tree.vocabulary
        return suggestion

    def _applied_to(self, X: Any, embeddings: Any) -> Suggestion:
        check_is_fitted(self)
        embeddings = self.encoder if embeddings is None else embeddings
        if _holds_counts(X):
            return self.suggestion_.applied_to(self._counts(X, reset=False), embeddings=embeddings)
        given = self.corpus_options or {}
        is_table = isinstance(X, str | os.PathLike) or hasattr(X, "columns")
        options = {
            name: given[name]
            for name in given
            if name in _READING_OPTIONS and (is_table or name == "tokenized")
        }
        return self.suggestion_.applied_to(_texts(X), embeddings=embeddings, **options)

    def _counts(self, X: Any, *, reset: bool) -> Corpus:
        if not (reset or hasattr(self, "n_features_in_")):
            raise ValueError(
                "This model was fitted on text, and a matrix does not name its words. Pass text."
            )
        least = 2 if reset else 1
        counts = validate_data(
            self, X, reset=reset, accept_sparse="csr", ensure_min_samples=least, ensure_min_features=least
        )
        check_non_negative(counts, type(self).__name__)
        if not reset:
            return Corpus(compact(sparse.csr_array(counts)), self.vocabulary_)
        words = read_vocabulary(
            self.id2word if self.id2word is not None else getattr(self, "feature_names_in_", None)
        )
        if words is not None and len(words) != counts.shape[1]:
            raise ValueError(
                f"id2word has {len(words):,} words, but the matrix has {counts.shape[1]:,} columns."
            )
        return Corpus(compact(sparse.csr_array(counts)), words_or_ids(words, counts.shape[1]))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


def _holds_counts(X: Any) -> bool:
    """Whether scikit-learn would take it for a matrix of numbers. A stream is left unread."""
    if sparse.issparse(X):
        return True
    if isinstance(X, str | os.PathLike | Iterator) or not (
        hasattr(X, "__array__") or isinstance(X, list | tuple)
    ):
        return False
    if not isinstance(X, list | tuple):
        X = np.asarray(X)
        if X.dtype.kind not in "OUS":
            return True
        if X.ndim == 2:
            return not any(isinstance(cell, str | bytes | list) for cell in X.flat)
    for document in X:
        if isinstance(document, str | bytes):
            return False
        if isinstance(document, Iterable):
            for first in document:
                return isinstance(first, numbers.Number)
    return False


def _texts(X: Any) -> Any:
    """A column of text often comes as an array of one column."""
    return X[:, 0] if isinstance(X, np.ndarray) and X.shape[1:] == (1,) else X
