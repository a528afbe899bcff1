"""Description lengths of tokens that have been labelled with topics, under LDA and the overlapping model."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import digamma, gammaln

from ...inputs.trained.adapter import package_of
from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.limits import check_model_size
from .combinatorics import log_multisets, log_table
from .hierarchy import sum_log_factorials
from .mixture_prior import MixturePrior, Profile

_FIT_STEPS, _FIT_TOLERANCE = 1000, 1e-3
_LEAST_PRIOR = 1e-10


def lda_description_length(labels: Any, priors: Any = "flat") -> float:
    """LDA's description length of the counts and one labelling of their tokens, in nats (Eqs. 2 and 22).

    Each document's Poisson mean is its own length, and neither that nor fitted priors are charged for,
    which favours LDA.

    Parameters
    ----------
    labels : a GldaModel, a tomotopy model, or three arrays: each token's document, word id and topic.
    priors : "flat" for alpha = eta = 1; "fitted" for the best alpha of each topic and the best single
        eta; or a pair (alpha, eta), each one number or one for each topic and for each word id.

    Examples
    --------
    >>> documents, words = [0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1]
    >>> sorted_out = rg.lda_description_length((documents, words, [0, 0, 0, 1, 1, 1]))
    >>> sorted_out < rg.lda_description_length((documents, words, [0, 1, 0, 1, 0, 1]))
    True
    """
    documents, words, topics = _read_labels(labels)
    num_topics = getattr(labels, "num_topics", None) or getattr(labels, "k", 0)
    alpha, eta = _read_priors(priors)
    if eta.ndim == 0:  # as in the block model, a word that never occurs is not described
        words = _renumbered(words)
    num_topics = max(num_topics, int(topics.max()) + 1)
    check_model_size(num_topics, 1)
    alpha = _one_for_each("alpha", alpha, num_topics, "topic")
    eta = _one_for_each("eta", eta, words.max() + 1, "word")
    by_document, by_topic = tally(_renumbered(documents), topics), tally(topics, words)
    if isinstance(priors, str) and priors == "fitted":
        alpha, eta = _fitted(by_document, alpha, shared=False), _fitted(by_topic, eta, shared=True)
    lengths = by_document.sum(axis=1)
    length = (lengths - lengths * np.log(lengths)).sum() + _repeats_length(documents, words, topics)
    return float(length + _dirichlet_length(by_document, alpha) + _dirichlet_length(by_topic, eta))


def overlap_description_length(labels: Any, *, group_documents: bool = False) -> float:
    """The one-level overlapping block model's description length of the same data, in nats.

    A token's topic is the group of its word. Each document is a group of its own, unless
    `group_documents` makes the topic the group at the document's end of the token too.
    `labels` is as for `lda_description_length`.
    """
    documents, words, topics = map(_renumbered, _read_labels(labels))
    clusters = topics if group_documents else documents
    edges = tally(clusters, topics)
    length = _repeats_length(documents, words, topics) - sum_log_factorials(edges.data)
    length += log_multisets(log_table(), edges.shape[0] * edges.shape[1], len(topics))
    for degrees in (tally(documents, clusters), tally(words, topics)):
        prior = MixturePrior(profiles(degrees), degrees.shape[1])
        length += prior.length() + sum_log_factorials(degrees.sum(axis=0)) - sum_log_factorials(degrees.data)
    return length


def tally(rows: Integers, columns: Integers) -> Sparse:
    """How often each (row, column) pair occurs, as a float64 CSR array."""
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)))


def profiles(degrees: Sparse) -> list[Profile]:
    """The profile of each row of a (nodes, groups) tally."""
    bounds, groups, counts = (
        degrees.indptr.tolist(),
        degrees.indices.tolist(),
        degrees.data.astype(int).tolist(),
    )
    spans = zip(bounds[:-1], bounds[1:], strict=True)
    return [(tuple(groups[start:stop]), tuple(counts[start:stop])) for start, stop in spans]


def _renumbered(ids: Integers) -> Integers:
    return np.unique(ids, return_inverse=True)[1]


def _repeats_length(documents: Integers, words: Integers, topics: Integers) -> float:
    """The sum of ln n_dwr!, which is paid because the order of the tokens is not described."""
    cells = _renumbered(_renumbered(documents) * (words.max() + 1) + words)
    return sum_log_factorials(tally(cells, topics).data)


def _dirichlet_length(counts: Sparse, prior: Floats) -> float:
    """-ln P of each row's sequence of draws, with a Dirichlet prior integrated out."""
    rows = gammaln(counts.sum(axis=1) + prior.sum()) - gammaln(prior.sum())
    cells = gammaln(counts.data + prior[counts.indices]) - gammaln(prior[counts.indices])
    return float(rows.sum() - cells.sum())


