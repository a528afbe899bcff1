"""python -m benchmarks.speed.em CORPORA RELEASE_PYTHON: an EM iteration of a settled model, beside 0.1.0's.

Both go on from the same model. Our time includes choosing the live pairs, once in each round.
"""

import subprocess
import tempfile
import time
from pathlib import Path

import click
import numpy as np
from scipy import sparse

from gensim_rg.engine.em import Factors
from gensim_rg.engine.live_pairs import ROUND, Fit
from gensim_rg.inputs.corpus import Corpus, as_corpus

from ..corpora import read_labelled
from ..markdown import markdown

SIZES, SETTLING = (100, 1000), 30
_RELEASE = """
import sys, time, numpy as np, scipy.sparse as sparse
from gensim_rg.models.em import Factors, Corpus
state = np.load("state.npz")
factors = Factors(Corpus(sparse.csr_array(sparse.load_npz("counts.npz"))), state["words"], state["documents"])
factors.relax(1)
wall, cpu, steps = time.perf_counter(), time.process_time(), int(sys.argv[1]) - 1
factors.relax(steps)
print((time.perf_counter() - wall) / steps, (time.process_time() - cpu) / steps)
print(factors.update_documents(scored=True))
"""


def _iterate(factors: Factors, iterations: int) -> Factors:
    with Fit(factors) as em:
        for _ in range(iterations):
            em.iterate()
    return factors


def measure(corpus: Corpus, size: int, release: Path) -> tuple[str, ...]:
    factors = _iterate(Factors.random(corpus, size, np.random.default_rng(0)), SETTLING)
    with tempfile.TemporaryDirectory() as folder:
        sparse.save_npz(Path(folder, "counts.npz"), corpus.counts, compressed=False)
        np.savez(Path(folder, "state.npz"), words=factors.word_counts, documents=factors.document_counts)
        printed = subprocess.check_output([release, "-I", "-c", _RELEASE, str(ROUND)], cwd=folder)
    their_wall, their_cpu, their_score = map(float, printed.split())
    wall, cpu = time.perf_counter(), time.process_time()
    _iterate(factors, ROUND)
    wall, cpu = (time.perf_counter() - wall) / ROUND, (time.process_time() - cpu) / ROUND
    gain = (factors.update_documents(scored=True) - their_score) / corpus.lengths.sum()
    times = (f"{1000 * each:.1f}" for each in (their_wall, wall))
    return str(size), *times, f"{their_wall / wall:.1f}x", f"{their_cpu / cpu:.1f}x", f"{gain:+.4f}"


@click.command()
@click.argument("corpora", type=click.Path(exists=True, path_type=Path))
@click.argument("release", type=click.Path(exists=True, path_type=Path))
@click.option("--corpus", default="20ng")
def main(corpora: Path, release: Path, corpus: str) -> None:
    """RELEASE is a Python that has gensim_rg 0.1.0."""
    counts = as_corpus(read_labelled(corpora, corpus)[1])
    header = (
        "Topics",
        "0.1.0, ms",
        "Ours, ms",
        "Speed",
        "By CPU time",
        "Log-likelihood per token, ours less theirs",
    )
    print(markdown(header, [measure(counts, size, release.absolute()) for size in SIZES]))


if __name__ == "__main__":
    main()
