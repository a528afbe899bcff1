"""What a Dask cluster needs beyond joblib: an early start, and large data kept away from its scheduler."""

import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


def dask_client() -> Any:
    """The one that joblib sends jobs to, or None. It sends none to a cluster with only one thread."""
    if "distributed" not in sys.modules:
        return None
    import joblib

    client = getattr(joblib.parallel.get_active_backend()[0], "client", None)
    return None if client is None or sum(client.ncores().values()) == 1 else client


def start_workers(prepare: Callable[[], None]) -> None:
    """Have each worker make a call that nothing depends on. The caller does not wait."""
    if client := dask_client():
        from distributed import fire_and_forget

        for worker in client.ncores():
            future = client.submit(prepare, workers=[worker], allow_other_workers=True, pure=False)
            fire_and_forget(future)  # type: ignore[no-untyped-call]


def workers_can_read(path: Path) -> bool:
    """False if jobs go to a Dask cluster that has no worker yet, or one that does not share this folder."""
    if (client := dask_client()) is None:
        return True
    answers = client.run(os.path.exists, str(path), on_error="ignore")
    return bool(answers) and all(answers.values())


@contextmanager
def sent_once(function: Callable[[Any], Any]) -> Iterator[Callable[[Any], Any]]:
    """A function holds a corpus or a model, so each worker reads it from a file and keeps it between jobs."""
    client = dask_client()
    if client is None:
        yield function
        return
    import cloudpickle

    with TemporaryDirectory(prefix="gensim_rg-") as folder:
        path = Path(folder, "function")
        with path.open("wb") as file:
            cloudpickle.dump(function, file)
        yield partial(_call, path) if workers_can_read(path) else function
    client.run(_forget, on_error="ignore")


def _call(path: Path, item: Any) -> Any:
    return _loaded(path)(item)


@lru_cache(maxsize=1)
def _loaded(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)


def _forget() -> None:
    _loaded.cache_clear()
