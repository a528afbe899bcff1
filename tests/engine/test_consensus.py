import numpy as np
import pytest

from gensim_rg.engine.consensus import answer, region_of_minima


def bell(centre, length=1000):
    sizes = np.arange(1, length + 1)
    weights = np.exp(-0.5 * (np.log(sizes / centre) / 0.25) ** 2) / sizes
    return weights / weights.sum()


def test_agreement_narrows_the_interval_and_disagreement_widens_it():
    (best, (low, high)), (same, (agreed_low, agreed_high)) = answer([bell(200)]), answer([bell(200)] * 3)
    assert best == same == pytest.approx(200, abs=1)
    assert low < agreed_low < agreed_high < high
    middle, (split_low, split_high) = answer([bell(100, 300), bell(200), bell(400)])
    assert middle == pytest.approx(200, rel=0.02)
    assert split_low < low < high < split_high


def test_a_spike_beside_a_plateau_wins():
    assert answer([0.6 * bell(10) + 0.4 * np.eye(1000)[4]])[0] == 5


def test_the_interval_holds_a_lone_dissenter():
    assert answer([bell(10)] * 30 + [bell(90)])[1][1] == 90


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
