import numpy as np

from benchmarks.planted import plant, shuffle_tokens
from gensim_rg.engine.coupling.significance import SIGNIFICANT, topic_signal
from gensim_rg.engine.coupling.weighting import damped
from gensim_rg.engine.coupling.word_counts import WordCounter, fit_alpha
from gensim_rg.inputs.corpus import as_corpus


def test_words_found_everywhere_and_ignored_ones_fade():
    counts = np.hstack([np.repeat(np.eye(4), 5, axis=0), np.full((20, 1), 7)])
    faded = damped(as_corpus(counts), np.arange(5) == 3).counts.toarray()
    np.testing.assert_allclose(faded[[0, -1]], [[1, 0, 0, 0, 0.03], [0, 0, 0, 0.01, 0.03]], rtol=1e-5)


def test_stray_words_go_to_the_topic_that_they_belong_to():
    labels = np.arange(400) % 4
    own = np.repeat(np.eye(4), 5, axis=1)
    counts = own[labels] + own[(labels + 1) % 4] * (np.arange(400) < 80)[:, None]
    stage = WordCounter(as_corpus(counts), np.zeros(20, bool)).stage(labels, np.arange(4), np.ones(4), 10)
    np.testing.assert_allclose(stage.counts.sum(axis=0), counts.sum(axis=0), rtol=1e-3)
    assert (stage.counts * own).sum() / counts.sum() > 0.9 > (counts * own[labels]).sum() / counts.sum()


def test_alpha_is_recovered_from_mixtures():
    alpha = np.array([0.1, 0.3, 0.6, 1.0])
    np.testing.assert_allclose(fit_alpha(np.random.default_rng(0).dirichlet(alpha, 20_000)), alpha, rtol=0.05)


def test_a_large_corpus_is_judged_whole_unless_a_glance_is_enough():
    counts, rng = plant(5, 5000, 10, 500).counts, np.random.default_rng(0)
    assert topic_signal(as_corpus(counts), rng) > 50
    assert abs(topic_signal(as_corpus(shuffle_tokens(counts, 0)), rng)) < 4


def test_the_signal_of_shuffled_text_is_a_standard_score():
    counts, rng = plant(5, 200, 40, 500, filler=0.3).counts, np.random.default_rng(0)
    signals = [topic_signal(as_corpus(shuffle_tokens(counts, seed)), rng) for seed in range(20)]
    assert abs(np.mean(signals)) < 0.8
    assert 0.5 < np.std(signals) < 1.8
    assert topic_signal(as_corpus(counts), rng) > 50


def test_faint_topics_do_not_depend_on_a_lucky_split():
    corpus = as_corpus(plant(30, 1500, alpha=0.5, eta=0.1, seed=30).counts)
    assert min(topic_signal(corpus, np.random.default_rng(seed)) for seed in (2, 3, 5)) > SIGNIFICANT
