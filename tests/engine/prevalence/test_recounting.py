import numpy as np
import pytest

from benchmarks.planted import plant
from gensim_rg.engine.prevalence import recounting
from gensim_rg.engine.prevalence.recounting import STRETCH, Chain, recount, sweep, updated_prior
from gensim_rg.inputs.corpus import as_corpus


def counted(rows, topics, shape):
    counts = np.zeros(shape, np.int32)
    np.add.at(counts, (rows, topics), 1)
    return counts


def slow_sweep(documents, words, topics, alpha, eta, uniforms, num_words):
    topics, size = topics.copy(), len(alpha)
    priors = np.append([eta] * size, 0.5)
    for token, uniform in enumerate(uniforms):
        if token % STRETCH == 0:
            earlier = topics.copy()
        others = np.arange(len(topics)) != token
        totals = np.bincount(earlier[others], minlength=size + 1)
        own = np.bincount(topics[others & (documents == documents[token])], minlength=size + 1)[:size] + alpha
        of_word = np.bincount(topics[others & (words == words[token])], minlength=size + 1) + priors
        background = (totals[size] + 1) / (len(topics) + 1)
        prior = np.append((1 - background) * own / own.sum(), background)
        weights = np.cumsum(prior * of_word / (totals + num_words * priors))
        topics[token] = np.searchsorted(weights, uniform * weights[-1])
    return topics


@pytest.mark.parametrize("size", [3, 16, 37])
def test_a_sweep_matches_its_slow_twin(size):
    rng = np.random.default_rng(0)
    documents, words, topics = (rng.integers(high, size=300, dtype=np.int32) for high in (20, 15, size + 1))
    alpha, uniforms = rng.random(size) / 2, rng.random(300, np.float32)
    expected = slow_sweep(documents, words, topics, alpha, 0.1, uniforms, 15)
    chain = Chain.of(documents, words, topics, (20, 15, size))
    sweep(chain, alpha, 0.1, uniforms)
    width = chain.word_counts.shape[1]
    np.testing.assert_array_equal(chain.topics, expected)
    np.testing.assert_array_equal(chain.word_counts, counted(words, expected, (15, width)))
    np.testing.assert_array_equal(chain.document_counts, counted(documents, expected, (20, width)))


@pytest.mark.parametrize(("truth", "start"), [([0.6, 0.3, 0.1], [1.0] * 3), ([0.2] * 3, [1.0])])
def test_the_prior_settles_on_the_true_one(truth, start):
    rng, prior = np.random.default_rng(0), np.array(start)
    counts = rng.multinomial(20, rng.dirichlet(truth, 3000))
    for _ in range(60):
        prior = updated_prior(prior, counts)
    np.testing.assert_allclose(prior, truth[: len(prior)], rtol=0.1)


def test_blurred_topics_come_apart_within_the_budget_of_tokens(monkeypatch):
    monkeypatch.setattr(recounting, "_MOST_TOKENS", 6000)
    corpus = plant(2, num_documents=300, length=60, num_words=200, alpha=0.5)
    blurred = np.eye(2)[corpus.labels].T @ corpus.counts
    counts = recount(
        as_corpus(corpus.counts), blurred, np.full(2, 0.1), np.ones(200), np.random.default_rng(0)
    )
    assert counts.sum() == pytest.approx(6000, rel=0.03)
    assert counts.min(axis=0).sum() / counts.sum() < 0.3 * blurred.min(axis=0).sum() / blurred.sum()
    assert (counts.argmax(axis=1) == blurred.argmax(axis=1)).all()
