import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import LdaMulticore

import gensim_rg as rg
from benchmarks.planted import plant
from gensim_rg.runtime.parallel import run_jobs, run_slices, stream_slices, thread_count


@pytest.fixture(scope="module")
def counts():
    """Large enough for kernels to be sliced among threads."""
    return plant(7, 2500, 80).counts


@pytest.fixture(scope="module")
def expected(counts):
    return rg.suggest(corpus=counts).support


@pytest.mark.parametrize("threads", [1, 5])
def test_the_thread_count_changes_nothing(counts, expected, threads, monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
    np.testing.assert_array_equal(rg.suggest(corpus=counts).support, expected)


def test_jobs_share_the_cores(monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 6)
    shares = [list(run_jobs(lambda _: thread_count(), range(jobs))) for jobs in (1, 2, 7)]
    assert shares == [[6], [3, 3], [1] * 7]


def test_a_stream_of_slices_is_read_no_further_than_the_threads_need(monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 3)
    numbers = iter(range(10))
    results = stream_slices(str, numbers)
    assert (next(results), next(numbers), "".join(results)) == ("0", 3, "12456789")


def test_an_error_in_a_slice_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        run_slices(lambda number: 1 / number, [3, 2, 1, 0, 4])


def test_slices_of_a_slice_get_the_threads_that_are_done_and_no_more(monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 3)

    def threads_met():
        return len(set(run_slices(lambda _: time.sleep(0.01) or threading.get_ident(), range(9))))

    def work(number):
        return number or next(met for _ in range(300) if (met := threads_met()) >= 3)

    assert run_slices(work, range(3)) == [3, 1, 2]


def test_an_interruption_ends_the_slices_of_a_slice_on_another_thread(monkeypatch):
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 2)
    both, done = threading.Barrier(2), []

    def work(_):
        both.wait(30)
        if threading.current_thread() is threading.main_thread():
            raise KeyboardInterrupt
        run_slices(lambda _: done.append(time.sleep(0.01)), range(1000))

    with pytest.raises(KeyboardInterrupt):
        run_slices(work, range(2))
    assert len(done) < 1000
    assert run_slices(abs, [-1, -2]) == [1, 2]


def test_calls_from_several_threads(counts, expected):
    with ThreadPoolExecutor(3) as pool:
        for support in pool.map(lambda _: rg.suggest(corpus=counts).support, range(3)):
            np.testing.assert_array_equal(support, expected)


def test_calls_before_and_after_gensim_forks(expected):
    texts = plant(4, 300).texts()
    dictionary = Dictionary(texts)
    bags = [dictionary.doc2bow(text) for text in texts]
    assert rg.suggest(LdaMulticore(bags, 20, dictionary, workers=2), bags).num_topics == 4


INTERRUPTED = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
import gensim_rg as rg
from benchmarks.planted import plant
from gensim_rg.runtime.parallel import run_jobs
counts = plant(5, 500).counts
rg.PlsaModel(counts, 5)
def endless(seed):
    print(flush=True)
    rg.PlsaModel(counts, 50, iterations=10**9)
list(run_jobs(endless, range(2)))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_jobs_on_every_thread(pytestconfig):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", INTERRUPTED], cwd=pytestconfig.rootpath, **pipes) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=30)[1]
        finally:
            process.kill()


def test_importing_loads_no_heavy_library():
    code = "import sys, gensim_rg; print({'numba', 'gensim', 'pandas', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_second_run_compiles_nothing():
    code = "import numpy, gensim_rg; gensim_rg.renormalize(numpy.eye(3, 9))"
    runs = [subprocess.run([sys.executable, "-c", code], capture_output=True, check=True) for _ in range(2)]
    assert b"compiling" not in runs[1].stderr
