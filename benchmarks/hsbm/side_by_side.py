"""Description length and wall time of HsbmModel, on all cores, beside graph-tool's, on one.

python -m benchmarks.hsbm.side_by_side CORPORA_FOLDER --peer PYTHON_WITH_GRAPH_TOOL [--left-out]
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.corpora import read_labelled, read_raw
from benchmarks.hsbm.own_fit import timed_fits
from gensim_rg.inputs.documents import training_counts
from gensim_rg.runtime.atomic import atomic_path

CACHE = Path(".benchmark-cache", "graph-tool")
PEER_SEEDS = {"wiki63": 5, "bbcsport5": 3, "bbc5": 1, "agnews4": 3, "tr41": 1, "stackoverflow20": 1}
LEFT_OUT = [  # choose no constant on these
    "raw/symptom2disease",
    "raw/hwu64",
    "raw/arxiv_abstracts",
    "raw/wikitext_paragraphs:2000",
    "raw/masakha_fr:300",
]


def read_counts(folder: Path, name: str) -> sparse.csr_array:
    """NAME, or raw/NAME through the default cleaning; with :N, its first N rows.

    Empty documents are dropped, since graph-tool would take them for nodes.
    """
    name, _, rows = name.partition(":")
    texts = (read_raw if name.startswith("raw/") else read_labelled)(folder, name.removeprefix("raw/"))[1]
    corpus = training_counts(texts[: int(rows) if rows else None], None, {})[0]
    return corpus.counts[corpus.lengths > 0][:, corpus.frequencies > 0]


def run_script(python: str, script: str, counts: sparse.csr_array, number: int, **environment: str) -> bytes:
    """What a script of this folder prints. `-I` keeps this checkout off the other Python's path."""
    cells = counts.tocoo()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "cells.npy")
        np.save(path, np.array([*cells.coords, cells.data], dtype=np.int64))
        command = [python, "-I", Path(__file__).with_name(script), path, str(number)]
        return subprocess.check_output(command, env=os.environ | environment)


def peer_fit(python: str | None, name: str, counts: sparse.csr_array, seed: int) -> dict:
    """graph-tool's length, seconds and finest groups, from the cache if they are there."""
    cached = CACHE / f"{re.sub('[/:]', '-', name)}-{seed}.json"
    if not cached.exists():
        if python is None:
            raise SystemExit(f"{cached} is missing: pass --peer, a Python that has graph-tool.")
        printed = run_script(python, "graph_tool_fit.py", counts, seed, OMP_NUM_THREADS="1")
        CACHE.mkdir(parents=True, exist_ok=True)
        with atomic_path(cached) as path:
            path.write_bytes(printed)
    return json.loads(cached.read_text())


def median(fits: list[dict], key: str) -> np.ndarray:
    return np.median([fit[key] for fit in fits], axis=0)


def row(name: str, fitter: str, fits: list[dict], peer: list[dict]) -> str:
    lengths, seconds = [fit["length"] for fit in fits], median(fits, "seconds")
    spread = f"{median(fits, 'length'):,.0f}"
    if len(fits) > 1:
        spread += f" ({min(lengths):,.0f}–{max(lengths):,.0f})"
    groups = "{:,.0f} × {:,.0f}".format(*median(fits, "groups"))
    speed = "" if fits is peer else f"{median(peer, 'seconds') / seconds:.0f}×"
    return f"| {name} | {fitter} | {len(fits)} | {spread} | {groups} | {seconds:.2f} | {speed} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", help="a Python that has graph-tool; not needed once its fits are cached")
    parser.add_argument("--release", help="a Python that has another version of gensim_rg, to fit as well")
    parser.add_argument(
        "--corpora", nargs="+", default=PEER_SEEDS, help="each as NAME, raw/NAME or raw/NAME:ROWS"
    )
    parser.add_argument(
        "--left-out", dest="corpora", action="store_const", const=LEFT_OUT, help="five that were not tuned on"
    )
    parser.add_argument("--seeds", type=int, default=5, help="of HsbmModel")
    options = parser.parse_args()
    print("| Corpus | Fitted by | Seeds | Length: median (range) | Finest groups | Seconds | Speed-up |")
    print("|---|---|---|---|---|---|---|")
    for name in options.corpora:
        counts = read_counts(options.folder, name)
        peer = [peer_fit(options.peer, name, counts, seed) for seed in range(PEER_SEEDS.get(name, 1))]
        print(row(name, "graph-tool", peer, peer))
        print(row("", "HsbmModel", timed_fits(counts, options.seeds), peer), flush=True)
        if options.release:
            released = json.loads(run_script(options.release, "own_fit.py", counts, options.seeds))
            print(row("", "the release", released, peer), flush=True)


if __name__ == "__main__":
    main()
