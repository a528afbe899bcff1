import numba
import numpy as np
import pytest

from benchmarks.planted import plant
from gensim_rg.engine import live_pairs
from gensim_rg.engine.em import Factors
from gensim_rg.engine.live_pairs import LEAST_SHARE, ROUND, SEED, Fit, LivePairs
from gensim_rg.inputs.corpus import as_corpus

SIZE = 260


@pytest.fixture(scope="module")
def corpus():
    return as_corpus(np.vstack([plant(30, 400, 40, 300).counts.toarray(), np.zeros(300)]))


def start(corpus, steps=0):
    return Factors.random(corpus, SIZE, np.random.default_rng(0)).relax(steps)


def fitted(factors, iterations):
    with Fit(factors) as em:
        for _ in range(iterations):
            em.iterate()
    return factors


@pytest.mark.parametrize("steps", [1, 25])  # at first the pairs overflow the room that they are given
def test_a_round_equals_dense_em_on_the_chosen_pairs(corpus, steps):
    factors, counts = start(corpus, steps), corpus.counts.tocoo()
    rows, columns, values = counts.row, counts.col, counts.data[:, None]
    seed = SEED * LEAST_SHARE * values.mean()
    documents, words = factors.document_counts + seed, factors.word_counts + seed
    products = documents[rows] * (words / words.sum(axis=0))[columns]
    is_paired = products >= LEAST_SHARE * products.sum(axis=1, keepdims=True)

    def summed(by, height, shares):
        return np.eye(height)[by].T @ shares + 1e-10

    def paired():
        return documents[rows] * (words / words.sum(axis=0))[columns] * is_paired

    words = words * (summed(columns, 300, is_paired) > 0.5) + 1e-10
    pairs = LivePairs(factors)
    for _ in range(2):
        chances = paired().sum(axis=1, keepdims=True)
        likelihood = (values * np.log(chances / documents.sum(axis=1, keepdims=True)[rows])).sum()
        score = pairs.update_documents(scored=True)
        documents = summed(rows, 401, values * paired() / chances)
        pairs.update_words()
        words = summed(columns, 300, values * paired() / paired().sum(axis=1, keepdims=True))
    pairs.write_back()
    assert score == pytest.approx(likelihood, rel=1e-4)
    for found, expected in ((factors.document_counts, documents), (factors.word_counts, words)):
        assert np.abs(found - expected).sum() < 1e-4 * expected.sum()
    np.testing.assert_allclose(factors.masses, words.sum(axis=0), rtol=1e-3)


def test_the_likelihood_keeps_up_with_dense_em(corpus, monkeypatch):
    rounds = []
    monkeypatch.setattr(live_pairs, "LivePairs", lambda factors: rounds.append(1) or LivePairs(factors))
    fits = start(corpus, 3 * ROUND), fitted(start(corpus), 3 * ROUND)
    dense, sparse = (each.update_documents(scored=True) / corpus.lengths.sum() for each in fits)
    assert len(rounds) >= 2 and sparse > dense - 0.01


def test_a_dropped_topic_comes_back():
    corpus, words = as_corpus(np.repeat(np.eye(SIZE), 5, axis=0) * 20), np.eye(SIZE) * 100 + 1e-3
    documents = np.repeat(np.eye(SIZE), 5, axis=0) * 20
    documents[0] = documents[-1]
    assert fitted(Factors(corpus, words, documents), 5).mixtures()[0, 0] > 0.99


def test_the_thread_count_changes_nothing(corpus, monkeypatch):
    results = []
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append(fitted(start(corpus, 25), 5).word_counts)
    np.testing.assert_array_equal(*results)
