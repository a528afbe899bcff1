"""Corpora drawn from a known number of topics."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Planted:
    """Documents x words counts, and each document's main topic."""

    counts: sparse.csr_array
    labels: np.ndarray

    def texts(self) -> list[list[str]]:
        """The documents as token lists, in a random word order."""
        rng, rows = np.random.default_rng(0), self.counts
        return [
            [f"w{i}" for i in rng.permutation(np.repeat(rows.indices[a:b], rows.data[a:b].astype(int)))]
            for a, b in zip(rows.indptr[:-1], rows.indptr[1:], strict=True)
        ]


def plant(
    num_topics: int,
    num_documents: int = 1000,
    length: int = 80,
    num_words: int = 2000,
    *,
    alpha: float | None = None,
    eta: float = 0.02,
    filler: float = 0.0,
    filler_varies: bool = False,
    skew: float = 0.0,
    correlation: float = 0.0,
    themes: int = 0,
    burstiness: float = 0.0,
    seed: int = 0,
) -> Planted:
    """Draw an LDA corpus, with optional departures from LDA.

    filler: share of tokens from one Zipf distribution common to all documents.
    filler_varies: each document's share of it is uniform from 0 to twice `filler`.
    skew: topic t is used in proportion to (t + 1) ** -skew.
    correlation: share of each topic's weight in a document that passes to the next topic.
    themes: nest the topics under this many themes, which supply half of their topics' words.
    burstiness: chance that a token repeats an earlier one of its document.
    """
    rng = np.random.default_rng(seed)
    topics = rng.dirichlet(np.full(num_words, eta), num_topics)
    usage = np.arange(1, num_topics + 1) ** -float(skew)
    prior = usage / usage.mean() * (alpha or min(0.1, 1 / num_topics))
    if themes:
        theme_of = np.arange(num_topics) % themes
        topics = (topics + rng.dirichlet(np.full(num_words, eta), themes)[theme_of]) / 2
        own_theme = theme_of == rng.integers(themes, size=(num_documents, 1))
        prior = np.where(own_theme, 0.1, 0.002)
    mixtures = rng.gamma(np.broadcast_to(prior, (num_documents, num_topics))) + 1e-300
    mixtures /= mixtures.sum(axis=1, keepdims=True)
    labels = mixtures.argmax(axis=1)
    mixtures = (1 - correlation) * mixtures + correlation * np.roll(mixtures, 1, axis=1)

    zipf = rng.permutation(1 / np.arange(1, num_words + 1))
    topics = np.vstack([topics, zipf / zipf.sum()])
    shares = filler * (
        rng.uniform(0, 2, (num_documents, 1)) if filler_varies else np.ones((num_documents, 1))
    )
    mixtures = np.hstack([(1 - shares) * mixtures, shares])
    lengths = np.maximum(2, rng.poisson(length * (1 - burstiness), num_documents))
    tokens = rng.multinomial(lengths, mixtures)
    rows = np.concatenate([np.repeat(np.arange(num_documents), column) for column in tokens.T])
    words = np.concatenate(
        [rng.choice(num_words, size, p=topic) for size, topic in zip(tokens.sum(axis=0), topics, strict=True)]
    )
    repeats = rng.geometric(1 - burstiness, len(words)).astype(np.float32)
    return Planted(sparse.csr_array((repeats, (rows, words)), shape=(num_documents, num_words)), labels)


def shuffle_tokens(counts: sparse.csr_array, seed: int = 0) -> sparse.csr_array:
    """Deal the tokens out again at random: the same lengths and frequencies, and no topics."""
    cells = counts.tocoo()
    rows, words = (np.repeat(axis, cells.data.astype(int)) for axis in cells.coords)
    dealt = np.random.default_rng(seed).permutation(words)
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, dealt)), shape=counts.shape)


def plant_pairs(
    sizes: np.ndarray, num_documents: int, length: int, num_words: int, second_share: float, seed: int = 0
) -> Planted:
    """Documents of a main topic, drawn in proportion to `sizes`, and a fixed share of any one other."""
    rng, num_topics = np.random.default_rng(seed), len(sizes)
    labels = rng.choice(num_topics, num_documents, p=sizes / sizes.sum())
    others = (labels + rng.integers(1, num_topics, num_documents)) % num_topics
    is_second = rng.random((num_documents, length)) < second_share
    topics, words = np.where(is_second, others[:, None], labels[:, None]), np.empty(is_second.shape, int)
    for topic, chances in enumerate(rng.dirichlet(np.full(num_words, 0.02), num_topics)):
        words[topics == topic] = rng.choice(num_words, (topics == topic).sum(), p=chances)
    cells = np.repeat(np.arange(num_documents), length), words.ravel()
    ones = np.ones(words.size, np.float32)
    return Planted(sparse.csr_array((ones, cells), shape=(num_documents, num_words)), labels)


def plant_classes(
    sizes: np.ndarray,
    num_documents: int,
    length: int,
    num_words: int,
    filler: float = 0.3,
    seed: int = 0,
    eta: float = 0.02,
) -> Planted:
    """Documents of one topic each, drawn in proportion to `sizes`, with a share of common Zipf words."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(len(sizes), num_documents, p=sizes / sizes.sum())
    zipf = rng.permutation(1 / np.arange(1, num_words + 1))
    rows, words = [], []
    for label in range(len(sizes)):
        topic = (1 - filler) * rng.dirichlet(np.full(num_words, eta)) + filler * zipf / zipf.sum()
        documents = np.flatnonzero(labels == label)
        rows.append(np.repeat(documents, np.maximum(2, rng.poisson(length, len(documents)))))
        words.append(rng.choice(num_words, len(rows[-1]), p=topic))
    cells = np.concatenate(rows), np.concatenate(words)
    ones = np.ones(len(cells[0]), np.float32)
    return Planted(sparse.csr_array((ones, cells), shape=(num_documents, num_words)), labels)
