"""Description length and wall time of HsbmModel, on all cores, beside graph-tool's, on one.

python -m benchmarks.hsbm.side_by_side CORPORA_FOLDER --peer PYTHON_WITH_GRAPH_TOOL [--short]
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import gensim_rg as rg
from benchmarks.corpora import read_labelled
from gensim_rg.inputs.corpus import Corpus, as_corpus
from gensim_rg.runtime.atomic import atomic_path

CACHE = Path(".benchmark-cache", "graph-tool")
SEEDS = {"wiki63": 5, "bbcsport5": 3, "bbc5": 1, "agnews4": 3, "tr41": 1, "stackoverflow20": 1}
SHORT = {"wiki63": 1, "bbcsport5": 1, "tr41": 1}


def peer_fit(python: str | None, name: str, corpus: Corpus, seed: int) -> dict:
    """graph-tool's length, seconds and finest groups, from the cache if they are there."""
    cached = CACHE / f"{name}-{seed}.json"
    if not cached.exists():
        if python is None:
            raise SystemExit(f"{cached} is missing: pass --peer, a Python that has graph-tool.")
        cells = corpus.counts.tocoo()
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "cells.npy")
            np.save(path, np.array([*cells.coords, cells.data], dtype=np.int64))
            command = [python, Path(__file__).with_name("graph_tool_fit.py"), path, str(seed)]
            printed = subprocess.check_output(command, env=os.environ | {"OMP_NUM_THREADS": "1"})
        CACHE.mkdir(parents=True, exist_ok=True)
        with atomic_path(cached) as path:
            path.write_bytes(printed)
    return json.loads(cached.read_text())


def own_fit(corpus: Corpus, seed: int) -> dict:
    started = time.perf_counter()
    model = rg.HsbmModel(Corpus(corpus.counts), random_state=seed)  # a new Corpus has nothing cached
    seconds, finest = time.perf_counter() - started, model.levels[0]
    groups = [finest.num_clusters, finest.num_topics]
    return {"length": model.description_length, "seconds": seconds, "groups": groups}


def median(fits: list[dict], key: str) -> np.ndarray:
    return np.median([fit[key] for fit in fits], axis=0)


def row(name: str, fitter: str, fits: list[dict], speed: str = "") -> str:
    lengths = [fit["length"] for fit in fits]
    spread = f"{median(fits, 'length'):,.0f}"
    if len(fits) > 1:
        spread += f" ({min(lengths):,.0f}–{max(lengths):,.0f})"
    groups = "{:,.0f} × {:,.0f}".format(*median(fits, "groups"))
    return (
        f"| {name} | {fitter} | {len(fits)} | {spread} | {groups} | {median(fits, 'seconds'):.2f} | {speed} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", help="a Python that has graph-tool; not needed once its fits are cached")
    parser.add_argument("--corpora", nargs="+")
    parser.add_argument("--short", action="store_true", help="one seed of three corpora: under three minutes")
    options = parser.parse_args()
    planned = SHORT if options.short else SEEDS
    rg.HsbmModel(read_labelled(options.folder, "wiki63")[1])  # loads the kernels, as the peer loads its own
    print("| Corpus | Fitted by | Seeds | Length: median (range) | Finest groups | Seconds | Speed-up |")
    print("|---|---|---|---|---|---|---|")
    for name in options.corpora or planned:
        corpus, seeds = as_corpus(read_labelled(options.folder, name)[1]), range(planned.get(name, 1))
        peer = [peer_fit(options.peer, name, corpus, seed) for seed in seeds]
        own = [own_fit(corpus, seed) for seed in seeds]
        print(row(name, "graph-tool", peer))
        print(
            row("", "HsbmModel", own, f"{median(peer, 'seconds') / median(own, 'seconds'):.0f}×"), flush=True
        )


if __name__ == "__main__":
    main()
