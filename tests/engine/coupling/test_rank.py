import numpy as np
import pytest
from scipy import sparse

from benchmarks.corpora import read_labelled
from benchmarks.planted import plant, plant_pairs, shuffle_tokens
from gensim_rg.engine.coupling.rank import Rank, WordCoupling, find_rank
from gensim_rg.inputs.corpus import as_corpus, compact


def rank_of(counts):
    return find_rank(compact(sparse.csr_array(counts)), np.random.default_rng(0))


def plain_eigenvalues(counts):
    rows, columns = (sums + 0.1 * sums.mean() for sums in (counts.sum(axis=1), counts.sum(axis=0)))
    scaled = counts / np.sqrt(np.outer(rows, columns))
    coupling = scaled @ scaled.T
    np.fill_diagonal(coupling, 0)
    return np.linalg.eigvalsh(coupling)[::-1]


def test_the_modes_are_those_of_the_dense_coupling():
    counts = compact(plant(5, 400, 60, 800, alpha=0.3).counts)
    modes = WordCoupling(counts).modes(5, np.random.default_rng(0))
    np.testing.assert_allclose(modes.values, plain_eigenvalues(counts.toarray())[:5], rtol=1e-3)


@pytest.mark.parametrize("length", [15, 100])
def test_the_noise_of_shuffled_words_ends_near_its_estimate(length):
    counts = compact(shuffle_tokens(plant(10, 600, length, 1500, eta=0.2).counts))
    assert 0.7 < plain_eigenvalues(counts.toarray())[1] / WordCoupling(counts).noise() < 1.1
    assert rank_of(counts) is None


@pytest.mark.parametrize(
    ("size", "settings"),
    [
        (2, {"alpha": 1}),
        (12, {"alpha": 1, "length": 150}),
        (12, {"alpha": 0.2, "skew": 1, "filler": 0.3, "burstiness": 0.3}),
        (10, {"length": 600, "num_words": 500}),  # all the noise is below zero
    ],
)
def test_the_rank_is_the_number_of_topics_however_they_mix(size, settings):
    assert rank_of(plant(size, 1500, **settings).counts).size == size


def test_a_word_that_two_documents_repeat_adds_nothing_to_the_rank():
    counts = plant_pairs(np.ones(5), 1000, 50, 1500, 0.3).counts.toarray()
    assert rank_of(np.column_stack([counts, 40.0 * (np.arange(1000) < 2)])).size == 5


def test_real_text_has_no_rank_even_in_several_languages(shared):
    texts = [read_labelled(shared / "corpora", name)[1][::5] for name in ("agnews4", "stackoverflow20")]
    assert rank_of(as_corpus(texts[0]).counts) is None
    assert rank_of(sparse.block_diag([as_corpus(each).counts for each in texts * 2])) is None


@pytest.mark.parametrize("counts", [np.eye(1), np.eye(30), np.ones((30, 3)), np.ones((3, 30))])
def test_counts_without_structure_have_no_rank(counts):
    assert rank_of(counts) is None


def test_the_gap_at_the_rank_outweighs_coarser_ones_and_removes_finer_ones():
    rank = Rank(None, np.zeros((9, 4)), weakest=0.5, edge=0.1, strength=30)
    assert rank.gaps(np.array([500, 80, 1, 2, 3, 900.0])).tolist() == [500, 80, 1, 110, 0, 0]
    assert (rank.most, rank._replace(weakest=0.12).most) == (4, 5)
