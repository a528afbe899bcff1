"""Keeping linear algebra to one thread: ours share out the work, with the same result on any number."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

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
    import scipy.linalg  # noqa: F401 (SciPy has a BLAS of its own, and only a loaded one can be limited)
    from threadpoolctl import threadpool_limits

    _limits.enter_context(threadpool_limits(1, user_api="blas"))
