"""600 planted topics of sizes 1 / rank in a million documents: on threads, on Dask, and beside gensim."""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import joblib
import numpy as np
from scipy import sparse

import gensim_rg as rg
from gensim_rg.engine.coupling.agreement import overlaps
from gensim_rg.inputs.corpus import Corpus, compact
from gensim_rg.runtime.shards import Shards

from ..planted import plant_classes
from .clock import process, seconds

TOPICS, DOCUMENTS, TOKENS, WORDS = 600, 1_000_000, 30, 20_000
GENSIM_SHARE = 10  # online LDA is linear in the documents, so a tenth of the pass is timed
HEADER = (
    "Run",
    "Topics",
    "Recovered",
    "Seconds",
    "In `suggest`'s passes",
    "In `labels()`",
    "Peak GB of one process",
)
# joblib leaves a cluster of one thread idle, and runs its jobs in the caller. "used" overrules that.
RUNS = {
    "Two threads": (0,),
    "One Dask worker, which joblib leaves idle": (1,),
    "One Dask worker, used": (1, "used"),
    "Two Dask workers": (2,),
}


def _timing_passes(spent: list[float]) -> None:
    plain = Shards.map

    def timed(*arguments: object) -> list:
        results = []
        spent.append(seconds(lambda: results.extend(plain(*arguments))))
        return results

    Shards.map = timed


def _run(folder: str, workers: str, is_used: str = "") -> None:
    counts, truth = sparse.load_npz(Path(folder, "counts.npz")), np.load(Path(folder, "labels.npy"))
    with ExitStack() as stack:
        if int(workers):
            from distributed import Client, LocalCluster

            cluster = LocalCluster(
                n_workers=int(workers), threads_per_worker=1, host="127.0.0.1", dashboard_address=None
            )
            client = stack.enter_context(Client(stack.enter_context(cluster)))
            if is_used:
                client.ncores = lambda: dict.fromkeys(client.nthreads(), 2)
            stack.enter_context(joblib.parallel_config("dask"))
        in_passes: list[float] = []
        _timing_passes(in_passes)
        start = time.perf_counter()
        found = rg.suggest(corpus=counts)
        middle, shared = time.perf_counter(), sum(in_passes)
        labels = found.labels()
        end = time.perf_counter()
    recovered = (overlaps(truth, labels + 1, (TOPICS, found.num_topics + 1)).max(axis=1) > 0.5).sum()
    print(json.dumps([found.num_topics, int(recovered), *np.round([end - start, shared, end - middle], 1)]))


def measure() -> Iterator[tuple]:
    from gensim.models import LdaModel

    planted = plant_classes(1 / np.arange(1, TOPICS + 1), DOCUMENTS, TOKENS, WORDS, seed=1)
    counts = compact(planted.counts)
    with tempfile.TemporaryDirectory() as folder:
        sparse.save_npz(Path(folder, "counts.npz"), counts, compressed=False)
        np.save(Path(folder, "labels.npy"), planted.labels)
        for name, arguments in RUNS.items():
            _, peak, printed = process(sys.executable, "-m", __spec__.name, folder, *arguments)
            yield name, *json.loads(printed), f"{peak:.2f}"
    bags, words = (
        list(Corpus(counts[: DOCUMENTS // GENSIM_SHARE]).bags()),
        dict(enumerate(map(str, range(WORDS)))),
    )
    taken = GENSIM_SHARE * seconds(lambda: LdaModel(bags, 100, words, eval_every=None, random_state=0))
    yield "One gensim pass at 100 topics, from a tenth of it", "", "", round(taken), "", "", ""


if __name__ == "__main__":
    _run(*sys.argv[1:])
