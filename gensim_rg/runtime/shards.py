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
from .parallel import run_jobs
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
            paths, sizes = [], []
            for number, part in enumerate(_gathered(chunks)):
                paths.append(Path(folder, str(number)))
                with paths[-1].open("wb") as file:
                    pickle.dump(part, file, pickle.HIGHEST_PROTOCOL)
                sizes.append(part.shape[0])
            yield cls(paths, sizes)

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
        parts = zip(self._parts, wanted, self._bounds, strict=False)
        return sparse.vstack([_read(part)[own - start] for part, own, start in parts], "csr")[order.argsort()]


def one_pass(
    function: Callable[[Sparse], Result], chunks: Iterable[Sparse], num_rows: int, description: str
) -> list[Result]:
    """The results for consecutive ranges of rows. Only a cluster needs them written out as shards."""
    if num_rows <= _ROWS or dask_client() is None:
        return list(map(function, chunks))
    with Shards.on_disk(chunks) as shards:
        return list(shards.map(function, description))


def _gathered(chunks: Iterable[Sparse]) -> Iterator[Sparse]:
    waiting: list[Sparse] = []
    for chunk in chunks:
        waiting.append(chunk)
        if sum(each.nnz for each in waiting) >= _ENTRIES or sum(each.shape[0] for each in waiting) >= _ROWS:
            yield sparse.vstack(waiting, "csr")
            waiting = []
    if waiting:
        yield sparse.vstack(waiting, "csr")


def _read(part: Path | Sparse) -> Sparse:
    if not isinstance(part, Path):
        return part
    with part.open("rb") as file:
        return pickle.load(file)


def _apply(function: Callable[[Sparse], Result], part: Path | Sparse) -> Result:
    return function(_read(part))
