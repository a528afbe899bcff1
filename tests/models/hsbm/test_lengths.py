import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import gensim_rg as rg
from benchmarks.corpora import read_labelled
from gensim_rg.models.hsbm import pooling, screen
from gensim_rg.models.hsbm.blocks import joining_cost, load_item, shift
from gensim_rg.models.hsbm.combinatorics import log_factorial, log_partitions, log_table
from gensim_rg.models.hsbm.hierarchy import DOCUMENTS, SIDES, WORDS, Hierarchy, Network, int32_rows
from gensim_rg.models.hsbm.layout import lay_out
from gensim_rg.models.hsbm.moves import Regrouping, best_groups

from . import slow

seeds = st.integers(0, 2**32)


def random_hierarchy(rng, scale=0.6):
    """Up to four levels with many small groups, so that moves empty groups at several levels at once."""
    shape = rng.integers(2, 16, size=2)
    counts = rng.poisson(rng.exponential(scale, shape))
    counts[:, 0] += 1
    counts[0] += 1
    depth = rng.integers(1, 5)
    labels = [[rng.integers(rng.integers(1, size + 1), size=size) for _ in range(depth)] for size in shape]
    return counts, Hierarchy.of(Network(counts, finest=True), labels)


@pytest.mark.parametrize("n", [0, 1, 20, 2**17 - 1, 2**17, 2 * 10**9])
def test_log_factorial(n):
    assert log_factorial(log_table(), n) == pytest.approx(math.lgamma(n + 1), rel=1e-14)


@pytest.mark.parametrize("total", [1, 7, 767, 768, 3000])
def test_log_partitions_is_exact_when_small_and_close_when_large(total):
    for parts in (1, 2, 3, 10, 19, 20, 38, 39, 100, 700, 5000):
        expected = math.log(slow.partitions(total, parts))
        assert log_partitions(log_table(), total, parts) == pytest.approx(
            expected, abs=1e-9 if total < 768 else 0.02
        )


def test_from_partition_gives_graph_tools_length_on_a_synthetic_corpus():
    fit = json.loads(Path(__file__).with_name("graph-tool-lengths.json").read_text())
    model = rg.HsbmModel.from_partition(np.array(fit["counts"]), fit["levels"])
    assert model.description_length == pytest.approx(fit["description_length"], rel=1e-9)


def test_from_partition_gives_graph_tools_lengths_on_real_text(shared):
    texts = read_labelled(shared / "corpora", "wiki63")[1]
    for fit in json.loads((shared / "reference/hsbm-partitions.json").read_text())["fits"]:
        levels = [(level["documents"], level["words"]) for level in fit["levels"]]
        model = rg.HsbmModel.from_partition(texts, levels)
        assert model.description_length == pytest.approx(fit["description_length"], rel=2e-6)


@given(seeds)
def test_length_equals_the_definition(seed):
    counts, hierarchy = random_hierarchy(np.random.default_rng(seed))
    assert hierarchy.length == pytest.approx(slow.nested_length(counts, hierarchy.labels), rel=1e-12)
    assert hierarchy.in_tree_order().length == pytest.approx(hierarchy.length, rel=1e-12)


@given(seeds, st.sampled_from([0.6, 40, 20_000]))
def test_every_single_move_costs_what_a_recount_says(seed, scale):
    rng = np.random.default_rng(seed)
    _, hierarchy = random_hierarchy(rng, scale)
    for _ in range(hierarchy.depth):
        side = int(rng.integers(2))
        graph, blocks, bundle = lay_out(hierarchy, side)
        labels = hierarchy.labels[side][0].copy()
        item = int(rng.integers(len(labels)))
        load_item(bundle, blocks, graph, item)
        shift(blocks, bundle, int(labels[item]), -1)
        staying = joining_cost(log_table(), blocks, bundle, int(labels[item]))
        for labels[item] in range(hierarchy.num_groups[side]):
            change = joining_cost(log_table(), blocks, bundle, int(labels[item])) - staying
            assert change == pytest.approx(
                hierarchy.relabelled(side, labels).length - hierarchy.length, abs=1e-6
            )
        hierarchy = hierarchy.above()


@given(seeds, st.sampled_from([0.6, 40]), st.sampled_from([0.0, 3.0, 1000.0]))
def test_sweeps_of_moves_and_merges_change_the_whole_length_as_they_report(seed, scale, heat):
    rng = np.random.default_rng(seed)
    _, hierarchy = random_hierarchy(rng, scale)
    for side in SIDES:
        for part, whole in ((hierarchy, lambda moved: moved), (hierarchy.above(), hierarchy.topped_with)):
            if part.num_groups[side] > 1:
                regrouping = Regrouping(part, side, rng)
                for sweep in (regrouping.move, regrouping.merge):
                    sweep(heat)
                    change = whole(regrouping.result()).length - hierarchy.length
                    assert change == pytest.approx(regrouping.change, abs=1e-7)
                    assert heat or regrouping.change <= 0


