"""A large dense table, a block of rows at a time: in the cache, on all threads, and open to Ctrl-C."""

from collections.abc import Callable

from .parallel import Result, run_slices

_CELLS_PER_BLOCK = 1_000_000


def in_blocks(function: Callable[[slice], Result], shape: tuple[int, ...]) -> list[Result]:
    """Call `function` on ranges that cover the rows of a table of this shape, and at least once."""
    step = max(1, _CELLS_PER_BLOCK // max(shape[1], 1))
    return run_slices(function, [slice(start, start + step) for start in range(0, max(shape[0], 1), step)])
