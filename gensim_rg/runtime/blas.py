"""Keeping NumPy's and SciPy's linear algebra within NUMBA_NUM_THREADS."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numba

_lock = threading.Lock()
_limits = ExitStack()
_callers = 0


@contextmanager
def limited_blas() -> Iterator[None]:
    """Also a decorator. The limit is the whole process's, so the last caller to leave lifts it."""
    global _callers
    with _lock:
        if not _callers:
            _apply_limit()
        _callers += 1
    try:
        yield
    finally:
        with _lock:
            _callers -= 1
            if not _callers:
                _limits.close()


def _apply_limit() -> None:
    threads = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    if threads >= numba.config.NUMBA_DEFAULT_NUM_THREADS:  # type: ignore[attr-defined]
        return
    import scipy.linalg  # noqa: F401 (SciPy has a BLAS of its own, and only a loaded one can be limited)
    from threadpoolctl import ThreadpoolController

    libraries = ThreadpoolController().select(user_api="blas")
    too_many = [each["filepath"] for each in libraries.info() if each["num_threads"] > threads]
    _limits.enter_context(libraries.select(filepath=too_many).limit(limits=threads))
