import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.planted import plant
from gensim_rg.engine.tail.profiles import Profiles, words_by_topic
from gensim_rg.engine.tail.survey import held_words
from gensim_rg.runtime.simd import SEARCH_SIZE


def slow_gains(held, labels, background, row, is_member):
    """Each word's nats in each topic, from the dense formula."""
    gains = []
    for topic in range(labels.max() + 1):
        counts = held[labels == topic].sum(axis=0)
        total, counts = counts.sum() + 100, counts - 0.5
        left = 1 - np.maximum(counts / total - 2 * background, 0).sum()
        others = counts - (is_member and labels[row] == topic)
        chances = left * background + np.maximum(others / total - 2 * background, 0)
        gains.append((np.log(chances / background)[held[row] > 0], np.log(left)))
    return gains


@given(seed=st.integers(0, 1000), size=st.integers(1, 6), is_member=st.booleans())
def test_judging_agrees_with_the_dense_formula(seed, size, is_member):
    held = held_words(plant(3, 40, 25, 150, seed=seed).counts, np.arange(150) < 5)
    labels = np.random.default_rng(seed).permutation(40) % (size + 1) - 1
    background = (held.sum(axis=0) + 0.1) / (held.sum() + 15)
    profiles = Profiles.fit(words_by_topic(held.T.tocsr(), labels, size), background)
    judged = profiles.judge(held, labels if is_member else None)
    priors = np.log(np.bincount(labels + 1)[1:]) * is_member
    for row in range(40):
        gains = slow_gains(held.toarray(), labels, background, row, is_member)
        totals = np.array([each.sum() for each, _ in gains])
        best, *others = np.argsort(-(totals + priors), kind="stable")
        by_word, cost = gains[best]
        assert judged.topic[row] == best
        assert judged.gain[row] == pytest.approx(totals[best], abs=1e-3)
        assert judged.rival_gain[row] == pytest.approx(max([0, *totals[others[:1]]]), abs=1e-3)
        two_best = np.sort(by_word - cost)[-2:].sum()
        assert judged.broad_gain[row] == pytest.approx(totals[best] - two_best, abs=1e-3)


@given(seed=st.integers(0, 1000), size=st.integers(1, 6))
def test_gains_between_topics_are_the_sums_over_their_documents(seed, size):
    held = held_words(plant(3, 40, 25, 150, seed=seed).counts, np.arange(150) < 5)
    labels = np.random.default_rng(seed).permutation(40) % (size + 1) - 1
    background = (held.sum(axis=0) + 0.1) / (held.sum() + 15)
    counts, expected = words_by_topic(held.T.tocsr(), labels, size), np.zeros((size, size))
    for row in np.flatnonzero(labels >= 0):
        gains = slow_gains(held.toarray(), labels, background, row, True)
        expected[labels[row]] += [each.sum() for each, _ in gains]
    np.testing.assert_allclose(Profiles.fit(counts, background).gains_between(counts), expected, atol=1e-2)


@given(seed=st.integers(0, 1000), size=st.integers(1, 50))
def test_counting_agrees_with_sums_of_rows(seed, size):
    held = held_words(plant(3, 40, 25, 150, seed=seed).counts, np.arange(150) < 5)
    labels = np.random.default_rng(seed).integers(-1, size, 40)
    expected = [held.toarray()[labels == topic].sum(axis=0) for topic in range(size)]
    np.testing.assert_array_equal(words_by_topic(held.T.tocsr(), labels, size).toarray().T, expected)


@pytest.mark.parametrize("is_member", [False, True])
def test_judging_by_words_that_more_topics_use_than_one_search_covers(is_member):
    held = held_words(plant(2, 450, 25, 150).counts, np.zeros(150, bool))
    labels, background = np.arange(450) % 150, np.full(150, 1e-4)
    profiles = Profiles.fit(words_by_topic(held.T.tocsr(), labels, 150), background)
    assert np.diff(profiles.bounds).max() > 2 * SEARCH_SIZE
    judged = profiles.judge(held, labels if is_member else None)
    for row in range(0, 450, 15):
        gains = slow_gains(held.toarray(), labels, background, row, is_member)
        totals = sorted(each.sum() for each, _ in gains)
        by_word, cost = gains[judged.topic[row]]
        found = judged.rival_gain[row], judged.gain[row], judged.broad_gain[row]
        broad = by_word.sum() - np.sort(by_word - cost)[-2:].sum()
        assert found == pytest.approx([*totals[-2:], broad], abs=1e-3)
