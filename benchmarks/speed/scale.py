"""Large inputs, each in a process of its own so that its peak memory is known."""

import gzip
import itertools
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import gensim_rg as rg

from ..planted import plant
from .clock import process

JOBS = {
    "tenth": "a tenth of `timing_imdb`, streamed",
    "whole": "`timing_imdb`, streamed",
    "wide": "1,000 topics x 200,000 words, 50 planted topics",
}


def _stream(folder: str) -> Iterator[list[str]]:
    with gzip.open(Path(folder, "timing_imdb.tsv.gz"), "rt", encoding="utf-8") as lines:
        yield from (line.split("\t", 1)[1].split() for line in lines)


def _run(folder: str, job: str) -> None:
    rg.suggest(corpus=plant(3, 200).counts).to_gensim()  # loads the kernels
    model = None
    if job == "wide":
        corpus = plant(50, 10_000, 200, 200_000).counts
        model = rg.PlsaModel(corpus, 1000, iterations=10)
    else:
        corpus = itertools.islice(_stream(folder), 0, None, 10 if job == "tenth" else 1)
    start = time.perf_counter()
    num_topics = rg.suggest(model, corpus).to_gensim().num_topics
    print(json.dumps([num_topics, time.perf_counter() - start]))


def measure(folder: Path) -> Iterator[tuple]:
    for job, label in JOBS.items():
        _, peak, printed = process(sys.executable, "-m", __spec__.name, folder, job)
        num_topics, taken = json.loads(printed)
        yield label, num_topics, f"{taken:.1f}", f"{peak:.2f}"


if __name__ == "__main__":
    _run(*sys.argv[1:])
