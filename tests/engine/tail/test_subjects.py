import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from benchmarks.corpora import read_labelled
from benchmarks.planted import plant, plant_classes, shuffle_tokens
from gensim_rg.engine.tail.growth import word_frequencies
from gensim_rg.engine.tail.purity import is_pure_text
from gensim_rg.engine.tail.subjects import separate_subjects
from gensim_rg.engine.tail.survey import held_words
from gensim_rg.inputs.corpus import as_corpus, compact


@pytest.fixture(scope="module")
def corpus():
    return plant_classes(1 / np.arange(1, 31), 4000, 20, 5000, eta=0.05)


def subjects(counts, former):
    nothing = np.zeros(counts.shape[1], bool)
    held = held_words(compact(counts), nothing)
    frequencies = word_frequencies(held.sum(axis=0), nothing)
    found = separate_subjects(held, former, frequencies, np.random.default_rng(0))
    return found and found.labels


def test_faint_subjects_are_found_in_the_topic_that_held_them_all(corpus):
    labels = subjects(corpus.counts, np.minimum(corpus.labels, 4))
    assert labels.max() + 1 == 30
    assert adjusted_rand_score(corpus.labels, labels) > 0.98


def test_right_topics_and_noise_are_left_alone(corpus):
    assert subjects(corpus.counts, corpus.labels) is None
    assert subjects(shuffle_tokens(corpus.counts), np.minimum(corpus.labels, 4)) is None


@pytest.mark.parametrize("flow_size", [2, 10, 20])
def test_subjects_that_chance_cuts_in_pieces_are_found_from_any_size_of_the_flow(flow_size):
    planted = plant_classes(1 / np.arange(1, 41), 3000, 15, 3000, seed=5, eta=0.05)
    labels = subjects(planted.counts, np.minimum(planted.labels, flow_size - 1))
    assert labels.max() + 1 == pytest.approx(40, rel=0.1)
    assert adjusted_rand_score(planted.labels, labels) > 0.95


def test_a_subject_that_makes_up_much_of_the_background_is_found_whole():
    planted = plant_classes(np.arange(1, 21) ** -1.3, 2000, 15, 5000, eta=0.05)
    labels = subjects(planted.counts, np.minimum(planted.labels, 2))
    assert labels.max() + 1 == pytest.approx(20, rel=0.1)
    assert adjusted_rand_score(planted.labels, labels) > 0.85


@pytest.mark.parametrize("size", [2, 3, 5])
def test_the_chance_pieces_of_large_subjects_with_rare_words_are_no_subjects(size):
    planted = plant_classes(np.ones(size), 3000, 12, 30_000, eta=0.05)
    assert subjects(planted.counts, planted.labels) is None


def test_the_subtopics_of_a_theme_are_neither_subjects_nor_pieces():
    planted = plant(20, 3000, 15, 3000, themes=4)
    assert subjects(planted.counts, planted.labels % 4) is None


def test_only_groups_of_one_distribution_are_pure(corpus):
    held, rng = held_words(compact(corpus.counts), np.zeros(5000, bool)), np.random.default_rng(0)
    assert is_pure_text(held, corpus.labels, rng)
    assert not is_pure_text(held, corpus.labels // 2, rng)
    assert not is_pure_text(held, np.where(np.arange(4000) < 400, corpus.labels, -1), rng)


@pytest.mark.parametrize("name", ["r8", "bbcsport5", "googlenews152", "agnews4"])
def test_the_classes_of_real_text_are_not_pure(shared, name):
    labels, texts = read_labelled(shared / "corpora", name)
    counts = compact(as_corpus(texts).counts)
    held = held_words(counts, np.zeros(counts.shape[1], bool))
    assert not is_pure_text(held, np.unique(labels, return_inverse=True)[1], np.random.default_rng(0))


@pytest.mark.parametrize("name", ["r8", "bbcsport5", "googlenews152"])
def test_the_related_pieces_of_real_text_are_no_subjects(shared, name):
    labels, texts = read_labelled(shared / "corpora", name)
    assert subjects(as_corpus(texts).counts, np.unique(labels, return_inverse=True)[1]) is None
