"""The paper's artificial corpora, as labelled tokens."""

import numpy as np

Labels = tuple[np.ndarray, np.ndarray, np.ndarray]


def draw_tokens(mixtures: np.ndarray, topics: np.ndarray, length: int, rng: np.random.Generator) -> Labels:
    """Each token's document, word and topic, for documents of one length."""
    usage = rng.multinomial(length, mixtures).T
    documents = np.concatenate([np.repeat(np.arange(len(mixtures)), counts) for counts in usage])
    sizes = usage.sum(axis=1)
    words = [rng.choice(len(topic), size, p=topic) for topic, size in zip(topics, sizes, strict=True)]
    return documents, np.concatenate(words), np.repeat(np.arange(len(topics)), sizes)


def double_power_law(num_words: int, knee: int = 7_900, tail: float = 1.77) -> np.ndarray:
    """Word probabilities that fall as 1 / rank up to a knee and faster beyond, as English ones do."""
    ranks = np.arange(1.0, num_words + 1)
    weights = np.minimum(1 / ranks, knee ** (tail - 1) / ranks**tail)
    return weights / weights.sum()


def with_shared_words(num_topics: int, num_shared: int, alpha: float, rng: np.random.Generator) -> Labels:
    """300 documents of 80 tokens. Each topic has 20 words of its own, and each last word is in two topics."""
    shared = [2 * (rng.permutation(num_topics) < 2) for _ in range(num_shared)]
    topics = np.column_stack([np.repeat(np.eye(num_topics), 20, axis=1), *shared])
    mixtures = rng.dirichlet(np.full(num_topics, alpha), 300)
    return draw_tokens(mixtures, topics / topics.sum(axis=1, keepdims=True), 80, rng)
