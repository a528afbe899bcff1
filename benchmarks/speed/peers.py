"""Jobs on one corpus at 100 topics, each beside what people would otherwise run."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, LdaModel
from scipy import sparse
from sklearn.decomposition import NMF

import gensim_rg as rg
from gensim_rg.engine.em import Factors
from gensim_rg.inputs.corpus import Corpus, as_corpus

from .clock import process, seconds

Row = tuple[str, float, str, float]  # our job and its seconds, the peer and its seconds
GRID = range(5, 101, 5)
PEER_ITERATIONS = 30


def renormalization() -> Iterator[Row]:
    for num_topics, num_words in ((100, 17_000), (300, 60_000)):
        phi = np.random.default_rng(0).dirichlet(np.full(num_words, 0.05), num_topics)
        solution = rg.TopicSolution.from_phi(phi)

        def one_point(phi: np.ndarray = phi) -> tuple:
            above = phi > 1 / phi.shape[1]
            return phi[above].sum(), np.count_nonzero(above)

        for select in ("entropy", "kl") if num_topics == 100 else ("entropy",):
            ours = seconds(lambda solution=solution, select=select: rg.renormalize(solution, select), 9)
            job = f"`renormalize`, {select}, {num_topics} x {num_words:,}"
            yield job, ours, "NumPy, one point of the curve", seconds(one_point, 9)


def against_gensim(texts: list[list[str]], with_grid: bool) -> Iterator[Row]:
    dictionary = Dictionary(texts)
    bags, models = [dictionary.doc2bow(text) for text in texts], []

    def train(size: int, passes: int) -> LdaModel:
        return LdaModel(bags, size, dictionary, passes=passes, eval_every=None, random_state=0)

    one_pass = seconds(lambda: models.append(train(100, 1)), 2)
    yield (
        "`suggest(lda, corpus)`",
        seconds(lambda: rg.suggest(models[0], bags), 2),
        "one gensim pass",
        one_pass,
    )
    if with_grid:
        times = [
            seconds(
                lambda size=size: CoherenceModel(
                    train(size, 10), corpus=bags, coherence="u_mass"
                ).get_coherence()
            )
            for size in GRID
        ]
        ours = seconds(lambda: rg.suggest(corpus=bags, id2word=dictionary).to_gensim(), 2)
        peer = f"gensim grid: {len(GRID)} fits of 10 passes, with u_mass"
        yield "`suggest(corpus=...).to_gensim()`", ours, peer, sum(times)


def plsa(texts: list[list[str]], bigartm_python: Path | None) -> Iterator[Row]:
    counts, factors = as_corpus(texts).counts, []
    model = NMF(
        100,
        init="random",
        solver="mu",
        beta_loss="kullback-leibler",
        max_iter=PEER_ITERATIONS,
        tol=0,
        random_state=0,
    )
    peer_seconds = seconds(lambda: factors.append(model.fit_transform(counts)))
    masses = model.components_.sum(axis=1)
    reached = _likelihood(counts, factors[0] * masses, model.components_.T)
    yield *_time_to_reach(counts, reached), f"scikit-learn KL NMF, {PEER_ITERATIONS} iterations", peer_seconds
    if bigartm_python:
        with tempfile.TemporaryDirectory() as folder:
            sparse.save_npz(Path(folder, "counts.npz"), sparse.csr_matrix(counts))
            printed = process(bigartm_python, Path(__file__).with_name("bigartm_fit.py"), folder)[2]
            for name, peer_seconds in json.loads(printed).items():
                fit = np.load(Path(folder, f"{name}.npz"))
                yield (
                    *_time_to_reach(counts, _likelihood(counts, fit["theta"], fit["phi"])),
                    f"BigARTM, {name}",
                    peer_seconds,
                )


def _likelihood(counts: sparse.csr_array, documents: np.ndarray, words: np.ndarray) -> float:
    return Factors(Corpus(counts), words, documents).update_documents(scored=True)


def _time_to_reach(counts: sparse.csr_array, target: float) -> tuple[str, float]:
    """The time of the shortest PlsaModel fit whose log-likelihood is at least the peer's."""
    factors = Factors.random(Corpus(counts), 100, np.random.default_rng(0))
    for iterations in range(1000):
        if factors.update_documents(scored=True) >= target:
            ours = seconds(lambda n=iterations: rg.PlsaModel(counts, 100, iterations=n), 2)
            return f"`PlsaModel` to the same likelihood ({iterations} iterations)", ours
        factors.update_words()
    return "`PlsaModel` did not reach the same likelihood", np.nan
