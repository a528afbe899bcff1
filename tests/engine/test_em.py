import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.planted import plant
from gensim_rg.engine import em
from gensim_rg.engine.em import Factors
from gensim_rg.inputs.corpus import Corpus, as_corpus


@given(seed=st.integers(0, 10**6), size=st.integers(1, 150), prior=st.sampled_from([0.0, 0.3]))
def test_em_kernel_equals_dense_em(seed, size, prior):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(0.4, (15, 23)) * (rng.random((15, 1)) < 0.8)
    counts[0, 0] = 1
    words, documents = rng.random((23, size)) + 0.01, rng.random((15, size)) + 0.01
    factors, phi = Factors(as_corpus(counts), words, documents), words / words.sum(axis=0)
    np.testing.assert_allclose(factors.word_votes(), counts @ (words / words.sum(axis=1)[:, None]), atol=1e-4)

    likelihood = (counts * np.log(documents / documents.sum(axis=1)[:, None] @ phi.T)).sum()
    assert factors.update_documents(prior, scored=True) == pytest.approx(likelihood, rel=1e-5)
    documents = documents * (counts / (documents @ phi.T) @ phi) + prior + 1e-10
    np.testing.assert_allclose(factors.document_counts, documents, rtol=1e-4)

    factors.update_words(prior)
    words = phi * ((counts / (documents @ phi.T)).T @ documents) + prior + 1e-10
    np.testing.assert_allclose(factors.word_counts, words, rtol=1e-4)
    np.testing.assert_allclose(factors.masses, words.sum(axis=0), rtol=1e-4)


@pytest.mark.parametrize("size", [5, 250])
def test_code_for_one_width_gives_the_very_same_numbers(size, monkeypatch):
    corpus = as_corpus(plant(4, 60, num_words=200).counts)
    general = Factors.random(corpus, size, np.random.default_rng(0)).relax(3).fold_in(3)
    monkeypatch.setattr(em, "_COUNTS_WORTH_COMPILING", 0)
    narrow = Factors.random(corpus, size, np.random.default_rng(0)).relax(3).fold_in(3)
    np.testing.assert_array_equal(narrow.word_counts, general.word_counts)
    np.testing.assert_array_equal(narrow.document_counts, general.document_counts)


@pytest.mark.parametrize("size", [64, 100])
def test_reading_rounded_tables_follows_exact_em(size, monkeypatch):
    corpus = as_corpus(np.vstack([plant(4, 200, num_words=200).counts.toarray(), np.zeros(200)]))
    exact, rounded = (Factors.random(corpus, size, np.random.default_rng(0)) for _ in range(2))
    expected = exact.relax(3, 0.1).update_documents(scored=True)
    monkeypatch.setattr(em, "_COUNTS_WORTH_COMPILING", 0)
    monkeypatch.setattr(em, "_CELLS_PER_SLICE", 100_000)
    rounded.read_rounded(True)
    assert rounded.relax(3, 0.1).update_documents(scored=True) == pytest.approx(expected, rel=5e-4)
    for found, wanted in zip(
        *((each.word_counts, each.document_counts) for each in (rounded, exact)), strict=True
    ):
        assert 1e-5 < np.abs(found - wanted).sum() / wanted.sum() < 3e-3
    np.testing.assert_allclose(rounded.word_totals(), corpus.frequencies, rtol=1e-5, atol=1e-6)
    np.testing.assert_allclose(rounded.masses, rounded.word_counts.sum(axis=0), rtol=1e-5)


@pytest.fixture(scope="module")
def many_topics():
    """Documents of one topic, of several, of every word, and of none."""
    rng = np.random.default_rng(0)
    phi = rng.dirichlet(np.full(900, 0.01), 300).T + 1e-6
    mixtures = np.vstack([rng.dirichlet(np.full(300, alpha), 30) for alpha in (0.001, 0.02)])
    counts = np.vstack([rng.poisson(60 * mixtures @ phi.T), np.ones(900), np.zeros(900)])
    return counts, phi / phi.sum(axis=0)


@pytest.mark.parametrize("prior", [0.0, 1e-3])
def test_folding_on_few_topics_is_close_to_folding_on_all(many_topics, prior):
    counts, phi = many_topics
    expected = np.ones((len(counts), 300))
    for _ in range(12):
        expected = expected * (counts / (expected @ phi.T) @ phi) + prior + 1e-10
    folded = Factors(as_corpus(counts), phi).fold_in(12, prior)
    distances = np.abs(folded.mixtures() - expected / expected.sum(axis=1)[:, None]).sum(axis=1) / 2
    assert distances.max() < 0.03 and distances.mean() < 0.002
    assert distances[-2:].max() < 1e-5 < distances.max()


def test_a_document_folds_alike_in_any_company(many_topics):
    corpus = as_corpus(many_topics[0])
    together = Factors(corpus, many_topics[1]).fold_in(12)
    for row in (0, 31, 60, 61):
        alone = together.on(Corpus(corpus.counts[[row]])).fold_in(12)
        np.testing.assert_array_equal(alone.document_counts[0], together.document_counts[row])


def test_documents_are_added_to_the_words_of_their_topics():
    counts, topics = np.random.default_rng(0).poisson(1, (30, 12)), np.arange(30) % 4
    factors = Factors.built(as_corpus(counts), 5, lambda _: np.float32(0.5))
    factors.add_documents_to(topics)
    np.testing.assert_array_equal(factors.word_counts, counts.T @ np.eye(5)[topics] + 0.5)
    np.testing.assert_allclose(factors.masses, factors.word_counts.sum(axis=0))
