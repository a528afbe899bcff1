import numba
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import gensim_rg as rg
from benchmarks.planted import plant


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.mark.parametrize(
    "call", [lambda texts: rg.suggest(corpus=texts), lambda texts: rg.sweep(texts, [2]), rg.PlsaModel]
)
def test_linear_algebra_keeps_to_numbas_threads_and_is_then_restored(call, monkeypatch):
    import scipy.linalg  # noqa: F401

    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 1)
    monkeypatch.setattr(numba.config, "NUMBA_DEFAULT_NUM_THREADS", 2)
    during = []

    def texts():
        during.append(blas_threads())
        yield from plant(3, 60, 30, 100).texts()

    with threadpool_limits(2):
        call(texts())
        assert (during, blas_threads()) == ([{1}], {2})
