import numpy as np
import pytest
from gensim.models import CoherenceModel
from hypothesis import given
from hypothesis import strategies as st

import gensim_rg as rg
from benchmarks.planted import plant
from gensim_rg.engine.em import Factors
from gensim_rg.inputs.corpus import as_corpus


@given(seed=st.integers(0, 10**6), size=st.integers(1, 40), prior=st.sampled_from([0.0, 0.3]))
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


@pytest.fixture(scope="module")
def planted():
    return plant(4, 300, num_words=400)


def test_stops_on_convergence_unless_told_how_long(planted):
    converged, short, long = (rg.PlsaModel(planted.counts, 4, iterations=n) for n in (None, 3, 500))
    assert (short.iterations, long.iterations) == (3, 500)
    assert converged.iterations < 200
    assert short.log_likelihood < converged.log_likelihood == pytest.approx(long.log_likelihood, rel=1e-3)


def test_a_seed_repeats_and_another_differs(planted):
    first, again, other = (rg.PlsaModel(planted.counts, 8, random_state=s).get_topics() for s in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_labels_unseen_documents_and_suits_gensim_tools(planted):
    texts = planted.texts()
    model = rg.PlsaModel(texts[:200], 4)
    main = [max(topics, key=lambda pair: pair[1])[0] for topics in model[texts[200:]]]
    table = np.histogram2d(planted.labels[200:], main, bins=4)[0]
    assert table.max(axis=1).sum() >= 90
    assert model[model.id2word.doc2bow(texts[250])] == model[texts[250]]
    assert model[[]] == [(topic, 0.25) for topic in range(4)]
    assert model.show_topic(0, 1)[0][1] == model.get_topics()[0].max()
    assert CoherenceModel(model, texts=texts, coherence="c_v", processes=1).get_coherence() > 0.4
