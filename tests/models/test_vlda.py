import numpy as np
import pytest
from gensim.models import LdaModel
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import digamma, gammaln, softmax, xlogy

import gensim_rg as rg
from benchmarks.planted import plant
from gensim_rg.engine.em import Factors
from gensim_rg.inputs.corpus import as_corpus
from gensim_rg.models.vlda import em_step, fit_dirichlet, infer


def slow_em_step(counts, phi, alpha, eta):
    """Blei, Ng and Jordan's updates and bound (their Eq. 15), a document at a time."""
    new, bound, logs = np.full_like(phi, eta), eta * np.log(phi).sum(), []
    for row in counts[counts.any(axis=1)]:
        gamma = alpha + row.sum() / len(alpha)
        for _ in range(20):
            gamma = alpha + softmax(np.log(phi) + digamma(gamma)[:, None], axis=0) @ row
        logs.append(log_theta := digamma(gamma) - digamma(gamma.sum()))
        shares = softmax(np.log(phi) + log_theta[:, None], axis=0)
        new += shares * row
        bound += (shares * (log_theta[:, None] + np.log(phi)) - xlogy(shares, shares)).sum(axis=0) @ row
        for sign, weights in ((1, alpha), (-1, gamma)):
            bound += sign * (gammaln(weights.sum()) - gammaln(weights).sum() + (weights - 1) @ log_theta)
    return new, bound, np.mean(logs, axis=0)


@given(seed=st.integers(0, 10**6), size=st.integers(2, 20), eta=st.sampled_from([0.0, 0.3]))
def test_a_step_equals_the_published_updates(seed, size, eta):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(0.6, (6, 23)) * (rng.random((6, 1)) < 0.8)
    counts[0, 0] = 1
    phi, alpha = rng.dirichlet(np.ones(23), size), rng.uniform(0.02, 1, size)
    factors = Factors(as_corpus(counts), phi.T)
    bound, fitted = em_step(factors, alpha, eta)
    expected_counts, expected_bound, mean_logs = slow_em_step(counts, phi, alpha, eta)
    np.testing.assert_allclose(factors.word_counts.T, expected_counts, atol=2e-3)
    assert bound == pytest.approx(expected_bound, rel=1e-4)
    np.testing.assert_allclose(digamma(fitted) - digamma(fitted.sum()), mean_logs, rtol=2e-3)


@pytest.fixture(scope="module")
def planted():
    return plant(4, 600, num_words=400, alpha=0.1, skew=1)


@pytest.fixture(scope="module")
def model(planted):
    """The best of three starts: like lda-c, one start can end in a local optimum."""
    fits = (rg.VldaModel(planted.counts, 4, random_state=seed) for seed in range(3))
    return max(fits, key=lambda fit: fit.bounds[-1])


def test_inference_agrees_with_gensim(model):
    peer = LdaModel(None, 4, model.id2word, alpha=model.alpha, dtype=np.float64, random_state=0)
    peer.expElogbeta = model.get_topics()
    expected, _ = peer.inference(list(model.corpus.bags()))
    gaps = abs(infer(Factors(model.corpus, model.counts.T), model.alpha) - expected).max(axis=1)
    assert np.quantile(gaps, 0.95) < 0.01  # of a token; gensim starts at random and stops by its own rule


def test_it_recovers_planted_topics_and_their_alpha(planted, model):
    main = [max(topics, key=lambda pair: pair[1])[0] for topics in model[planted.counts]]
    table = np.histogram2d(planted.labels, main, bins=4)[0]
    assert table.max(axis=1).sum() >= 0.97 * len(main)
    usage = 1 / np.arange(1, 5)
    np.testing.assert_allclose(model.alpha[table.argmax(axis=1)], 0.1 * usage / usage.mean(), rtol=0.2)


@pytest.mark.parametrize("eta", [0, 0.1])
def test_the_bound_rises_until_it_settles(planted, eta):
    bounds = rg.VldaModel(planted.counts, 6, eta=eta).bounds
    gains = np.diff(bounds) / np.abs(bounds[:-1])
    assert 0 < gains[-1] <= 1e-4 < gains[:-1].min()
    assert len(rg.VldaModel(planted.counts, 6, eta=eta, iterations=2).bounds) == 2


@pytest.mark.parametrize(("size", "length", "eta"), [(1, 30, 0), (100, 30, 0.01), (1000, 2, 0)])
def test_no_word_is_lost(size, length, eta):
    counts = plant(3, 40, length, 300).counts
    model = rg.VldaModel(counts, size, eta=eta, iterations=8)
    np.testing.assert_allclose(model.counts.sum(axis=0), counts.sum(axis=0), rtol=1e-4, atol=1e-4)
    assert np.isfinite(model.bounds).all()
    assert (model.alpha > 0).all()


def test_empty_documents_change_nothing(planted):
    model = rg.VldaModel(planted.counts, 4)
    with_gaps = rg.VldaModel(sparse.vstack([planted.counts, sparse.csr_array((300, 400))]), 4)
    np.testing.assert_allclose(with_gaps.alpha, model.alpha, rtol=1e-4)
    assert [share for _, share in model[[]]] == pytest.approx(model.alpha / model.alpha.sum())


@pytest.mark.parametrize("alpha", [[0.001, 0.002], [0.01, 0.3, 2], [40, 90]])
def test_newton_finds_a_distant_alpha(alpha):
    mean_logs = digamma(alpha) - digamma(sum(alpha))
    np.testing.assert_allclose(fit_dirichlet(np.full(len(alpha), 0.1), mean_logs), alpha, rtol=1e-6)


def test_it_merges_by_its_own_alpha(model):
    solution = rg.adapt(model)
    assert (solution.merge, solution.corpus) == ("vlda", model.corpus)
    np.testing.assert_array_equal(solution.alpha, model.alpha)
    np.testing.assert_allclose(solution.phi, model.get_topics())


def test_bad_input_is_named(planted):
    with pytest.raises(ValueError, match="eta must be 0 or positive"):
        rg.VldaModel(planted.counts, 4, eta=-1)
    with pytest.raises(TypeError, match="eta must be one number"):
        rg.VldaModel(planted.counts, 4, eta="auto")
    with pytest.raises(ValueError, match="fewer topics, or a sample"):
        rg.VldaModel(np.ones((60_000, 2)), 2000)
