import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.planted import plant, shuffle_tokens
from gensim_rg.engine.coupling.coarsening import cheapest_merges, coarsen
from gensim_rg.engine.coupling.neighbours import NeighbourGraph, cohesion
from gensim_rg.engine.coupling.significance import topic_signal
from gensim_rg.engine.coupling.weighted_corpus import fit_alpha
from gensim_rg.engine.coupling.weighting import damped, specificity
from gensim_rg.engine.coupling.word_pairs import PairCounter, filler_topics, spectral_gaps
from gensim_rg.engine.em import Factors
from gensim_rg.inputs.corpus import as_corpus

seeds = st.integers(0, 10**6)


@given(seeds)
def test_word_pairs_equal_a_count_of_every_pair(seed):
    rng = np.random.default_rng(seed)
    counts, words = rng.poisson(0.4, (12, 9)), rng.random((9, 3)) + 0.01
    counts[0, :2] = 1
    topic_given_word, expected = words / words.sum(axis=1)[:, None], np.zeros((3, 3))
    for document in counts:
        tokens = np.repeat(np.arange(9), document)
        pairs = [(v, w) for v, w in itertools.product(tokens, tokens) if v != w]
        for v, w in pairs:
            expected += np.outer(topic_given_word[v], topic_given_word[w]) * len(tokens) / len(pairs)
    corpus = as_corpus(counts)
    np.testing.assert_allclose(
        PairCounter(corpus).joint(Factors(corpus, words)), expected / expected.sum(), atol=1e-5
    )


@given(seeds)
def test_neighbours_and_links_equal_a_dense_search(seed):
    rng = np.random.default_rng(seed)
    counts = rng.random((140, 60)) * (rng.random((140, 60)) < 0.05) + np.eye(60)[rng.integers(60, size=140)]
    corpus = as_corpus(counts)
    graph, vectors = NeighbourGraph(corpus, 20, rng), counts * specificity(corpus)
    vectors /= np.linalg.norm(vectors, axis=1)[:, None]
    similarity = vectors @ vectors.T * (1 - np.eye(140))
    found = np.where(graph.neighbours >= 0, np.take_along_axis(similarity, graph.neighbours, axis=1), 0)
    np.testing.assert_allclose(found, -np.sort(-similarity)[:, :35], atol=2e-4)

    mixtures, links = rng.random((140, 4)), np.zeros((4, 4))
    for (document, rank), other in np.ndenumerate(graph.neighbours):
        links[mixtures[document].argmax(), mixtures[other].argmax()] += (other >= 0) / (rank + 20)
    np.testing.assert_allclose(graph.joint(mixtures), (links + links.T) / (2 * links.sum()))


@given(seeds)
def test_merges_equal_a_search_from_scratch(seed):
    links = np.random.default_rng(seed).random((7, 7)) + 3 * np.eye(7)
    links = (links + links.T) / (2 * links.sum())
    groups = {topic: [topic] for topic in range(7)}

    def score(members):
        inside = links[np.ix_(members, members)].sum()
        return inside * np.log(inside / links[members].sum() ** 2)

    def cost(pair):
        left, right = groups[pair[0]], groups[pair[1]]
        return (score(left) + score(right) - score(left + right)) / np.sqrt(
            links[left].sum() * links[right].sum()
        )

    for a, b in cheapest_merges(links, 5):
        assert (a, b) == min(itertools.combinations(groups, 2), key=cost)
        groups[a] += groups.pop(b)


def test_cohesion_of_separate_equal_topics_is_ln_k():
    assert cohesion(np.eye(7) / 7) == pytest.approx(np.log(7))


def pieces_of(profiles):
    """The word pairs of topics with the given (documents, topics) shares."""
    return profiles.T @ profiles / (profiles.T @ profiles).sum()


def test_the_gap_is_at_the_true_size_however_topics_are_cut():
    gaps = spectral_gaps(pieces_of(np.repeat(np.eye(4), [1, 2, 3, 4], axis=1)))
    assert gaps.argmax() + 2 == 4


def test_filler_dissolves_and_halves_merge():
    joint = pieces_of(np.array([[2, 0, 0, 0, 1], [0, 1, 0, 1, 1], [0, 0, 2, 0, 1]]))
    assert coarsen(joint, joint, filler_topics(joint, 0.5), 2).destination.tolist() == [0, 1, 2, 1, -1]


def test_words_found_everywhere_fade():
    counts = np.hstack([np.repeat(np.eye(4), 5, axis=0), np.full((20, 1), 7)])
    np.testing.assert_allclose(damped(as_corpus(counts)).counts.toarray()[0], [1, 0, 0, 0, 0.03], rtol=1e-5)


def test_alpha_is_recovered_from_mixtures():
    alpha = np.array([0.1, 0.3, 0.6, 1.0])
    np.testing.assert_allclose(fit_alpha(np.random.default_rng(0).dirichlet(alpha, 20_000)), alpha, rtol=0.05)


def test_the_signal_of_shuffled_text_is_a_standard_score():
    counts, rng = plant(5, 200, 40, 500, filler=0.3).counts, np.random.default_rng(0)
    signals = [topic_signal(as_corpus(shuffle_tokens(counts, seed)), rng) for seed in range(20)]
    assert abs(np.mean(signals)) < 0.8
    assert 0.5 < np.std(signals) < 1.8
    assert topic_signal(as_corpus(counts), rng) > 50
