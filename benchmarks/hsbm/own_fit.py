"""Timed fits of HsbmModel. Another version runs this in its own Python: `python own_fit.py CELLS.npy SEEDS`.

CELLS holds three rows: document, word and count. Prints a JSON list with one object for each seed.
"""

import json
import sys
import time

import numpy as np
from scipy import sparse

import gensim_rg as rg


def timed_fits(counts: sparse.csr_array, num_seeds: int) -> list[dict]:
    rg.HsbmModel(counts[:100], random_state=num_seeds)  # loads the kernels, as graph-tool loads its own
    fits = []
    for seed in range(num_seeds):
        started = time.perf_counter()
        model = rg.HsbmModel(counts, random_state=seed)
        seconds, finest = time.perf_counter() - started, model.levels[0]
        groups = [finest.num_clusters, finest.num_topics]
        fits.append({"length": model.description_length, "seconds": seconds, "groups": groups})
    return fits


if __name__ == "__main__":
    documents, words, values = np.load(sys.argv[1])
    print(json.dumps(timed_fits(sparse.csr_array((values, (documents, words))), int(sys.argv[2]))))