@given(seeds, st.booleans())
def test_pooling_adds_up_the_cells_however_it_is_sliced(seed, alone):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(0.5, rng.integers(1, 12, size=2))
    rows, columns = (rng.integers(4, size=size, dtype=np.int32) for size in counts.shape)
    rows = np.arange(len(counts)) if alone else rows
    expected = np.zeros((rows.max() + 1, columns.max() + 1), int)
    np.add.at(expected, np.ix_(rows, columns), counts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pooling, "_MOST_CELLS", rng.integers(1, 30))
        found = pooling.pool(int32_rows(counts), None if alone else rows, columns)
    assert len(found.data) == np.count_nonzero(expected)
    np.testing.assert_array_equal(sparse.csr_array(found[::-1], shape=expected.shape).toarray(), expected)


@pytest.mark.parametrize(("finest", "scale"), [(True, 2), (False, 2), (True, 700)])
def test_under_a_single_parent_the_shortlists_hold_the_best_groups_within_the_margin(finest, scale):
    rng, num_groups = np.random.default_rng(0), screen.PANEL + 20
    counts = rng.poisson(rng.exponential(scale, (9, 200))) + 1
    labels = np.arange(200, dtype=np.int32) % num_groups
    labels[labels == 0], labels[0] = 1, 0  # alone in its group, so it gets a full list
    hierarchy = Hierarchy.of(Network(counts, finest=finest), [[np.arange(9) % 3], [labels]])
    graph, blocks, bundle = lay_out(hierarchy, WORDS)
    degrees, noise, windows = (
        counts.sum(axis=0),
        rng.normal(size=300).astype(np.float32),
        rng.integers(99, size=200),
    )
    lists = screen.shortlists(graph, blocks, labels, degrees, noise, windows)
    assert (lists[0] >= 0).all()
    slack = 0.02 if scale < 100 else 0.5  # ln q is taken along chords
    for item, own in list(enumerate(labels))[1:]:
        load_item(bundle, blocks, graph, item)
        shift(blocks, bundle, own, -1)
        costs = np.array([joining_cost(log_table(), blocks, bundle, group) for group in range(num_groups)])
        shift(blocks, bundle, own, 1)
        costs += noise[windows[item] :][:num_groups]
        limit = costs[own] + screen._MARGIN_PER_EDGE * degrees[item]
        expected = np.minimum(np.sort(np.delete(costs, own))[: lists.shape[1]], limit)
        assert np.where(lists[item] >= 0, costs[lists[item]], limit) == pytest.approx(expected, abs=slack)


def test_a_side_may_have_more_groups_than_the_noise_has_offsets():
    size = 17_000
    hierarchy = Hierarchy.of(
        Network(np.ones((size, 1)), finest=True), [[np.arange(size)], [np.zeros(1, int)]]
    )
    regrouping = Regrouping(hierarchy, DOCUMENTS, np.random.default_rng(0))
    regrouping.move(1.0)
    assert regrouping.change == pytest.approx(regrouping.result().length - hierarchy.length, abs=1e-4)


def test_moves_at_temperature_one_follow_the_posterior():
    counts = np.array([[60, 2], [50, 3], [2, 40], [1, 30], [1, 1]])  # only the last has a choice
    network, rng = Network(counts, finest=True), np.random.default_rng(0)
    options = [Hierarchy.of(network, [[np.array([0, 0, 1, 1, last])], [np.arange(2)]]) for last in (0, 1)]
    expected = 1 / (1 + math.exp(options[1].length - options[0].length))
    draws = []
    for _ in range(1500):
        regrouping = Regrouping(options[0], DOCUMENTS, rng)
        regrouping.move(1.0)
        draws.append(regrouping.result().labels[DOCUMENTS][0][4])
    assert 0.55 < expected < 0.9
    assert np.mean(draws) == pytest.approx(expected, abs=0.04)


@given(seeds)
def test_a_newcomer_joins_the_group_that_a_recount_prefers(seed):
    rng = np.random.default_rng(seed)
    counts, hierarchy = random_hierarchy(rng)
    newcomer = counts[rng.integers(len(counts))] * rng.integers(1, 3)
    network, (documents, words) = Network(np.vstack([counts, newcomer]), finest=True), hierarchy.labels
    lengths = [
        Hierarchy.of(network, [[np.append(documents[0], group), *documents[1:]], words]).length
        for group in range(hierarchy.num_groups[DOCUMENTS])
    ]
    [chosen] = best_groups(hierarchy, DOCUMENTS, int32_rows(newcomer[None]))
    assert lengths[chosen] == pytest.approx(min(lengths), abs=1e-8)
