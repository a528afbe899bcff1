"""Labelling beside gensim's inference, and a million rows from file to file."""

import sys
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from gensim.matutils import corpus2csc

import gensim_rg as rg

from ..corpora import read_labelled
from .clock import process
from .reading import ROWS, write_reviews

CORPORA, SIZES = ("20ng", "agnews4"), (20, 200)
_DOCUMENTS, _START_TOPICS = 8_000, 240
_MAIN = "import sys, time; from gensim_rg.cli.main import main; assert not main(); print(time.process_time())"


def against_gensim(corpora: Path) -> Iterator[tuple[str, ...]]:
    """Both get the same topics and the same counts, and return documents x topics."""
    for name in CORPORA:
        texts = read_labelled(corpora, name)[1][:_DOCUMENTS]
        with warnings.catch_warnings(action="ignore", category=rg.TopicWarning):
            suggestion = rg.suggest(corpus=texts, start_topics=_START_TOPICS)
            models = {size: suggestion.to_gensim(size) for size in SIZES}
        for size, model in models.items():
            bags = [model.id2word.doc2bow(text) for text in texts]
            matrix = corpus2csc(bags, len(model.id2word)).T.tocsr()
            theirs = _cpu_seconds(partial(model.inference, bags), 2)
            ours = [_cpu_seconds(partial(suggestion.transform, form, size), 5) for form in (bags, matrix)]
            yield name, str(size), f"{theirs:.2f}", *(f"{each:.3f} ({theirs / each:.0f}x)" for each in ours)


def streamed(corpora: Path, rows: int = ROWS) -> Iterator[tuple[str, ...]]:
    """Each command is a process of its own."""
    with tempfile.TemporaryDirectory() as scratch:
        write_reviews(source := Path(scratch, "reviews.csv"), corpora, rows)
        saved, out = Path(scratch, "run.npz"), Path(scratch, "out")
        jobs = {
            "`suggest` to CSV, with `--by` and `--report`": [
                *("suggest", source, "--save", saved, "--labels", f"{out}.csv"),
                *("--by", "stars", "--report", f"{out}.html"),
            ],
            **{
                f"`label` to .{kind}": ["label", saved, source, "--labels", f"{out}.{kind}"]
                for kind in ("csv", "parquet", "xlsx")
            },
        }
        for job, arguments in jobs.items():
            _, peak, printed = process(sys.executable, "-c", _MAIN, *arguments)
            yield job, f"{float(printed.split()[-1]):.0f}", f"{peak:.2f}"


def _cpu_seconds(call: Callable[[], object], repeats: int) -> float:
    return min(timeit.repeat(call, timer=time.process_time, repeat=repeats, number=1))
