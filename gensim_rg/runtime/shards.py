"""A corpus in parts that can be passed over many times, by threads or by the workers of a cluster."""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from scipy import sparse

from .arrays import Integers, Sparse
from .cluster import dask_client, workers_can_read
from .parallel import run_jobs, run_slices, stream_slices
from .progress import progress

Result = TypeVar("Result")

_ENTRIES, _ROWS = 1_500_000, 40_000  # of a shard: worth a worker's while, and small beside its memory


class Shards:
    """Sparse rows, cut in the same places whoever works on them."""

    def __init__(self, parts: list[Path] | list[Sparse], sizes: list[int]) -> None:
        self._parts, self._bounds = parts, np.cumsum([0, *sizes])

    @classmethod
    def of(cls, rows: Sparse) -> "Shards":
        return cls([rows], [rows.shape[0]])

    @classmethod
    @contextmanager
    def on_disk(cls, chunks: Iterable[Sparse]) -> Iterator["Shards"]:
        """In a temporary folder, from which each worker reads its own."""
        with tempfile.TemporaryDirectory(prefix="gensim_rg-") as folder:
            written = list(stream_slices(partial(_write, Path(folder)), enumerate(_gathered(chunks))))
            yield cls([path for path, _ in written], [size for _, size in written])

    def map(self, function: Callable[[Sparse], Result], description: str) -> Iterable[Result]:
        """Each shard's result, in order. Workers that cannot reach the files leave it to this machine."""
        first = self._parts[0]
        run = run_jobs if isinstance(first, Path) and workers_can_read(first) else map
        results: Iterable[Result] = progress(
            description, run(partial(_apply, function), self._parts), len(self._parts)
        )
        return results

    def take(self, rows: Integers) -> Sparse:
        """These rows, in the order asked for."""
        order = np.argsort(rows, kind="stable")
        wanted = np.split(rows[order], np.searchsorted(rows[order], self._bounds[1:-1]))
        taken = run_slices(lambda i: _read(self._parts[i])[wanted[i] - self._bounds[i]], range(len(wanted)))
        return sparse.vstack(taken, "csr")[order.argsort()]


def one_pass(
    function: Callable[[Sparse], Result], chunks: Iterable[Sparse], num_rows: int, description: str
) -> list[Result]:
    """The results for consecutive ranges of rows. Only a cluster needs them written out as shards."""
    if num_rows <= _ROWS or dask_client() is None:
        return list(map(function, chunks))
    with Shards.on_disk(chunks) as shards:
        return list(shards.map(function, description))


def _gathered(chunks: Iterable[Sparse]) -> Iterator[list[Sparse]]:
    waiting: list[Sparse] = []
    for chunk in chunks:
        waiting.append(chunk)
        if sum(each.nnz for each in waiting) >= _ENTRIES or sum(each.shape[0] for each in waiting) >= _ROWS:
            yield waiting
            waiting = []
    if waiting:
        yield waiting


def _write(folder: Path, numbered: tuple[int, list[Sparse]]) -> tuple[Path, int]:
    path, part = folder / str(numbered[0]), sparse.vstack(numbered[1], "csr")
    with path.open("wb") as file:
        pickle.dump(part, file, pickle.HIGHEST_PROTOCOL)
    return path, part.shape[0]


def _read(part: Path | Sparse) -> Sparse:
    if not isinstance(part, Path):
        return part
    with part.open("rb") as file:
        return pickle.load(file)


def _apply(function: Callable[[Sparse], Result], part: Path | Sparse) -> Result:
    return function(_read(part))
