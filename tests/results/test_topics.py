from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

from gensim_rg.results.topics import describe_all_cuts

from .builders import made_up


def test_a_cut_lists_words_sizes_and_parents(any_suggestion):
    tree = any_suggestion.tree
    assert len(any_suggestion.topics()) == any_suggestion.num_topics
    for size in (1, 3, tree.size):
        table, counts = any_suggestion.topics(size, num_words=3), tree.cut(size).counts
        assert list(table.index) == list(range(size))
        assert table.share.sum() == pytest.approx(1) and table.share.is_monotonic_decreasing
        np.testing.assert_allclose(table.tokens, counts.sum(axis=1))
        assert set(table.parents.sum()) == set(tree.leaves)
        for words, row in zip(table.words, counts, strict=True):
            assert words == [
                tree.vocabulary[i] for i in np.argsort(-row * tree.salience, kind="stable")[:3] if row[i]
            ]


def test_scipy_cuts_the_linkage_into_the_same_parents(any_suggestion):
    linkage, leaves = any_suggestion.linkage, any_suggestion.tree.leaves
    assert hierarchy.is_valid_linkage(linkage) and hierarchy.is_monotonic(linkage)
    groups = hierarchy.fcluster(linkage, 3, "maxclust")
    expected = [np.unique(leaves[groups == group]).tolist() for group in (1, 2, 3)]
    assert sorted(any_suggestion.topics(3).parents) == sorted(expected)


@given(st.integers(2, 20), st.integers(0, 99), st.sampled_from([0.0, 0.5, 0.99]))
def test_describing_all_cuts_agrees_with_cutting_each(size, seed, stage_ratio):
    suggestion = made_up(size, [f"w{i}" for i in range(150)], seed, stage_ratio)
    described = list(describe_all_cuts(suggestion.tree, 4))
    for num_topics in range(1, size + 1):
        found = [
            (topic.node, topic.tokens, [f"w{i}" for i in topic.word_ids])
            for topic in described
            if topic.fewest <= num_topics <= topic.most
        ]
        table = suggestion.topics(num_topics, 4)
        assert sorted(found) == sorted(zip(table.node, table.tokens, table.words, strict=True))


def test_curves_hold_every_model_and_its_support(full, bare):
    table = full.curves()
    for name, estimate in full.estimates.items():
        rows = table[table.model == name]
        assert list(rows.num_topics) == list(range(1, 13))
        np.testing.assert_array_equal(rows.support, estimate.support)
        np.testing.assert_array_equal(rows.entropy, [np.nan, *estimate.curve.entropy[::-1]])
    assert list(bare.curves()) == ["model", "num_topics", "entropy", "energy", "density", "log_partition"]


@pytest.mark.parametrize("method", ["topics", "to_gensim", "to_tomotopy", "plot_tree"])
@pytest.mark.parametrize(("size", "error"), [(0, ValueError), (13, ValueError), (2.5, TypeError)])
def test_an_impossible_size_is_refused(full, method, size, error):
    with pytest.raises(error, match="num_topics must be"):
        getattr(full, method)(num_topics=size)


def test_a_word_of_one_document_describes_no_topic_of_several(fitted):
    word = fitted.topics().distinctive[0][0]
    dfs = np.where(np.array(fitted.tree.vocabulary) == word, 1, fitted.tree.usage.dfs)

    def first_topic(num_documents):
        usage = replace(fitted.tree.usage, dfs=dfs, num_documents=num_documents)
        return replace(fitted, tree=replace(fitted.tree, usage=usage)).topics().iloc[0]

    assert word not in [*first_topic(300).distinctive, *first_topic(300)["name"].split(", ")]
    assert word in first_topic(4).distinctive
