import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gensim_rg as rg
from benchmarks.corpora import read_labelled
from gensim_rg.models.hsbm import screen
from gensim_rg.models.hsbm.blocks import joining_cost, load_item, shift
from gensim_rg.models.hsbm.combinatorics import log_factorial, log_partitions, log_table
from gensim_rg.models.hsbm.hierarchy import DOCUMENTS, SIDES, WORDS, Hierarchy, Network, int32_rows
from gensim_rg.models.hsbm.layout import lay_out
from gensim_rg.models.hsbm.moves import _run, best_groups, merge_groups, move_items
from gensim_rg.models.hsbm.screen import add_estimates, make_screen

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
        for sweep in (move_items, merge_groups):
            moved, change = sweep(hierarchy, side, heat, rng)
            assert moved.length - hierarchy.length == pytest.approx(change, abs=1e-7)
            assert heat or change <= 0
            upper, change = sweep(hierarchy.above(), side, heat, rng)
            assert hierarchy.topped_with(upper).length - hierarchy.length == pytest.approx(change, abs=1e-7)


@given(seeds, st.booleans())
def test_the_screen_is_exact_under_a_single_parent(seed, finest):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(3, (9, 12)) + np.eye(9, 12, dtype=int)
    hierarchy = Hierarchy.of(Network(counts, finest=finest), [[np.arange(9) % 3], [np.arange(12) % 4]])
    graph, blocks, bundle = lay_out(hierarchy, WORDS)
    load_item(bundle, blocks, graph, 0)
    shift(blocks, bundle, 0, -1)
    estimates = np.zeros(4, np.float32)
    add_estimates(log_table(), make_screen(log_table(), blocks), blocks, bundle, estimates)
    exact = [joining_cost(log_table(), blocks, bundle, group) for group in range(4)]
    assert np.diff(estimates) == pytest.approx(np.diff(exact), abs=1e-3)


def test_the_smaller_screen_of_a_large_level_makes_the_same_moves(monkeypatch):
    counts = np.random.default_rng(0).poisson(1, (40, 40))
    hierarchy = Hierarchy.of(Network(counts, finest=True), [[np.arange(40) % 15]] * 2)
    full, change = move_items(hierarchy, WORDS, 0.0, np.random.default_rng(0))
    monkeypatch.setattr(screen, "_LARGE", 0)
    small, _ = move_items(hierarchy, WORDS, 0.0, np.random.default_rng(0))
    assert change < 0
    np.testing.assert_equal(small.labels, full.labels)


def test_a_side_may_have_more_groups_than_the_noise_has_offsets():
    size = 40_000
    network = Network(np.ones((size, 1)), finest=True)
    hierarchy = Hierarchy.of(network, [[np.arange(size)], [np.zeros(1, int)]])
    labels = hierarchy.labels[DOCUMENTS][0].copy()
    change = _run(hierarchy, DOCUMENTS, labels, np.array([0]), False, 1.0, 0.0, np.random.default_rng(0))
    assert change == pytest.approx(
        hierarchy.relabelled(DOCUMENTS, labels).length - hierarchy.length, abs=1e-6
    )


def test_moves_at_temperature_one_follow_the_posterior():
    counts = np.array([[2, 1], [3, 1], [1, 2], [1, 3], [2, 1]])
    network, rng = Network(counts, finest=True), np.random.default_rng(0)
    options = [Hierarchy.of(network, [[np.array([0, 0, 1, 1, last])], [np.arange(2)]]) for last in (0, 1)]
    expected = 1 / (1 + math.exp(options[1].length - options[0].length))
    draws = []
    for _ in range(1500):
        labels = options[0].labels[DOCUMENTS][0].copy()
        _run(options[0], DOCUMENTS, labels, np.array([4]), False, 1.0, 0.0, rng)
        draws.append(labels[4])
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