def _fitted(counts: Sparse, prior: Floats, *, shared: bool) -> Floats:
    """Minka's fixed-point iteration, which never lengthens the description."""
    totals, length = counts.sum(axis=1), _dirichlet_length(counts, prior)
    for _ in range(_FIT_STEPS):
        cells = digamma(counts.data + prior[counts.indices]) - digamma(prior[counts.indices])
        pull = cells.sum() / len(prior) if shared else np.bincount(counts.indices, cells, len(prior))
        prior = prior * pull / (digamma(totals + prior.sum()) - digamma(prior.sum())).sum()
        prior = np.maximum(prior, _LEAST_PRIOR)
        before, length = length, _dirichlet_length(counts, prior)
        if before - length < _FIT_TOLERANCE:
            break
    return prior


def _read_labels(labels: Any) -> list[Integers]:
    if hasattr(labels, "token_topics"):
        labels = labels.token_topics()
    elif any(package_of(kind) == "tomotopy" for kind in type(labels).__mro__):
        labels = _tomotopy_tokens(labels)
    if not isinstance(labels, tuple | list | np.ndarray) or len(labels) != 3:
        raise TypeError(
            f"A {type(labels).__name__} does not give the topic of each token. Pass a Gibbs model "
            "(GldaModel or tomotopy), or three arrays: each token's document, word id and topic."
        )
    columns = [np.asarray(column) for column in labels]
    for column in columns:
        if column.shape != (columns[0].size,) or not column.size or column.dtype.kind not in "iu":
            raise ValueError("Documents, words and topics must be equally long, non-empty integer arrays.")
        if column.min() < 0:
            raise ValueError("Document, word and topic numbers must be 0 or more.")
    return [column.astype(np.int64) for column in columns]


def _tomotopy_tokens(model: Any) -> list[Integers]:
    if not len(model.used_vocabs) or not len(model.docs):
        raise ValueError(
            "This tomotopy model has no labelled tokens: train it, and save it with full=True to keep them."
        )
    words, topics = zip(*((document.words, document.topics) for document in model.docs), strict=True)
    columns = np.repeat(np.arange(len(words)), list(map(len, words))), *map(np.concatenate, (words, topics))
    return [column[columns[1] < len(model.used_vocabs)] for column in columns]  # filtered words have no topic


def _read_priors(priors: Any) -> tuple[Floats, Floats]:
    try:
        alpha, eta = (1, 1) if isinstance(priors, str) and priors in ("flat", "fitted") else priors
        return np.asarray(alpha, dtype=np.float64), np.asarray(eta, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f'priors must be "flat", "fitted" or a pair (alpha, eta), not {priors!r}.') from None


def _one_for_each(name: str, prior: Floats, needed: int, thing: str) -> Floats:
    values = np.full(needed, prior) if prior.ndim == 0 else prior
    if values.ndim != 1 or len(values) < needed or not (np.isfinite(values) & (values > 0)).all():
        raise ValueError(f"{name} must be one positive number, or one for each of the {needed:,} {thing}s.")
    return values
