"""Each vector operation beside NumPy. Values are small whole numbers, so the order of a sum cannot matter."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gensim_rg.runtime import simd
from gensim_rg.runtime.simd import VECTOR_SIZE

vectors = arrays(np.float32, VECTOR_SIZE, elements=st.integers(-100, 100), fill=st.nothing())


@numba.njit
def copy_vector(source, start, target, place):
    simd.prefetch(source, start)
    simd.store(target, place, simd.load(source, start))


@numba.njit
def copy_by_index(rows):
    simd.vectors_in(rows, 0)[0] = simd.vectors_in(rows, VECTOR_SIZE)[1]


@numba.njit
def arithmetic(left, right, number):
    a, b, rows = simd.load(left, 0), simd.load(right, 0), np.empty((4, VECTOR_SIZE), np.float32)
    simd.store(rows, 0, a + b)
    simd.store(rows, VECTOR_SIZE, a * b)
    simd.store(rows, 2 * VECTOR_SIZE, simd.multiply_add(a, b, simd.splat(number)))
    simd.store(rows, 3 * VECTOR_SIZE, simd.running_sum(a))
    return rows, simd.total(a)


@numba.njit
def count_at_most(values, bounds):
    return simd.count_at_most(simd.load(values, 0), simd.load(bounds, 0))


@numba.njit
def compare(left, right):
    pair, larger = simd.local_vectors(), np.empty(VECTOR_SIZE, np.float32)
    pair[0], pair[1] = simd.load(left, 0), simd.load(right, 0)
    simd.store(larger, 0, simd.where_greater(pair[0], pair[1], pair[0], simd.splat(0.5)))
    lanes = simd.lanes_at_most(pair[0], pair[1])
    return larger, simd.largest(pair[0]), lanes, simd.lowest_bit(lanes | 1 << VECTOR_SIZE)


@numba.njit
def through_the_stack(values):
    forward, backward = simd.local_integers(), simd.local_integers()
    for place in range(VECTOR_SIZE):
        forward[place] = backward[VECTOR_SIZE - 1 - place] = values[place]
    return [(forward[place], backward[place]) for place in range(VECTOR_SIZE)]


@pytest.mark.parametrize("start, place", [(0, 0), (1, 7), (24, 24)])
def test_a_vector_moves_between_any_flat_offsets_and_nothing_else_changes(start, place):
    source, target = np.arange(1, 41, dtype=np.float32).reshape(2, 20), np.zeros(40, np.float32)
    expected = target.copy()
    expected[place : place + VECTOR_SIZE] = source.ravel()[start : start + VECTOR_SIZE]
    copy_vector(source, start, target, place)
    np.testing.assert_array_equal(target, expected)


def test_an_aligned_array_is_indexed_by_vectors():
    rows = simd.padded(np.arange(3 * VECTOR_SIZE).reshape(3, -1))
    copy_by_index(rows)
    assert rows[:, -1].tolist() == [47, 31, 47]


@given(vectors, vectors, st.integers(-100, 100))
def test_arithmetic_and_sums(left, right, number):
    rows, total = arithmetic(left, right, number / 2)
    np.testing.assert_array_equal(
        rows, [left + right, left * right, left * right + number / 2, left.cumsum()]
    )
    assert total == left.sum()


@given(vectors, vectors)
def test_counting_includes_ties_and_leaves_out_nan(values, bounds):
    assert count_at_most(values, bounds) == (values <= bounds).sum()
    assert count_at_most(values, values) == VECTOR_SIZE
    assert count_at_most(values, np.full_like(values, np.nan)) == 0


@given(vectors, vectors)
def test_comparisons(left, right):
    larger, largest, lanes, first = compare(left, right)
    np.testing.assert_array_equal(larger, np.where(left > right, left, 0.5))
    assert largest == left.max()
    assert lanes == (left <= right) @ 2 ** np.arange(VECTOR_SIZE)
    assert first == np.append(left <= right, True).argmax()


def test_local_integers_hold_64_bits_and_do_not_overlap():
    values = np.arange(VECTOR_SIZE) - 2**40
    assert through_the_stack(values) == list(zip(values, values[::-1], strict=True))


@pytest.mark.parametrize("columns, width", [(1, 16), (16, 16), (17, 32)])
def test_padded_rows_start_on_cache_lines_and_end_in_zeros(columns, width):
    matrix = np.arange(1.0, 3 * columns + 1).reshape(3, columns)
    rows = simd.padded(matrix)
    assert rows.dtype == np.float32 and all(row.ctypes.data % 64 == 0 for row in rows)
    np.testing.assert_array_equal(rows, np.pad(matrix, [(0, 0), (0, width - columns)]))


@numba.njit
def lanes_equal(numbers, start, wanted):
    return simd.lanes_equal(numbers, start, wanted)


@given(
    arrays(np.int16, simd.SEARCH_SIZE + 3, elements=st.integers(0, 5)), st.integers(0, 3), st.integers(0, 5)
)
def test_equal_integers_are_marked(numbers, start, wanted):
    bits = lanes_equal(numbers, start, wanted)
    marked = [bool(bits >> lane & 1) for lane in range(simd.SEARCH_SIZE)]
    assert marked == (numbers[start : start + simd.SEARCH_SIZE] == wanted).tolist()
