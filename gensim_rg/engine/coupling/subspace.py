"""The steps that subspace iteration takes on any coupling."""

import numpy as np
from scipy.linalg import lapack

from ...inputs.corpus import compact
from ...runtime.arrays import Floats, Sparse
from ...runtime.parallel import run_slices
from .vectors import spans, times
from .weighting import with_values

_DEGREE_FLOOR = 0.1  # of the mean, so that a few stray documents make no mode of their own
_RIDGE = 2e-7  # for each column: more than rounding can take from an eigenvalue of their cosines
_ROWS_PER_SLICE = 2500


def inverse_root(degrees: Floats) -> Floats:
    degrees = np.maximum(degrees, 0)
    return np.asarray((degrees + _DEGREE_FLOOR * degrees.mean() + 1e-12) ** -0.5, np.float32)


def scaled(matrix: Sparse, by_row: Floats) -> Sparse:
    return compact(with_values(matrix, matrix.data * np.repeat(by_row, np.diff(matrix.indptr))))


def orthonormal(block: Floats) -> Floats:
    """The Q of a QR factorisation, several times as fast, and exact enough when repeated."""
    products = cross_products(block, block)
    products += np.diag(_RIDGE * len(products) * products.diagonal() + 1e-30)
    return times(block, lapack.dtrtri(np.linalg.cholesky(products), lower=True)[0].T)


def cross_products(left: Floats, right: Floats) -> Floats:
    """`left.T @ right`, on all of the job's threads."""
    parts = run_slices(lambda rows: left[rows].T @ right[rows], spans(len(left), _ROWS_PER_SLICE))
    return np.asarray(np.sum(parts, axis=0, dtype=np.float64))
