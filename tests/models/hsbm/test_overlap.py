import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gensim_rg as rg
from benchmarks.hsbm.artificial import draw_tokens
from benchmarks.hsbm.two_modes import aligned
from gensim_rg.models.hsbm.hierarchy import Network
from gensim_rg.models.hsbm.labelled import tally
from gensim_rg.models.hsbm.overlap import Overlap

from . import slow

BANK = 60


def with_shared_word(mixtures, length, rng):
    """Three topics of 20 words each; the first two also use BANK."""
    topics = np.column_stack([np.repeat(np.eye(3), 20, axis=1), [2, 2, 0]])
    return draw_tokens(mixtures, topics / topics.sum(axis=1, keepdims=True), length, rng)


@pytest.fixture(scope="module")
def labels():
    rng = np.random.default_rng(0)
    return with_shared_word(rng.dirichlet([0.05] * 3, 300), 60, rng)


@pytest.fixture(scope="module")
def model(labels):
    return rg.HsbmModel(tally(*labels[:2]), overlap=True)


def test_a_word_of_two_topics_is_in_both(model, labels):
    [level] = model.levels
    assert (level.num_topics, level.num_clusters) == (3, 300)
    assert (model.get_topics() > 0).sum(axis=0).tolist() == [1] * BANK + [2]
    assert model.description_length <= rg.overlap_description_length(labels)
    assert model.description_length == pytest.approx(rg.overlap_description_length(model))
    np.testing.assert_array_equal(rg.adapt(model).counts.sum(axis=0), np.bincount(labels[1]))
    assert rg.adapt(level).num_topics == 3


def test_context_decides_the_topic_of_a_shared_word_in_a_new_document(model):
    for word in (0, 20):
        [(topic, share)] = model[[(word, 2), (BANK, 2)]]
        assert (topic, share) == (model.level.word_groups[word], pytest.approx(1, abs=0.01))
    with pytest.raises(ValueError, match="its own group"):
        model.get_document_cluster([(0, 1)])


def test_mixtures_with_two_modes_are_recovered():
    rng = np.random.default_rng(0)
    mixtures = np.vstack([rng.dirichlet(mode, 150) for mode in ((10, 20, 70), (10, 70, 20))])
    documents, words, topics = draw_tokens(mixtures, np.repeat(np.eye(3), 4, axis=1) / 4, 1000, rng)
    truth = tally(documents, topics).toarray() / 1000
    found = rg.HsbmModel(tally(documents, words), overlap=True).level.mixtures
    np.testing.assert_allclose(aligned(found, truth), truth, atol=0.01)


@given(st.integers(0, 2**32), st.booleans())
def test_length_equals_the_definition(seed, grouped):
    rng = np.random.default_rng(seed)
    documents, words, topics = rng.integers(rng.integers(1, [[9], [30], [6]]), size=(3, 80))
    expected = slow.overlap_length(documents, words, topics if grouped else documents, topics)
    found = rg.overlap_description_length((documents, words, topics), group_documents=grouped)
    assert found == pytest.approx(expected, rel=1e-12)


def test_every_move_and_merge_changes_the_length_as_it_reports():
    rng = np.random.default_rng(0)
    documents, words, _ = with_shared_word(rng.dirichlet([0.02] * 3, 60), 150, rng)
    groups = np.minimum(np.arange(BANK + 1) // 10, 5)  # each topic is cut in two
    state = Overlap(Network(tally(documents, words), finest=True), groups)
    changes = []
    for step, target in [(state.dissolve, topic) for topic in range(6)] + [
        (state.move, w) for w in range(61)
    ]:
        before = state.length()
        changes.append(step(target))
        assert state.length() - before == pytest.approx(changes[-1], abs=1e-6)
    assert max(changes) == 0
    assert np.count_nonzero(changes) >= 3
    _, words, topics = state.tokens()
    assert (topics.max() + 1, len(set(topics[words == BANK]))) == (3, 2)
