"""The kernels behind vectors, neighbours and modes, each against a dense NumPy twin."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from benchmarks.planted import plant
from gensim_rg.engine.coupling import vectors as vectors_module
from gensim_rg.engine.coupling.centroids import Labeller
from gensim_rg.engine.coupling.modes import Modes, slow_modes
from gensim_rg.engine.coupling.neighbours import nearest
from gensim_rg.engine.coupling.packed import rounded_product
from gensim_rg.engine.coupling.panels import WHOLE_LENGTH
from gensim_rg.engine.coupling.vectors import (
    fit_to_own,
    move_rows,
    nearest_topics,
    nearest_with_margins,
    times,
    topic_sums,
    unit_rows,
    word_vectors,
)
from gensim_rg.inputs.corpus import compact
from gensim_rg.inputs.spelling import spelling

seeds = st.integers(0, 10**6)
forms = pytest.mark.parametrize("form", [np.ascontiguousarray, compact])


def scattered(seed, shape=(300, 40)):
    rng = np.random.default_rng(seed)
    return (rng.random(shape) * (rng.random(shape) < 0.15)).astype(np.float32), rng


@forms
@given(seeds)
def test_products_sums_and_nearest_topics(form, seed):
    matrix, rng = scattered(seed)
    block, labels = rng.random((40, 7)), rng.integers(5, size=300)
    np.testing.assert_allclose(times(form(matrix), block), matrix @ block, rtol=1e-5)
    sums = topic_sums(form(matrix), labels, 5)
    np.testing.assert_allclose(sums, np.eye(5)[labels].T @ matrix, rtol=1e-5)
    cosines = matrix @ sums.T / np.linalg.norm(sums, axis=1)
    expected = cosines[np.arange(300), labels], np.linalg.norm(matrix, axis=1)
    np.testing.assert_allclose(fit_to_own(form(matrix), labels, sums), expected, atol=1e-5)
    found, fit = nearest_topics(form(matrix), sums)
    np.testing.assert_allclose([cosines[np.arange(300), found], fit], [cosines.max(axis=1)] * 2, atol=1e-5)


@forms
@pytest.mark.parametrize("num_topics", [1, 2, 16, 17, 33, 70])
def test_nearest_topics_of_some_rows_with_ties_and_negative_products(form, num_topics):
    rng = np.random.default_rng(num_topics)
    matrix, rows = rng.integers(-4, 2, (90, 9)).astype(np.float32), rng.permutation(90)[:61]
    sums = np.eye(9)[rng.integers(9, size=num_topics)] * 4
    products = matrix[rows] @ sums.T / 4
    ranked = -np.sort(-np.column_stack([products, np.full(61, -np.inf)]))
    expected = products.argmax(axis=1), ranked[:, 0], ranked[:, 0] - ranked[:, 1]
    np.testing.assert_array_equal(nearest_with_margins(form(matrix), rows, sums), expected)


@forms
@pytest.mark.parametrize("num_topics", [3, 32, 70])
def test_wide_products_and_moved_sums(form, num_topics):
    matrix, rng = scattered(num_topics)
    block, (before, after) = rng.random((40, num_topics)), rng.integers(num_topics, size=(2, 300))
    np.testing.assert_allclose(times(form(matrix), block), matrix @ block, rtol=1e-5)
    sums = topic_sums(form(matrix), before, num_topics)
    move_rows(form(matrix), before, after, sums)
    np.testing.assert_allclose(sums, np.eye(num_topics)[after].T @ matrix, atol=1e-4)


@pytest.mark.parametrize("width", [2, 38, 48])
def test_whole_numbers_give_what_floats_do(width):
    rng = np.random.default_rng(width)
    points, labels = rng.normal(size=(300, width)), rng.integers(40, size=300)
    points = np.rint(points * WHOLE_LENGTH / np.linalg.norm(points, axis=1)[:, None]).astype(np.int16)
    sums = topic_sums(points, labels, 40)
    np.testing.assert_array_equal(sums, np.eye(40)[labels].T @ points)
    products, rows = points @ sums.T / np.linalg.norm(sums, axis=1), rng.permutation(300)[:101]
    found, fit, _ = nearest_with_margins(points, rows, sums)
    np.testing.assert_allclose([products[rows, found], fit], [products[rows].max(axis=1)] * 2, atol=2)
    expected = products[np.arange(300), labels], np.linalg.norm(points, axis=1)
    np.testing.assert_allclose(fit_to_own(points, labels, sums), expected, atol=0.1)


@pytest.mark.parametrize("width", [1, 40, 64])
def test_rounded_products_are_those_of_factors_with_eight_bits(width):
    def rounded(values):
        fractions, exponents = np.frexp(values)
        return np.ldexp(np.trunc(fractions * 256 + np.sign(fractions) / 2) / 256, exponents)

    rng = np.random.default_rng(width)
    first, second = (rng.poisson(0.3, shape) for shape in ((70, 50), (50, 90)))
    block = rng.integers(-2000, 2000, (90, width)).astype(np.float32)
    found = rounded_product([compact(first), compact(second)], block)
    np.testing.assert_array_equal(found[:, :width], first @ rounded(second @ rounded(block)))
    assert not found[:, width:].any()


@forms
def test_some_documents_topics_label_all_at_several_sizes_at_once(form):
    (matrix, rng), members = scattered(0), np.arange(0, 300, 2)
    levels = {size: rng.permutation(150) % size for size in (140, 52, 17, 3, 2)}
    labeller = Labeller(form(matrix), members)
    for size, found in labeller.nearest(levels).items():
        sums = np.eye(size)[levels[size]].T @ matrix[members]
        cosines = matrix @ sums.T / np.maximum(np.linalg.norm(sums, axis=1), 1e-9)
        np.testing.assert_allclose(cosines[np.arange(300), found], cosines.max(axis=1), rtol=0.01)
        np.testing.assert_array_equal(labeller.nearest({size: levels[size]})[size], found)


@forms
def test_tied_neighbours_are_the_same_on_any_number_of_threads(form, monkeypatch):
    matrix, found = form(np.ceil(scattered(0, (3000, 12))[0])), []
    for threads in (1, 4):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        found.append(nearest(matrix))
    np.testing.assert_array_equal(*found)


@forms
@pytest.mark.parametrize("size", [300, 2049, 2200])  # a tile has 2,048
def test_neighbours_equal_a_full_sort(form, size):
    matrix, _ = scattered(size, (size, 40))
    products, found = matrix @ matrix.T * (1 - np.eye(size)), nearest(form(matrix))
    np.testing.assert_allclose(found.similarities, -np.sort(-products)[:, :50], atol=3e-4)
    named = np.take_along_axis(products, found.documents, axis=1) * (found.similarities > 0)
    np.testing.assert_allclose(named, found.similarities, atol=3e-4)


def test_ties_make_no_document_everyones_neighbour():
    assert np.bincount(nearest(np.ones((1000, 1), np.float32)).documents.ravel()).max() < 100


def test_vectors_are_the_heaviest_shared_words_by_tf_idf(monkeypatch):
    monkeypatch.setattr(vectors_module, "_WORDS_KEPT", 3)
    counts = np.random.default_rng(0).poisson(0.7, (30, 12)) * np.arange(1, 13)
    counts[:, 1] = np.eye(30)[0]
    weights = np.log2(1 + counts[:, 1:]) * np.log(31 / (counts[:, 1:] > 0).sum(axis=0))
    weights = (weights / np.linalg.norm(weights, axis=1)[:, None])[:, 1:]
    expected = weights * (weights >= np.sort(weights)[:, [-3]])
    found = word_vectors(compact(counts), np.arange(12) == 0, None)
    np.testing.assert_allclose(found.toarray(), expected, atol=1e-6)


def test_spelling_links_inflected_forms_and_not_codes():
    words = ("планета", "планеты", "парус", "w1234", "w1235", "足球", "篮球")
    vectors = word_vectors(compact(sparse.eye_array(7)), np.zeros(7, bool), spelling(words))
    assert np.argwhere(np.triu((vectors @ vectors.T).toarray(), 1)).tolist() == [[0, 1], [5, 6]]


def test_links_equal_their_formula():
    points = unit_rows(np.random.default_rng(0).random((80, 30)) ** 8)
    neighbours, expected = nearest(points), np.zeros((80, 80))
    crowding = np.array([row[:10].mean() + 1e-3 for row in neighbours.similarities])
    crowding = np.maximum(crowding / np.median(crowding), 0.5)
    for (row, rank), other in np.ndenumerate(neighbours.documents):
        similarity = max(points[row] @ points[other], 0)
        expected[row, other] += similarity / (rank + 10) / (crowding[row] * crowding[other]) ** 1.5
    np.testing.assert_allclose(neighbours.links().toarray(), expected + expected.T, rtol=1e-4)


@pytest.mark.parametrize("num_modes", [20, 100, 290])
def test_modes_equal_those_of_the_dense_coupling(num_modes):
    vectors = word_vectors(compact(plant(5, 300).counts), np.zeros(2000, bool), None)
    links, coupling = nearest(vectors).links(), 0
    for weights in (links.toarray(), (vectors @ vectors.T).toarray() * (1 - np.eye(300))):
        scale = (weights.sum(axis=1) + 0.1 * weights.sum(axis=1).mean()) ** -0.5
        coupling = coupling + scale[:, None] * weights * scale
    values, axes = np.linalg.eigh(coupling)
    modes = slow_modes(vectors, links, num_modes, np.random.default_rng(0))
    np.testing.assert_allclose(modes.values[:5], values[::-1][:5], rtol=1e-3)
    np.testing.assert_allclose(np.linalg.svd(axes[:, -5:].T @ modes.vectors[:, :5])[1], 1, atol=1e-3)
    assert modes.gaps().argmax() + 1 == 5


@forms
@pytest.mark.parametrize("num_kinds", [1, 3])
def test_copies_of_a_few_documents_have_finite_modes(form, num_kinds):
    vectors = form(np.eye(3, dtype=np.float32)[np.arange(600) % num_kinds])
    for links in (compact(np.ones((600, 600))), compact(sparse.csr_array((600, 600)))):
        modes = slow_modes(vectors, links, 248, np.random.default_rng(0))
        assert np.isfinite(modes.vectors).all() and modes.values.max() < 2


@pytest.mark.parametrize(("values", "has_gap"), [([1, 0.9, 0.8, 0.7], False), ([1, 1, 0.2, 0.2], True)])
def test_positions_fade_later_modes_and_keep_their_length_at_a_gap(values, has_gap):
    vectors = np.random.default_rng(0).normal(size=(9, 4)).astype(np.float32)
    points = vectors * np.minimum(1, np.array(values) / values[1]) ** 4 / (1 + np.arange(4) / 2)
    lengths = np.linalg.norm(vectors, axis=1).max() if has_gap else np.linalg.norm(points, axis=1)[:, None]
    found = Modes(np.array(values), vectors).positions(2)
    np.testing.assert_allclose(found[:, :4], points * WHOLE_LENGTH / lengths, atol=0.51)
    assert not found[:, 4:].any()


def test_a_gap_is_a_fall_that_the_next_ones_do_not_match():
    def gaps(values):
        return Modes(np.array(values), np.zeros((1, 1))).gaps()

    assert gaps([1, 1, 1, 1, *[0.5] * 10])[3] == pytest.approx(np.log(2) ** 2 / 0.005 * 2)
    assert gaps(2 * 0.8 ** np.arange(20)).max() < 1
    assert not gaps([*[0.25] * 4, *[0.1] * 10]).any()
