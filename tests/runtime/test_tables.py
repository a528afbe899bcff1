import numpy as np
import pytest

import gensim_rg as rg
from gensim_rg.engine.tree import Stage
from gensim_rg.inputs.trained.alignment import word_counts_in
from gensim_rg.runtime import tables


@pytest.mark.parametrize("order", "CF")
def test_small_blocks_give_what_whole_tables_do(order, monkeypatch):
    monkeypatch.setattr(tables, "_CELLS_PER_BLOCK", 20)
    rng = np.random.default_rng(0)
    counts, eta = np.array(rng.poisson(2, (7, 9)), np.float32, order=order), rng.random((7, 9))
    counts[3] = 0
    solution = rg.TopicSolution.from_counts(counts, eta, vocabulary=list("abcdefghi"))
    np.testing.assert_allclose(solution.phi, (counts + eta) / (counts + eta).sum(axis=1, keepdims=True))
    backwards = word_counts_in(tuple("ihgfedcba"), 9, solution)
    np.testing.assert_array_equal(backwards, np.delete(counts, 3, axis=0).T[::-1])
    np.testing.assert_array_equal(
        Stage.from_dense(np.arange(7), counts.T, np.ones(7)).counts.toarray(), counts
    )
