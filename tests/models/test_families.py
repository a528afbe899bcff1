"""What a sweep asks of gensim."""

import copy

import numpy as np
from gensim.models import LdaModel

from benchmarks.planted import plant
from gensim_rg.inputs.corpus import as_corpus
from gensim_rg.models.families import FAMILIES

fit = FAMILIES["gensim"].fit


def test_gensim_keeps_the_words_that_its_first_chunk_would_lack():
    corpus = as_corpus([["early", "words"]] * 2000 + [[f"late{i}", "words"] for i in range(50)])
    batch, online = (fit(corpus, 100, 0, passes=2, iterations=3, **o) for o in ({}, {"update_every": 1}))
    np.testing.assert_allclose(batch.state.sstats.sum(axis=0), corpus.frequencies, rtol=1e-3)
    assert online.state.sstats[:, 2:].sum() < 0.01
    assert np.ptp(batch.alpha) > 0
    assert set(batch.eta) == {0.01}


def test_a_gensim_pass_is_one_undamped_em_step():
    corpus = as_corpus(plant(3, 40, 30, 100).counts)
    one, two = (fit(corpus, 3, 0, passes=passes) for passes in (1, 2))
    _, expected_counts = copy.deepcopy(one).inference(list(corpus.bags()), collect_sstats=True)
    np.testing.assert_allclose(two.state.sstats, expected_counts)


def test_an_online_option_brings_back_gensims_own_training():
    corpus = as_corpus(plant(3, 40, 30, 100).texts())
    options = {"passes": 2, "chunksize": 10}
    expected = LdaModel(list(corpus.bags()), 3, eval_every=None, random_state=0, **options)
    np.testing.assert_array_equal(fit(corpus, 3, 0, **options).get_topics(), expected.get_topics())
