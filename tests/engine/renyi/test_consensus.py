import pytest

from gensim_rg.engine.renyi.consensus import region_of_minima


@pytest.mark.parametrize(
    ("minima", "expected"),
    [
        ([9], (9, (9, 9))),
        ([16, 18, 15], (16, (15, 18))),
        ([14, 16, 18, 92], (16, (14, 18))),
        ([5, 41], (23, (5, 41))),
    ],
)
def test_the_published_region_leaves_out_a_stray_minimum(minima, expected):
    assert region_of_minima(minima) == expected
