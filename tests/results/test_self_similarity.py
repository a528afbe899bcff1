from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure

import gensim_rg as rg

SIZES = np.arange(100, 1, -1)
BROKEN = np.interp(np.log(SIZES), np.log([2, 8, 30, 100]), [0, -np.log(4), -1.7, -3])


def curve(log_partition, sizes=SIZES):
    unused = np.zeros(len(sizes))
    return rg.Curve(sizes, unused, unused, unused, log_partition, "successive")


def test_a_broken_line_gives_its_corners_and_slopes():
    segments = curve(BROKEN).self_similarity().segments
    assert [(s.low, s.high) for s in segments] == [(2, 8), (8, 30), (30, 100)]
    assert segments[0][2:] == pytest.approx((-1, np.log(2), 1))
    assert segments[2].slope == pytest.approx(-1.3 / np.log(100 / 30))


@pytest.mark.parametrize(("slope", "noise"), [(-0.5, 0), (-0.5, 0.05), (0, 0)])
def test_a_power_law_is_one_segment(slope, noise):
    values = slope * np.log(SIZES) + np.random.default_rng(0).normal(-2, noise, len(SIZES))
    (segment,) = curve(values).self_similarity().segments
    assert segment.slope == pytest.approx(slope, abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_the_cuts_are_the_best_of_all(seed):
    sizes, values = np.arange(2, 16), np.random.default_rng(seed).normal(size=14).cumsum()

    def error(cuts):
        parts = [slice(a, b + 1) for a, b in zip((0, *cuts), (*cuts, 13), strict=True)]
        return sum(np.polyfit(np.log(sizes[part]), values[part], 1, full=True)[1][0] for part in parts)

    best = min((cuts for cuts in combinations(range(2, 12), 2) if cuts[1] - cuts[0] > 1), key=error)
    segments = curve(values, sizes).self_similarity(3).segments
    assert [segment.low for segment in segments[1:]] == sizes[list(best)].tolist()


def test_too_few_points_are_refused():
    short = curve(BROKEN[:4], SIZES[:4])
    assert len(short.self_similarity().segments) == 1
    with pytest.raises(ValueError, match="need 5 points"):
        short.self_similarity(2)


def test_the_table_and_the_plot_show_each_slope():
    result, ax = curve(BROKEN).self_similarity(), Figure().subplots()
    assert repr(result).splitlines()[1].split() == ["2-8", "-1.000", "1.000"]
    assert result.plot(ax, color="red") is ax
    assert [text.get_text() for text in ax.texts] == ["-1.00", "-0.24", "-1.08"]
    np.testing.assert_allclose(ax.lines[1].get_xydata(), [[2, 0], [8, -np.log(4)]], atol=1e-9)
