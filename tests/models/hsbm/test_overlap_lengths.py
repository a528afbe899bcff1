import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import gensim_rg as rg
from gensim_rg.models.hsbm.hierarchy import SIDES, Hierarchy, Network
from gensim_rg.models.hsbm.labelled import profiles, tally
from gensim_rg.models.hsbm.mixed import MixedHierarchy
from gensim_rg.models.hsbm.mixture_prior import ComparablePrior, MixturePrior
from gensim_rg.models.hsbm.overlap import Sweep

from . import slow
from .test_lengths import random_hierarchy, seeds


def graph_tool_cases(name):
    return json.loads(Path(__file__).with_name(name).read_text())["cases"]


def prior_length(prior, degrees):
    return prior(profiles(sparse.csr_array(degrees)), degrees.shape[1]).length()


def random_mixed(rng):
    """A random hierarchy's tokens, with some of their ends moved to other groups."""
    _, plain = random_hierarchy(rng, rng.choice([0.6, 3]))
    nodes, groups = MixedHierarchy.unmixed(plain).ends(0), []
    for side in SIDES:
        own = plain.labels[side][0][nodes[side]]
        groups.append(np.where(rng.random(len(own)) < rng.choice([0, 0.3]), rng.permutation(own), own))
    return nodes, groups, MixedHierarchy.of(nodes, groups, [levels[1:] for levels in plain.labels])


@pytest.mark.parametrize("form", ["documents_alone", "documents_grouped"])
@pytest.mark.parametrize("case", graph_tool_cases("graph-tool-overlap-lengths.json"), ids=lambda c: c["name"])
def test_one_level_has_graph_tools_terms_with_a_bipartite_edge_prior(case, form):
    documents, words, topics = (np.array(case[name]) for name in ("documents", "words", "topics"))
    terms, is_grouped = case[form], form == "documents_grouped"
    sides = [(documents, topics if is_grouped else documents), (words, topics)]
    priors = sum(prior_length(MixturePrior, slow.degree_table(*side)) for side in sides)
    assert priors == pytest.approx(terms["partition_dl"] + terms["degree_dl"], rel=1e-13)
    edge_prior = slow.log_multisets(terms["document_groups"] * terms["word_groups"], len(topics))
    found = rg.overlap_description_length((documents, words, topics), group_documents=is_grouped)
    assert found - edge_prior == pytest.approx(terms["total_without_edges_dl"], rel=1e-13)


@pytest.mark.parametrize("case", graph_tool_cases("graph-tool-nested-overlap-lengths.json"))
def test_the_nested_length_with_the_published_priors_is_graph_tools(case):
    upper = [[np.array(level[side]) for level in case["upper"]] for side in SIDES]
    mixed = MixedHierarchy.of(np.array(case["nodes"]), np.array(case["groups"]), upper)
    assert mixed.length(MixturePrior) == pytest.approx(case["description_length"], rel=1e-13)


@given(seeds, st.booleans())
def test_one_level_equals_the_definition(seed, grouped):
    rng = np.random.default_rng(seed)
    documents, words, topics = rng.integers(rng.integers(1, [[9], [30], [6]]), size=(3, 80))
    expected = slow.overlap_length(documents, words, topics if grouped else documents, topics)
    found = rg.overlap_description_length((documents, words, topics), group_documents=grouped)
    assert found == pytest.approx(expected, rel=1e-12)


@given(seeds)
def test_the_comparable_length_equals_the_definition(seed):
    nodes, groups, mixed = random_mixed(np.random.default_rng(seed))
    expected = slow.labelled_length(*nodes, *groups, comparable=True) + mixed.parts.above().length
    expected += slow.log_multisets(3, len(nodes[0])) + 2 * math.log(2)
    assert mixed.length(ComparablePrior) == pytest.approx(expected, abs=0.02 * (len(nodes[0]) >= 768) + 1e-9)


@given(seeds)
def test_without_overlap_the_comparable_length_is_the_plain_one(seed):
    _, plain = random_hierarchy(np.random.default_rng(seed))
    assert MixedHierarchy.unmixed(plain).length(ComparablePrior) == pytest.approx(plain.length, rel=1e-12)


def test_the_comparable_prior_of_all_overlapping_degrees_sums_to_at_most_one():
    num_nodes, totals = 3, (4, 3, 2)
    splits = [[k for k in itertools.product(range(e + 1), repeat=num_nodes) if sum(k) == e] for e in totals]
    tables = [np.array(columns).T for columns in itertools.product(*splits)]
    overlapping = [table for table in tables if table.any(axis=1).all() and (table > 0).sum() > num_nodes]
    chances = [math.exp(-prior_length(ComparablePrior, table)) for table in overlapping]
    assert 0 < sum(chances) <= 1 / num_nodes  # the share of this number of groups


def test_only_the_published_priors_see_mixed_documents_in_noise():
    counts = np.random.default_rng(0).multinomial(200, np.full(20, 1 / 20), 300)
    network = Network(counts, finest=True)
    arbitrary = Hierarchy.of(network, [[np.zeros(300, int)], [np.arange(20) % 10]])
    mixed, plain = MixedHierarchy.unmixed(arbitrary).following_topics(0), Hierarchy.undivided(network)
    assert mixed.length(MixturePrior) + 1000 < plain.length < mixed.length(ComparablePrior)


@given(seeds, st.sampled_from(SIDES), st.sampled_from([MixturePrior, ComparablePrior]))
def test_a_sweep_changes_the_whole_length_as_it_reports(seed, side, prior):
    rng = np.random.default_rng(seed)
    nodes, _, mixed = random_mixed(rng)
    if mixed.parts.num_groups[side] == 1:
        return
    sweep = Sweep(mixed, side, prior)
    changes = list(sweep.steps(rng))
    result = sweep.result()
    assert max(changes) <= 0
    assert result.length(prior) - mixed.length(prior) == pytest.approx(sum(changes), abs=1e-7)
    ends = (owners[parts] for owners, parts in zip(result.owners, result.ends(0), strict=True))
    np.testing.assert_array_equal(tally(*ends).toarray(), tally(*nodes).toarray())
