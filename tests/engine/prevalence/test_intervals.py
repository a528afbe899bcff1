import numpy as np
import pytest
from scipy.stats import binomtest

from gensim_rg.engine.prevalence.intervals import GroupMeans


def estimates(hits, size, copies=1, num_sampled=10**9):
    """The first topic's share and interval in one group of pure documents."""
    means = GroupMeans(1, 2)
    means.add(np.eye(2)[1 * (np.arange(size) >= hits)], np.zeros(size, int), np.broadcast_to(copies, size))
    return [each[0, 0] for each in means.estimates(num_sampled)]


@pytest.mark.parametrize(("hits", "size"), [(0, 1), (0, 20), (3, 20), (40, 100), (1000, 1000)])
def test_pure_documents_get_wilsons_interval(hits, size):
    share, *ends = estimates(hits, size)
    assert share == hits / size
    np.testing.assert_allclose(ends, binomtest(hits, size).proportion_ci(method="wilson"), atol=0.015)


def test_one_document_copied_many_times_leaves_the_share_in_doubt():
    share, low, _ = estimates(500, 1000, np.repeat([500, 1], 500))
    assert share == 0.5
    assert low < 0.2


def test_no_interval_is_narrower_than_the_sample_allows():
    np.testing.assert_allclose(estimates(30_000, 100_000, num_sampled=1000), estimates(300, 1000), atol=1e-3)
