import dataclasses

import matplotlib
import numpy as np
import pytest
from matplotlib import font_manager, pyplot
from matplotlib.figure import Figure

from .builders import made_up

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # a missing glyph is one


@pytest.fixture
def ax():
    return Figure((12, 6), dpi=40).add_subplot()


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize("quantity", ["entropy", "energy", "density", "log_partition"])
def test_a_curve_is_drawn_with_a_dot_at_the_entropy_minimum(fitted, ax, quantity):
    curve = next(iter(fitted.estimates.values())).curve
    assert curve.plot(ax, quantity=quantity, label="mine") is ax
    (line,) = ax.lines
    np.testing.assert_array_equal(line.get_xydata(), curve.to_frame()[["num_topics", quantity]])
    assert line.get_xdata()[line.get_markevery()] == [curve.minimum]
    assert line.get_label() == "mine"


def test_the_evidence_has_curves_minima_support_and_band(full, ax):
    assert full.plot(ax) is ax
    for line, name, estimate in zip(ax.lines, legend_of(ax), full.estimates.values(), strict=False):
        np.testing.assert_array_equal(line.get_ydata(), estimate.curve.entropy)
        assert name.endswith(f"minimum at {estimate.curve.minimum})")
    assert legend_of(ax)[0].startswith("_first $\\x$")
    (above,) = ax.child_axes
    np.testing.assert_array_equal(above.patches[0].get_data().values, full.support / full.support.max())
    assert legend_of(above) == [
        "suggested: 2 (central in the support)",
        "range: 2 to 4",
        "also: 5",
        "pooled support",
    ]
    band = ax.patches[0].get_window_extent().transformed(ax.transData.inverted())
    assert (band.x0, band.x1) == pytest.approx((1.5, 4.5))


def test_both_panels_stay_inside_the_given_area_and_below_its_title(full, ax):
    area = ax.get_window_extent().frozen()
    title = full.plot(ax).set_title("mine")
    ax.figure.draw_without_rendering()
    top = ax.child_axes[0].get_window_extent().y1
    assert top == pytest.approx(area.y1, abs=1) and title.get_window_extent().y0 >= top


@pytest.mark.parametrize("method", ["plot", "plot_tree"])
def test_a_figure_is_made_only_when_no_axes_are_given(any_suggestion, ax, method):
    pyplot.close("all")
    getattr(any_suggestion, method)(ax=ax)
    assert not pyplot.get_fignums()
    figure = getattr(any_suggestion, method)().figure
    figure.draw_without_rendering()
    assert pyplot.get_fignums() == [figure.number]
    pyplot.close(figure)


@pytest.mark.parametrize("size", [1, 2, 9])
def test_a_line_at_t_crosses_t_branches_of_the_tree(fitted, ax, size):
    fitted.plot_tree(ax, num_topics=size, num_words=2)
    labels = [text.get_text().split("%  ")[1] for text in ax.get_yticklabels()]
    assert sorted(labels) == sorted(map(", ".join, fitted.topics(size, 2).words))
    spans = [branch[:, 0] for branch in ax.collections[0].get_segments()]
    assert [sum(x.min() < t < x.max() for x in spans) for t in range(1, size + 1)] == list(range(1, size + 1))


def test_the_support_peaks_at_the_answer(fitted, ax):
    (above,) = fitted.plot(ax).child_axes
    heights = above.patches[0].get_data().values
    assert heights[fitted.num_topics - 1] == heights.max() == 1 and above.get_xscale() == "log"
    assert legend_of(above)[0] == f"suggested: {fitted.num_topics}"


@pytest.mark.parametrize("size", [1, 4, 65])
def test_the_trees_leaves_are_the_rows_of_the_table(ax, size):
    suggestion = made_up(80, [f"w{i}" for i in range(200)])
    suggestion = suggestion.cut_at(size) if size == 4 else dataclasses.replace(suggestion, num_topics=size)
    suggestion.renamed({0: "Mine"}).plot_tree(ax)
    rows = suggestion.topics(num_words=5).itertuples()
    expected = [f"{r.Index} {r.share:.1%} {'Mine: ' * (r.Index == 0)}{', '.join(r.words)}" for r in rows]
    assert sorted(" ".join(text.get_text().split()) for text in ax.get_yticklabels()) == sorted(expected)


@pytest.mark.parametrize("installed_later", [False, True])
def test_a_font_is_found_for_japanese(ax, monkeypatch, installed_later):
    if not any("CJK" in path for path in font_manager.findSystemFonts()):
        pytest.skip("no CJK font is installed")
    if installed_later:
        bundled = [f for f in font_manager.fontManager.ttflist if matplotlib.get_data_path() in f.fname]
        monkeypatch.setattr(font_manager.fontManager, "ttflist", bundled)
    families = list(matplotlib.rcParams["font.family"])
    made_up(6, ["映画", "サッカー", "учёный"]).plot_tree(ax).figure.draw_without_rendering()
    assert len(ax.get_yticklabels()[0].get_fontfamily()) > len(families)
    assert matplotlib.rcParams["font.family"] == families


def test_bad_arguments_are_named(full):
    with pytest.raises(ValueError, match="quantity must be one of"):
        full.plot(quantity="perplexity")
    with pytest.raises(TypeError, match="ax must be one matplotlib Axes"):
        full.plot_tree(5)
    with pytest.raises(ValueError, match="num_words must be at least 1"):
        full.plot_tree(num_words=0)
