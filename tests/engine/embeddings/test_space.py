import numpy as np
import pytest

from gensim_rg.engine.coupling.vectors import unit_rows
from gensim_rg.engine.embeddings.space import distinct_rows, has_topics

from .blobs import blobs


@pytest.mark.parametrize(("size", "width"), [(12, 384), (60, 384), (500, 384), (500, 5), (2000, 32)])
def test_noise_is_no_signal_even_with_near_copies(size, width):
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((size, width), np.float32)
    assert not has_topics(vectors, rng)
    vectors[: size // 10] = vectors[-(size // 10) :] + np.float32(0.01)
    assert not has_topics(vectors, rng)


@pytest.mark.parametrize(("size", "num_topics", "width"), [(40, 2, 384), (500, 2, 16), (1000, 50, 384)])
def test_groups_are_a_signal(size, num_topics, width):
    assert has_topics(blobs(size, num_topics, width, 0.7)[0], np.random.default_rng(0))


def test_coordinates_of_unequal_spread_are_no_signal():
    rng = np.random.default_rng(0)
    assert not has_topics(unit_rows(rng.standard_normal((800, 64)) * rng.uniform(0.2, 2, 64)), rng)


@pytest.mark.parametrize("width", [3, 8, 32])
def test_noise_away_from_the_origin_is_no_signal(width):
    rng = np.random.default_rng(0)
    assert not has_topics(unit_rows(rng.random((2000, width))), rng)


@pytest.mark.parametrize("power", [0.5, 1])
def test_noise_with_a_few_wide_coordinates_is_no_signal(power):
    rng = np.random.default_rng(0)
    assert not has_topics(unit_rows(rng.standard_normal((2000, 100)) / np.arange(1, 101) ** power), rng)


def test_groups_along_one_axis_are_a_signal():
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((400, 32), np.float32)
    vectors[::2, 0] += 10
    assert has_topics(vectors, rng)


def test_an_encoder_s_rounding_does_not_hide_a_repeat():
    rng = np.random.default_rng(0)
    vectors = unit_rows(rng.standard_normal((500, 384)))
    repeated = np.vstack([vectors, vectors + np.float32(1e-7) * rng.standard_normal((500, 384), np.float32)])
    assert 500 <= len(distinct_rows(repeated)) <= 510
