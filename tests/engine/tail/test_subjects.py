import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from benchmarks.corpora import read_labelled
from benchmarks.planted import plant_classes, shuffle_tokens
from gensim_rg.engine.tail.growth import word_frequencies
from gensim_rg.engine.tail.subjects import separate_subjects
from gensim_rg.engine.tail.survey import held_words
from gensim_rg.inputs.corpus import as_corpus, compact


@pytest.fixture(scope="module")
def corpus():
    return plant_classes(1 / np.arange(1, 31), 4000, 20, 5000, eta=0.05)


def subjects(counts, former):
    nothing = np.zeros(counts.shape[1], bool)
    held = held_words(compact(counts), nothing)
    return separate_subjects(
        held, former, word_frequencies(held.sum(axis=0), nothing), np.random.default_rng(0)
    )


def test_faint_subjects_are_found_in_the_topic_that_held_them_all(corpus):
    labels = subjects(corpus.counts, np.minimum(corpus.labels, 4))
    assert labels.max() + 1 == 30
    assert adjusted_rand_score(corpus.labels, labels) > 0.98


def test_right_topics_and_noise_are_left_alone(corpus):
    assert subjects(corpus.counts, corpus.labels) is None
    assert subjects(shuffle_tokens(corpus.counts), np.minimum(corpus.labels, 4)) is None


@pytest.mark.parametrize("name", ["r8", "bbcsport5", "googlenews152"])
def test_the_related_pieces_of_real_text_are_no_subjects(shared, name):
    labels, texts = read_labelled(shared / "corpora", name)
    assert subjects(as_corpus(texts).counts, np.unique(labels, return_inverse=True)[1]) is None
