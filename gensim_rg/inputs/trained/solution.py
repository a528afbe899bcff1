"""TopicSolution: what renormalization needs to know about a trained model."""

from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ...runtime.arrays import Floats, Integers
from ...runtime.limits import check_model_size
from ...runtime.tables import in_blocks
from ..corpus import Corpus
from ..usage import WordUsage
from ..vocabulary import Vocabulary, read_vocabulary

MergeRule = Literal["plsa", "vlda", "gibbs"]

_FLAT_TOLERANCE = 1e-4  # covers a flat row that was stored in float32


@dataclass(frozen=True, eq=False, repr=False)
class TopicSolution:
    """A topic model as read-only float64 arrays. Build one with `from_phi`, `from_counts` or `adapt`.

    Attributes
    ----------
    phi : (topics, words), each row summing to 1. Its width is the W of every formula.
    live : rows of `phi` that hold a topic. The others are dead and take no part in merging.
    merge : the source's merge rule: "plsa" (Eq. 10), "vlda" (Eq. 7) or "gibbs" (Eq. 9).
    alpha : (topics,) document-topic prior, if the model has one.
    counts : (topics, words) counters without the prior, if the model has them.
    eta : topic-word prior: a number, (words,) or (topics, words).
    vocabulary : the word in each column, if known.
    masses : (topics,) row sums of `counts`.
    corpus : the training documents, if the model keeps them.
    private_ids : the library numbered the words for itself, so no bag of words uses these ids.
    num_documents : how many documents the counters describe, if the model says.
    later_words : words that joined the model's dictionary after training, with the ids after its own.
    dictionary_usage : the frequencies that its dictionary recorded, `later_words` included.
    assignments : each training document's topic, or -1, if the model clusters whole documents.

    Examples
    --------
    >>> solution = rg.TopicSolution.from_phi([[3, 1, 0], [0, 0, 0], [0, 1, 3]], vocabulary=["a", "b", "c"])
    >>> solution.phi[0].tolist(), solution.live.tolist()
    ([0.75, 0.25, 0.0], [0, 2])
    """

    phi: Floats
    live: Integers
    merge: MergeRule
    alpha: Floats | None = None
    counts: Floats | None = None
    eta: float | Floats | None = None
    vocabulary: Vocabulary | None = None
    masses: Floats | None = None
    corpus: Corpus | None = field(default=None, kw_only=True)
    private_ids: bool = field(default=False, kw_only=True)
    num_documents: int | None = field(default=None, kw_only=True)
    later_words: Vocabulary = field(default=(), kw_only=True)
    dictionary_usage: WordUsage | None = field(default=None, kw_only=True)
    assignments: Integers | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.vocabulary is not None and len(self.vocabulary) != self.num_words:
            raise ValueError(
                f"The vocabulary has {len(self.vocabulary)} words but the matrix has {self.num_words} "
                "columns. Matrices are topics x words, with one word for each column."
            )
        for array in (self.phi, self.live, self.alpha, self.counts, self.eta, self.masses):
            if isinstance(array, np.ndarray):
                array.setflags(write=False)

    @classmethod
    def from_phi(
        cls,
        phi: ArrayLike,
        alpha: ArrayLike | None = None,
        *,
        vocabulary: Any = None,
        corpus: Corpus | None = None,
    ) -> Self:
        """From topics x words weights. Merges by Eq. 10, or by Eq. 7 given `alpha`."""
        rows = _normalised(_matrix("phi", phi))
        topic_prior = _alpha(alpha, len(rows))
        return cls(
            rows,
            _live(rows, topic_prior),
            "plsa" if alpha is None else "vlda",
            topic_prior,
            vocabulary=read_vocabulary(vocabulary),
            corpus=corpus,
        )

    @classmethod
    def from_counts(
        cls,
        counts: ArrayLike,
        eta: ArrayLike,
        alpha: ArrayLike | None = None,
        *,
        merge: MergeRule = "gibbs",
        vocabulary: Any = None,
        corpus: Corpus | None = None,
        private_ids: bool = False,
    ) -> Self:
        """From topics x words counters and their prior (Eq. 8). Merges by Eq. 9 unless told otherwise."""
        counters, prior = _matrix("counts", counts), _non_negative("eta", eta)
        if prior.shape not in ((), counters.shape[1:], counters.shape):
            raise ValueError(f"eta must be one number, one per word or one per cell, not {prior.shape}.")
        rows = _normalised(counters, prior)
        mass = counters.sum(axis=1)
        # Dead means under one token; the second bound serves counters on another scale, such as tf-idf.
        has_mass = mass > min(1 - 1e-6, 0.05 * mass.mean())
        topic_prior = _alpha(alpha, len(rows))
        return cls(
            rows,
            _live(rows, topic_prior, has_mass),
            merge,
            topic_prior,
            counters,
            prior if prior.ndim else float(prior),
            read_vocabulary(vocabulary),
            mass,
            corpus=corpus,
            private_ids=private_ids,
        )

    @property
    def weights(self) -> Floats:
        """The counters, or Phi where there are none."""
        return self.phi if self.counts is None else self.counts

    @property
    def usage(self) -> WordUsage | None:
        """Each word's frequencies in the kept corpus, or else in the dictionary."""
        return self.dictionary_usage if self.corpus is None else self.corpus.usage

    @property
    def num_topics(self) -> int:
        return int(self.phi.shape[0])

    @property
    def num_words(self) -> int:
        return int(self.phi.shape[1])

    def __repr__(self) -> str:
        return (
            f"TopicSolution({self.num_topics} topics, {len(self.live)} live, "
            f"{self.num_words} words, merge={self.merge!r})"
        )


