"""python -m benchmarks.speed.interrupts CORPORA [JOB ...]: how long Ctrl-C can wait in `suggest`.

Python handles a signal only between calls into compiled code, so a timer's signal waits as Ctrl-C would. The
wait for other threads to end their slices comes on top, and is at most their longest step between checks.
"""

import resource
import signal
import time
import traceback
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from types import FrameType

import click

import gensim_rg as rg

from ..corpora import read_labelled
from ..markdown import markdown
from ..planted import plant

JOBS = ("20ng", "timing_imdb", "wide")
_TICK, _PLACES_SHOWN = 0.01, 5


def longest_waits(call: Callable[[], object], clock: Callable[[], float]) -> list[tuple[str, float]]:
    """For each line of ours, the longest time between two signals that ended there; the longest first."""
    waits: dict[str, float] = defaultdict(float)
    last = clock()

    def record(_: int, frame: FrameType | None) -> None:
        nonlocal last
        waited = -last + (last := clock())
        for each, line in traceback.walk_stack(frame):
            if (path := Path(each.f_code.co_filename)).is_relative_to(Path(rg.__file__).parent):
                place = f"{path.parent.name}/{path.name}:{line}"
                waits[place] = max(waits[place], waited)
                return

    signal.signal(signal.SIGALRM, record)
    signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
    try:
        call()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return sorted(waits.items(), key=lambda pair: -pair[1])


def _measure(corpora: Path, job: str, clock: Callable[[], float]) -> tuple[str, ...]:
    model = None
    if job == "wide":
        corpus = plant(50, 10_000, 200, 200_000).counts
        model = rg.PlsaModel(corpus, 1000, iterations=10)
    else:
        corpus = read_labelled(corpora, job)[1]
    start = clock()
    waits = longest_waits(lambda: rg.suggest(model, corpus), clock)
    taken, peak = clock() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    places = ", ".join(f"`{place}` {waited:.2f}" for place, waited in waits[:_PLACES_SHOWN])
    return job, f"{taken:.1f}", f"{peak:.1f}", f"{waits[0][1]:.2f}", places


@click.command()
@click.argument("corpora", type=click.Path(exists=True, path_type=Path))
@click.argument("jobs", nargs=-1, type=click.Choice(JOBS))
@click.option("--cpu", is_flag=True, help="Count CPU time, for one thread on a busy machine.")
def main(corpora: Path, jobs: tuple[str, ...], cpu: bool) -> None:
    """Run it with NUMBA_NUM_THREADS=1, so that every step passes through the thread that is watched.

    "wide" is a model of 1,000 topics x 200,000 words.
    """
    rg.suggest(corpus=plant(3, 200).counts)  # loads the kernels
    clock = time.process_time if cpu else time.perf_counter
    header = "Input", "Seconds", "Peak GB so far", "Longest wait", "Where"
    print(markdown(header, [_measure(corpora, job, clock) for job in jobs or JOBS]))


if __name__ == "__main__":
    main()
