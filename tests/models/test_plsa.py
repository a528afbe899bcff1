import numpy as np
import pytest
from gensim.models import CoherenceModel

import gensim_rg as rg
from benchmarks.planted import plant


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