def _non_negative(name: str, values: ArrayLike) -> Floats:
    """A checked copy."""
    if isinstance(values, np.ndarray) and values.ndim == 2 and values.dtype.kind in "biuf":
        array = np.empty(values.shape)
        # The copy goes along the original's rows, often words. Its first block would wait for every page.
        in_blocks(lambda rows: array[rows].fill(0), array.shape)
        source, target = (values.T, array.T) if values.strides[0] < values.strides[1] else (values, array)
        in_blocks(lambda rows: np.copyto(target[rows], source[rows]), source.shape)
        in_blocks(lambda rows: _check(name, array[rows]), array.shape)
        return array
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be an array of numbers, not {type(values).__name__}.") from None
    _check(name, array)
    return array


def _check(name: str, array: Floats) -> None:
    if not np.isfinite(array).all():
        raise ValueError(f"{name} holds NaN or infinite values. Retrain the model, in float32 or float64.")
    if (array < 0).any():
        raise ValueError(f"{name} holds negative values, so it is not from a probabilistic topic model.")


def _matrix(name: str, values: Any) -> Floats:
    if len(shape := getattr(values, "shape", ())) == 2:
        check_model_size(*shape)
    matrix = _non_negative(name, values.toarray() if sparse.issparse(values) else values)
    if matrix.ndim != 2 or matrix.size == 0:
        raise ValueError(f"{name} must be a non-empty topics x words matrix, not of shape {matrix.shape}.")
    return matrix


def _normalised(weights: Floats, prior: Floats | None = None) -> Floats:
    """Scale rows to sum to 1, in place unless a `prior` is added; a row of zeros becomes flat."""
    phi = weights if prior is None else np.empty(weights.shape)

    def normalise(rows: slice) -> None:
        own = phi[rows]
        if prior is not None:
            np.add(weights[rows], np.broadcast_to(prior, phi.shape)[rows], out=own)
        own[~own.any(axis=1)] = 1
        own /= own.sum(axis=1, keepdims=True)

    in_blocks(normalise, phi.shape)
    return phi


def _live(phi: Floats, alpha: Floats | None, has_mass: Any = True) -> Integers:
    """An optimised alpha reaches 0 for a topic that no document uses."""
    is_peaked = phi.max(axis=1) * phi.shape[1] > 1 + _FLAT_TOLERANCE
    return np.flatnonzero(is_peaked & has_mass & (alpha is None or alpha > 0))


def _alpha(alpha: ArrayLike | None, num_topics: int) -> Floats | None:
    if alpha is None:
        return None
    prior = _non_negative("alpha", alpha)
    if prior.shape not in ((), (num_topics,)) or not prior.any():
        raise ValueError(f"alpha must be one positive number, or one for each of the {num_topics} topics.")
    return np.broadcast_to(prior, num_topics).copy()
