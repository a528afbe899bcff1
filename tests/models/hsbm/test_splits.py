import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_rg.models.hsbm import splits
from gensim_rg.models.hsbm.hierarchy import DOCUMENTS, SIDES, WORDS, Hierarchy, Network
from gensim_rg.models.hsbm.pooling import Rows


def split(counts):
    start = Hierarchy.undivided(Network(counts, finest=True))
    return splits.split_groups(start, dict.fromkeys(SIDES, 2), np.random.default_rng(0))


@given(st.integers(0, 2**32), st.sampled_from(SIDES))
def test_a_power_step_equals_its_definition(seed, side):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(1, (12, 9)) + np.eye(12, 9, dtype=int) + np.eye(12, 9, -3, dtype=int)
    network, own = Network(counts, finest=True), counts.T if side == WORDS else counts
    other, labels = rng.normal(size=own.shape[1]), np.arange(len(own), dtype=np.int32) % 3
    rows, degrees = network.rows[DOCUMENTS], network.degrees[side]
    pull = splits._pull(Rows(rows.indptr, rows.indices, rows.data), other, len(own), side)
    assert pull == pytest.approx(own @ other)
    axis = splits._standardized(pull, labels, degrees)
    for members in (labels == group for group in range(3)):
        weights = degrees[members]
        places = (pull[members] - weights * pull[members].sum() / weights.sum()) / (weights + degrees.mean())
        places -= np.average(places, weights=weights)
        assert axis[members] == pytest.approx(
            places / np.average(places**2, weights=weights) ** 0.5, abs=1e-6
        )


def test_a_split_parts_two_themes_and_leaves_the_rare_words_together():
    themes = np.kron(np.eye(2, dtype=int), np.full((10, 5), 4)) + 1
    documents, words = (levels[0] for levels in split(np.hstack([themes, np.eye(20, dtype=int)])).labels)
    assert (documents == documents[0]).tolist() == [True] * 10 + [False] * 10
    assert (words[:10] == words[0]).tolist() == [True] * 5 + [False] * 5
    assert len(set(words[10:])) == 1


def test_documents_are_split_when_all_of_them_have_few_words():
    assert split(np.kron(np.eye(2, dtype=int), np.ones((10, 2), int))).num_groups == (2, 2)


@pytest.mark.parametrize("limit", [2, 3, 4])
def test_no_side_grows_past_its_limit(limit):
    network = Network(np.kron(np.eye(4, dtype=int), np.ones((5, 5), int)) * 9 + 1, finest=True)
    start = Hierarchy.of(network, [[np.arange(20) // 10]] * 2)
    grown = splits.split_groups(start, dict.fromkeys(SIDES, limit), np.random.default_rng(0))
    assert grown.num_groups == (limit, limit)
