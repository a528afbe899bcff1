import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from benchmarks.corpora import read_labelled
from benchmarks.planted import plant_classes, shuffle_tokens
from gensim_rg.engine.tail import growth
from gensim_rg.engine.tail.grouping import without_repeats
from gensim_rg.engine.tail.survey import held_words
from gensim_rg.inputs.corpus import as_corpus, compact
from gensim_rg.runtime.shards import Shards

WORDS = 3000
NOTHING = np.zeros(WORDS, bool)


@pytest.fixture(scope="module")
def corpus():
    return plant_classes(1 / np.arange(1, 31), 5000, 30, WORDS)


def grown(counts, labels, every=None, rng=None):
    counts, every = compact(counts), compact(counts if every is None else every)
    ignored = np.zeros(counts.shape[1], bool)
    frequencies = growth.word_frequencies(np.bincount(every.indices, minlength=len(ignored)), ignored)
    held, rng = held_words(counts, ignored), rng or np.random.default_rng(0)
    return growth.grow(Shards.of(every), held, labels, frequencies, ignored, rng)


def test_topics_that_hold_several_subjects_give_way_to_the_subjects(corpus):
    tail = grown(corpus.counts, corpus.labels % 4)
    labels = tail.labels(corpus.counts)
    assert tail.topics.size == 30
    assert adjusted_rand_score(corpus.labels, labels) > 0.99
    assert (tail.stability(corpus.counts, labels, np.random.default_rng(0)) > 0.5).mean() > 0.9


def test_a_subject_that_the_sample_lacks_is_added_and_the_rest_are_kept(corpus):
    rows = np.flatnonzero(corpus.labels < 29)
    tail = grown(corpus.counts[rows], corpus.labels[rows], corpus.counts)
    assert (tail.topics.kept.tolist(), tail.topics.size) == (list(range(29)), 30)
    assert adjusted_rand_score(corpus.labels, tail.labels(corpus.counts)) > 0.99


def test_a_large_subject_in_many_pieces_is_joined_again(corpus):
    held = held_words(compact(corpus.counts), NOTHING)
    background = (held.sum(axis=0) + 0.1) / held.sum()
    pieces = np.where(corpus.labels == 0, np.arange(len(corpus.labels)) % 5, corpus.labels + 4)
    np.testing.assert_array_equal(without_repeats(held, pieces, background), corpus.labels)


def test_the_order_of_the_rows_changes_nothing(corpus):
    tails = [grown(corpus.counts, corpus.labels % 4, corpus.counts[::step]) for step in (1, -1)]
    assert (tails[0].topics.counts != tails[1].topics.counts).nnz == 0


def test_nothing_grows_from_explained_documents_or_from_noise(corpus):
    assert grown(corpus.counts, corpus.labels) is None
    assert grown(shuffle_tokens(corpus.counts), corpus.labels % 4) is None


def test_near_copies_of_one_strange_document_are_no_topic(corpus):
    rng = np.random.default_rng(0)
    copies = np.zeros((60, WORDS), np.float32)
    copies[:, np.argsort(corpus.counts.sum(axis=0))[:40]] = 1
    copies[np.arange(60), rng.integers(WORDS, size=60)] = 1
    assert grown(corpus.counts, corpus.labels, sparse.vstack([corpus.counts, copies], "csr")) is None


def test_growth_stops_at_the_limit_of_a_model(corpus, monkeypatch):
    monkeypatch.setattr(growth, "MAX_TOPICS", 20)
    assert grown(corpus.counts, corpus.labels % 4).topics.size == 20


def test_newswire_divides_into_many_pieces_that_seldom_replicate(shared):
    labels, texts = read_labelled(shared / "corpora", "r8")
    counts, is_earnings = as_corpus(texts).counts, (np.array(labels) == "earn").astype(int)
    rng = np.random.default_rng(0)
    tail = grown(counts, is_earnings, rng=rng)
    assert tail.topics.size > 100
    assert (tail.stability(counts, tail.labels(counts), rng) > 0.5).mean() < 1 / 3


def test_a_tail_that_has_nearly_stopped_growing_is_not_endless(corpus, monkeypatch):
    assert not grown(corpus.counts, corpus.labels % 4).is_endless
    monkeypatch.setattr(growth, "_MOST_ROUNDS", 1)
    assert grown(corpus.counts, corpus.labels % 4).is_endless
    rows = np.flatnonzero(corpus.labels < 29)
    assert not grown(corpus.counts[rows], corpus.labels[rows], corpus.counts).is_endless
