"""The scoring rule, on measurements whose right answer is plain."""

import numpy as np
import pytest

from gensim_rg.engine.coupling.flow import ladder
from gensim_rg.engine.coupling.support import Evidence, interval, other_scales, peak
from gensim_rg.engine.coupling.tuning import TUNED

SIZES = np.array(ladder(200)[::-1])


def hill(centre, width=0.4):
    return np.exp(-0.5 * (np.log(SIZES / centre) / width) ** 2)


def evidence(gaps=(), **changes):
    even = np.sqrt(-TUNED.size / TUNED.halves_by_size)  # halves that agree this far favour no size
    flat = {name: np.full(len(SIZES), even) for name in ("cohesion", "halves", "runs")}
    strengths = np.array([dict(gaps).get(size, 0.0) for size in range(1, 201)])
    return Evidence(SIZES, **flat | {"imbalance": np.ones(len(SIZES))} | changes, gaps=strengths)


@pytest.mark.parametrize(
    "changes",
    [
        {"cohesion": 0.3 + 0.3 * hill(19)},
        {"halves": 0.3 + 0.6 * hill(19)},
        {"runs": 0.5 + 0.5 * hill(19)},
        {"imbalance": 2 - hill(19)},
    ],
    ids=lambda changes: next(iter(changes)),
)
def test_each_measurement_draws_the_answer_to_its_best_size(changes):
    support = evidence(**changes).support()
    best, (low, high) = peak(support), interval(support, 0.8)
    assert (support[0], support.sum()) == (0, pytest.approx(1))
    assert best == support.argmax() + 1 == pytest.approx(19, abs=1)
    assert support[[low - 1, high - 1]].min() >= 0.8 * support.max() > support[high]


def test_the_support_equals_the_formula():
    measured = evidence({7: 9}, cohesion=0.3 + 0.3 * hill(19), halves=hill(5))
    sizes, terms = np.arange(2, 201), measured.terms()
    weights = np.exp(terms @ TUNED[:6]) / sizes
    expected = np.array([weights @ (np.exp(-2 * np.log(sizes / size) ** 2) + 0.002) for size in sizes])
    expected[5] *= np.exp(9 - 7)
    np.testing.assert_allclose(measured.support()[1:], expected / expected.sum())


def test_a_sharp_gap_decides_and_a_weaker_one_is_another_scale():
    measured = evidence({37: 80, 4: 8}, cohesion=0.3 + 0.3 * hill(9))
    assert (peak(measured.support()), interval(measured.support(), TUNED.unstable_level)) == (37, (37, 37))
    assert other_scales(measured, measured.support()) == (4,)


def test_a_second_hill_is_another_scale():
    measured = evidence(cohesion=0.2 + 0.4 * np.maximum(hill(4, 0.2), hill(62, 0.2)))
    found = sorted([peak(measured.support()), *other_scales(measured, measured.support())])
    assert found == pytest.approx([4, 62], abs=1)


def test_the_interval_holds_each_models_own_answer():
    assert interval(evidence({37: 80}).support(), 0.8, also=[12, 37]) == (12, 37)
