"""Logarithms of the counts that description lengths are made of, in nats.

Every function reads one flat table, `log_table()`, so that kernels pass a single array around.
"""

import functools
import math

import numpy as np
from scipy import special

from ...runtime.arrays import Floats
from ...runtime.kernels import inner_kernel

_FACTORIALS = 1 << 17
_EXACT_TOTALS = 768
_GRID_POINTS, _GRID_STEP = 8192, 1 / 256
_EXACT_START = _FACTORIALS
_GRID_START = _EXACT_START + _EXACT_TOTALS**2
_HALF_LOG_TWO_PI = math.log(2 * math.pi) / 2


@functools.cache
def log_table() -> Floats:
    """ln n!, then exact ln q(m, n) for small m, then the two functions in Szekeres's form of q."""
    factorials = special.gammaln(np.arange(1.0, _FACTORIALS + 1))
    return np.concatenate([factorials, np.log(_partition_counts()).ravel(), _szekeres_grid().ravel()])


def _partition_counts() -> Floats:
    """q[n, m], from q(m, n) = q(m, n - 1) + q(m - n, n). Row 0 is only ever read for an empty group."""
    counts = np.ones((_EXACT_TOTALS, _EXACT_TOTALS))
    for parts in range(2, _EXACT_TOTALS):
        padded = np.concatenate([counts[parts - 1], np.zeros(-_EXACT_TOTALS % parts)])
        counts[parts] = padded.reshape(-1, parts).cumsum(axis=0).ravel()[:_EXACT_TOTALS]
    return counts


def _szekeres_grid() -> Floats:
    """Rows of ln f(u) and g(u), where q(m, n) ~ f(u) exp(g(u) sqrt m) / m and u = n / sqrt m."""
    u = np.maximum(np.arange(_GRID_POINTS), 1) * _GRID_STEP
    v = u
    for _ in range(40):
        v = u * np.sqrt(special.spence(np.exp(-v)))
    f = v / (2**1.5 * np.pi * u) / np.sqrt(1 - (1 + u**2 / 2) * np.exp(-v))
    return np.column_stack([np.log(f), 2 * v / u - u * np.log1p(-np.exp(-v))])


@inner_kernel
def log_factorial(logs: Floats, n: int) -> float:
    """ln n!, by Stirling's series past the end of the table."""
    if n < _FACTORIALS:
        return float(logs[np.uint64(n)])  # unsigned, which spares the test for a negative index
    return (n + 0.5) * math.log(n) - n + _HALF_LOG_TWO_PI + 1 / (12 * n)


@inner_kernel
def log_rising(logs: Floats, n: int, more: int) -> float:
    """ln (n + more)! - ln n!."""
    if n + more < _FACTORIALS:
        return float(logs[np.uint64(n + more)] - logs[np.uint64(n)])
    return log_factorial(logs, n + more) - log_factorial(logs, n)


@inner_kernel
def log_multisets(logs: Floats, bins: int, items: int) -> float:
    """ln C(bins + items - 1, items): the ways to put identical items into bins."""
    if items == 0:
        return 0.0
    return log_factorial(logs, bins + items - 1) - log_factorial(logs, items) - log_factorial(logs, bins - 1)


@inner_kernel
def log_labellings(logs: Floats, items: int, groups: int) -> float:
    """ln N + ln C(N - 1, B - 1) + ln N!: a partition's cost, but for its -ln n! for each group."""
    if items == 0:
        return 0.0
    return math.log(items) + log_multisets(logs, groups, items - groups) + log_factorial(logs, items)


@inner_kernel
def log_partitions(logs: Floats, total: int, parts: int) -> float:
    """ln q(m, n): the partitions of `total` into at most `parts` parts.

    Exact for small totals. Beyond them, few parts take the leading terms of Sylvester's polynomial
    and many take Szekeres's form (Peixoto, Phys. Rev. E 95, 012317).
    """
    parts = min(parts, total)
    if total < _EXACT_TOTALS:
        return float(logs[_EXACT_START + parts * _EXACT_TOTALS + total])
    if 2 * parts * parts < total:
        centre = total + parts * (parts + 1) / 4
        squares = parts * (parts + 1) / 6 * (2 * parts + 1)
        orderings = log_factorial(logs, parts) + log_factorial(logs, parts - 1)
        return (parts - 1) * (math.log(centre) - (parts - 2) * squares / (24 * centre * centre)) - orderings
    root = math.sqrt(total)
    position = min(parts / root / _GRID_STEP, _GRID_POINTS - 2.0)
    row, beyond = _GRID_START + 2 * int(position), position - int(position)
    low, high = logs[row] + root * logs[row + 1], logs[row + 2] + root * logs[row + 3]
    return float(low + beyond * (high - low) - math.log(total))
