import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy

import gensim_rg as rg

from ..engine import slow


def random_model(seed, num_topics=9, num_words=60):
    rng = np.random.default_rng(seed)
    counts = rng.gamma(0.2, 40, (num_topics, num_words)) * (rng.random((num_topics, num_words)) < 0.7)
    return counts, rng.uniform(0.1, 2, num_topics)


@pytest.mark.parametrize("name", ["plsa_entropy", "plsa_kl", "vlda_entropy", "vlda_kl", "gibbs_kl"])
def test_matches_the_authors_curves(name):
    published = json.loads(Path(__file__).with_name("published-curves.json").read_text())
    rule, select = name.split("_")
    solution = rg.TopicSolution.from_counts(published["counts"], published["eta"], published["alpha"])
    curve = rg.renormalize(solution, select, merge=rule)
    assert curve.num_topics.tolist() == published["num_topics"]
    np.testing.assert_allclose(curve.entropy, published["entropy"][name], rtol=0, atol=1e-9)


@pytest.mark.parametrize("rule", ["plsa", "vlda", "gibbs"])
@pytest.mark.parametrize("select", ["entropy", "kl", "random"])
@given(seed=st.integers(0, 10**6), size=st.integers(2, 12), eta=st.sampled_from([0.0, 0.01, 0.5, "by word"]))
def test_equals_a_full_recount(rule, select, seed, size, eta):
    counts, alpha = random_model(seed, size)
    eta = np.linspace(0.01, 1, counts.shape[1]) if eta == "by word" else eta
    curve = rg.renormalize(rg.TopicSolution.from_counts(counts, eta, alpha), select, merge=rule, runs=1)
    drawn = iter(curve.linkage[:, :2])
    choose = {
        "entropy": lambda phi, _: slow.least_entropy(phi),
        "kl": lambda phi, _: slow.least_divergence(phi),
        "random": lambda _, nodes: sorted(nodes.index(node) for node in next(drawn)),
    }[select]
    expected, joined = slow.renormalize(counts, eta, alpha, rule, choose)
    np.testing.assert_allclose(
        [curve.density, curve.energy, curve.entropy, curve.log_partition], expected, atol=1e-10
    )
    assert curve.linkage[:, :2].tolist() == joined
    assert hierarchy.is_valid_linkage(curve.linkage)


def test_random_pairs_are_uniform_and_runs_are_averaged():
    solution = rg.TopicSolution.from_phi(random_model(0, 4)[0])
    singles = [rg.renormalize(solution, "random", runs=1, random_state=seed) for seed in range(600)]
    first_pairs = Counter(tuple(curve.linkage[0, :2]) for curve in singles)
    assert len(first_pairs) == 6
    assert min(first_pairs.values()) > 70
    averaged = rg.renormalize(solution, "random", runs=600)
    np.testing.assert_allclose(
        averaged.entropy, np.mean([curve.entropy for curve in singles], axis=0), rtol=0.01
    )
    np.testing.assert_array_equal(averaged.entropy, rg.renormalize(solution, "random", runs=600).entropy)


def test_tiny_alphas_do_not_underflow():
    phi = random_model(1)[0]
    curve = rg.renormalize(rg.TopicSolution.from_phi(phi, np.full(len(phi), 1e-5)))
    assert np.isfinite(curve.entropy).all()
    assert curve.entropy[1] == pytest.approx(rg.renormalize(rg.TopicSolution.from_phi(phi)).entropy[1])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_dead_topics_take_no_part(dtype):
    live = random_model(2, 5, 161)[0].astype(dtype)
    padded = np.insert(live, [1, 4], [np.full(161, 1 / 161), np.zeros(161)], axis=0)
    curve = rg.renormalize(padded)
    np.testing.assert_array_equal(curve.entropy, rg.renormalize(live).entropy)
    assert curve.leaves.tolist() == [0, 2, 3, 4, 6]
    assert rg.renyi_entropy(padded) == pytest.approx(curve.entropy[0])


@pytest.mark.parametrize("select", ["entropy", "kl"])
def test_ties_go_to_the_lowest_topics(select):
    assert rg.renormalize(np.tile([5.0, 3, 1, 1, 0], (4, 1)), select).linkage[0, :2].tolist() == [0, 1]


def test_topics_that_merge_into_a_flat_one():
    curve = rg.renormalize(np.array([[1.0, 1, 0, 0], [0, 0, 1, 1], [1, 1, 1, 0]]))
    assert curve.density.tolist() == [7 / 12, 3 / 8]


@pytest.mark.parametrize(
    ("phi", "options", "message"),
    [
        ([[1, np.nan], [1, 2]], {}, "NaN"),
        ([[1, -1], [1, 2]], {}, "negative"),
        ([[1, 1], [1, 2]], {}, "two live topics"),
        ([1, 2], {}, "topics x words"),
        ([[3, 1], [1, 2]], {"select": "nearest"}, "select must be"),
        ([[3, 1], [1, 2]], {"merge": "vlda"}, "needs alpha"),
        ([[3, 1], [1, 2]], {"merge": "gibbs"}, "needs counters"),
        ([[3, 1], [1, 2]], {"select": "random", "runs": 0}, "runs must be"),
    ],
)
def test_bad_input_names_its_cause(phi, options, message):
    with pytest.raises(ValueError, match=message):
        rg.renormalize(np.array(phi), **options)


def test_a_model_past_the_limits_is_refused_before_it_is_copied():
    with pytest.raises(ValueError, match="would need about 90.2 GB"):
        rg.TopicSolution.from_phi(np.broadcast_to(1.0, (2000, 1_000_000)))
