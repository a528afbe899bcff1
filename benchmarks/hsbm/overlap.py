"""What overlap saves against the plain model, on planted and on real corpora.

python -m benchmarks.hsbm.overlap CORPORA_FOLDER [NAME ...]
"""

import argparse
import time
from pathlib import Path

import numpy as np

import gensim_rg as rg
from benchmarks.corpora import read_labelled
from benchmarks.hsbm.artificial import with_shared_words
from gensim_rg.models.hsbm.labelled import tally

PLANTED = {
    "10 topics, 30 shared words": (10, 30, 0.02),
    "6 topics, none shared": (6, 0, 0.1),
    "3 topics, 1 shared word": (3, 1, 0.05),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=["wiki63", "bbcsport5"])
    options = parser.parse_args()
    corpora = {
        name: tally(*with_shared_words(*settings, np.random.default_rng(0))[:2])
        for name, settings in PLANTED.items()
    }
    rg.HsbmModel(next(iter(corpora.values())), overlap=True)  # loads the kernels
    corpora |= {name: read_labelled(options.folder, name)[1] for name in options.names}
    print("| Corpus | `overlap` | Length | Finest groups | Mixed documents, words | CPU seconds |")
    print("|---|---|---|---|---|---|")
    for name, corpus in corpora.items():
        for overlap in (False, "words", True):
            started = time.process_time()
            model = rg.HsbmModel(corpus, overlap=overlap)
            seconds, finest = time.process_time() - started, model.levels[0]
            mixed = f"{len(finest.mixed_documents)}, {len(finest.mixed_words)}" if overlap else ""
            print(
                f"| {'' if overlap else name} | {overlap} | {model.description_length:,.0f} | "
                f"{finest.num_clusters:,} × {finest.num_topics:,} | {mixed} | {seconds:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
