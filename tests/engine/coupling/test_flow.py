import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from benchmarks.planted import plant, shuffle_tokens
from gensim_rg.engine.coupling.agreement import adjusted_information, adjusted_rand, cohesion, overlaps
from gensim_rg.engine.coupling.coarsening import cheapest_merges, coarsen, settle
from gensim_rg.engine.coupling.flow import ladder
from gensim_rg.engine.coupling.hierarchy import link_levels
from gensim_rg.engine.coupling.neighbours import nearest
from gensim_rg.engine.coupling.search import search
from gensim_rg.engine.coupling.vectors import word_vectors
from gensim_rg.engine.tree import ancestors
from gensim_rg.inputs.corpus import compact

seeds = st.integers(0, 10**6)


def searched(counts):
    vectors = word_vectors(compact(counts), np.zeros(counts.shape[1], bool), None)
    return search(vectors, [np.zeros(counts.shape[0], int)], np.random.default_rng(0))


@given(seeds, st.booleans())
def test_merges_equal_a_search_from_scratch(seed, is_grouped):
    sums, groups = np.random.default_rng(seed).normal(size=(9, 4)), np.arange(9) % 2 * is_grouped
    left = dict(enumerate(sums))

    def cost(pair):
        a, b = left[pair[0]], left[pair[1]]
        return np.linalg.norm(a) + np.linalg.norm(b) - np.linalg.norm(a + b)

    for kept, emptied in cheapest_merges(sums, 7, groups).tolist():
        allowed = [(a, b) for a, b in itertools.combinations(left, 2) if groups[a] == groups[b]]
        assert (kept, emptied) == min(allowed, key=cost)
        left[kept] = left[kept] + left.pop(emptied)


def test_tied_merges_go_to_the_lowest_rows():
    merges = cheapest_merges(np.eye(2)[[0, 1, 1, 0, 1, 0]], 5).tolist()
    assert merges == [[0, 3], [0, 5], [1, 2], [1, 4], [0, 1]]


@given(seeds, st.integers(1, 12), st.integers(2, 12))
def test_a_step_leaves_exactly_the_size_asked_for_even_among_copies(seed, before, after):
    rng = np.random.default_rng(seed)
    points = np.eye(3, dtype=np.float32)[rng.integers(3, size=12)]
    labels = coarsen(points, rng.integers(before, size=12), after, np.ones(12), rng, 2)
    assert set(labels) == set(range(after))


@pytest.mark.parametrize(("size", "least"), [(400, 1), (4000, 0.99)])
def test_settling_the_doubtful_documents_follows_settling_all(size, least):
    rng = np.random.default_rng(0)
    truth = rng.integers(8, size=size)
    points = (np.eye(20)[truth] + 0.35 * rng.normal(size=(size, 20))).astype(np.float32)
    labels = start = np.where(rng.random(size) < 0.5, truth, rng.integers(8, size=size))
    for _ in range(4):
        sums = np.eye(8)[labels].T @ points
        labels = (points @ sums.T / np.linalg.norm(sums, axis=1)).argmax(axis=1)
    assert (settle(points, start, 8, 4) == labels).mean() >= least


def test_a_step_among_many_topics_asks_the_documents_that_matter():
    rng = np.random.default_rng(0)
    truth = np.arange(2000) % 50
    points = (np.eye(50)[truth] + 0.05 * rng.normal(size=(2000, 50))).astype(np.float32)
    labels = np.where(truth == 0, 1 + 49 * (np.arange(2000) > 1000), truth)  # one topic is joined and split
    labels[:100] = rng.integers(50, size=100)
    assert adjusted_rand_score(truth, coarsen(points, labels, 50, np.ones(2000), rng, 2)) == 1


def test_a_small_group_gets_a_topic_before_a_large_one_is_split():
    truth = np.repeat([0, 1], [990, 10])
    points, halves = np.eye(2, dtype=np.float32)[truth], np.arange(1000) % 2
    labels = coarsen(points, halves, 2, np.ones(1000), np.random.default_rng(0), 2)
    assert adjusted_rand_score(truth, labels) == 1


@given(seeds)
def test_agreement_equals_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    first = rng.integers(6, size=2000)
    second = np.where(rng.random(2000) < 0.5, first, rng.integers(6, size=2000))
    three = first, second, second // 2
    expected = np.mean([adjusted_rand_score(*pair) for pair in itertools.combinations(three, 2)])
    assert adjusted_rand(three, 6) == pytest.approx(expected)
    information = adjusted_information(first, second, 6, rng.permutation(2000))
    assert information == pytest.approx(adjusted_mutual_info_score(first, second), abs=0.01)
    either, both = ((first == 2) | (second == 4)).sum(), ((first == 2) & (second == 4)).sum()
    assert overlaps(first, second, (6, 6))[2, 4] == both / (either + 1)


def test_cohesion_of_separate_equal_topics_is_their_modularity():
    labels = np.arange(400) % 4
    neighbours = nearest(np.eye(4, dtype=np.float32)[labels])
    assert cohesion(labels, neighbours) == pytest.approx(0.75)
    assert cohesion(labels * 0, neighbours) == pytest.approx(0, abs=1e-6)


def test_the_tree_hangs_each_topic_under_the_one_that_took_its_documents():
    flow, sizes = searched(plant(12, 600, themes=3).counts).flow, ladder(20)
    linkage, nodes = link_levels(flow.modes, sizes, [flow.at(size).pooled for size in sizes])
    assert hierarchy.is_valid_linkage(linkage)
    for size, own in zip(sizes, nodes, strict=True):
        assert set(own) == set(ancestors(linkage, size)[:20])
    topics, themes = (nodes[sizes.index(size)][flow.at(size).pooled] for size in (12, 3))
    assert (ancestors(linkage, 3)[topics] == themes).mean() > 0.98


def test_planted_topics_replicate_and_those_of_shuffled_text_do_not():
    counts = plant(6, 600).counts
    assert searched(counts).stability(6).min() > 0.85
    shuffled = searched(shuffle_tokens(counts))
    assert max(shuffled.stability(size).max() for size in ladder(200)) < 0.5
    assert shuffled.finest(200) == 1
