"""What people use today: a grid of fits with a criterion to read it, or a nonparametric model."""

import time

import numpy as np
import tomotopy
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, LdaModel
from scipy import special
from sklearn.metrics import normalized_mutual_info_score

from .cases import Sample

GRID = (2, 3, 4, 6, 8, 11, 15, 20, 30, 45, 70, 100)
PASSES, SWEEPS = 5, 200


def run_baselines(sample: Sample) -> dict:
    """Method -> its answer, the NMI of its own model of that size, and CPU seconds."""
    kept = [(text, label) for text, label in zip(sample.texts(), sample.labels, strict=True) if text]
    texts, labels = map(list, zip(*kept, strict=True))
    return {"methods": _coherence(texts, labels) | _gibbs_criteria(texts, labels) | _hdp(texts, labels)}


def _best(scores: list[float], matches: list[float], seconds: float) -> dict:
    index = int(np.nanargmax(scores))
    return {"answer": GRID[index], "nmi": matches[index], "seconds": seconds}


def _coherence(texts: list[list[str]], labels: list[int]) -> dict:
    start = time.process_time()
    dictionary = Dictionary(texts)
    bags = [dictionary.doc2bow(text) for text in texts]
    models = [
        LdaModel(bags, size, dictionary, passes=PASSES, random_state=0, eval_every=None) for size in GRID
    ]
    fitting = time.process_time() - start
    matches = [
        normalized_mutual_info_score(labels, model.inference(bags)[0].argmax(axis=1)) for model in models
    ]
    results = {}
    for kind in ("c_v", "u_mass"):
        start = time.process_time()
        scorer = CoherenceModel.for_models(
            models, dictionary, texts=texts, corpus=bags, coherence=kind, processes=1
        )
        scores = [mean for _, mean in scorer.compare_models(models)]
        results[f"gensim grid, {kind}"] = _best(scores, matches, fitting + time.process_time() - start)
    return results


def _filled(model: tomotopy.LDAModel, texts: list[list[str]]) -> tomotopy.LDAModel:
    for text in texts:
        model.add_doc(text)
    return model


def _gibbs_criteria(texts: list[list[str]], labels: list[int]) -> dict:
    """The four criteria that ldatuning offers, on Gibbs fits, each signed so that more is better."""
    start, matches = time.process_time(), []
    scores: dict[str, list[float]] = {"Griffiths": [], "Cao Juan": [], "Arun": [], "Deveaud": []}
    for size in GRID:
        model = _filled(tomotopy.LDAModel(k=size, alpha=50 / size, eta=0.1, seed=0), texts)
        model.optim_interval = 0
        model.train(SWEEPS - 50, workers=1)
        likelihoods = []
        for _ in range(5):
            model.train(10, workers=1)
            smoothed = np.array([model.get_topic_word_dist(k, normalize=False) for k in range(size)], float)
            prior = np.full(smoothed.shape[1], model.eta)
            likelihoods.append(_log_beta(smoothed).sum() - size * _log_beta(prior))
        phi = smoothed / smoothed.sum(axis=1, keepdims=True)
        theta = np.array([document.get_topic_dist() for document in model.docs])
        matches.append(normalized_mutual_info_score(labels, theta.argmax(axis=1)))

        pairs = np.triu_indices(size, 1)
        unit, cross = phi / np.linalg.norm(phi, axis=1, keepdims=True), phi @ np.log(phi).T
        divergence = np.diag(cross)[:, None] - cross
        singular = np.linalg.svd(phi, compute_uv=False)
        sizes = np.sort(np.array([len(text) for text in texts]) @ theta)[::-1]
        singular, sizes = singular / singular.sum(), sizes / sizes.sum()
        scores["Griffiths"].append(-special.logsumexp(-np.array(likelihoods)))  # the harmonic mean
        scores["Cao Juan"].append(-(unit @ unit.T)[pairs].mean())
        scores["Arun"].append(-(singular - sizes) @ np.log(singular / sizes))
        scores["Deveaud"].append((divergence + divergence.T)[pairs].mean())
    seconds = time.process_time() - start
    return {name: _best(values, matches, seconds) for name, values in scores.items()}


def _log_beta(weights: np.ndarray) -> np.ndarray:
    return special.gammaln(weights).sum(axis=-1) - special.gammaln(weights.sum(axis=-1))


def _hdp(texts: list[list[str]], labels: list[int]) -> dict:
    start = time.process_time()
    model = _filled(tomotopy.HDPModel(seed=0), texts)
    model.train(SWEEPS, workers=1)
    seconds = time.process_time() - start
    match = normalized_mutual_info_score(
        labels, [np.argmax(document.get_topic_dist()) for document in model.docs]
    )
    return {"tomotopy HDP": {"answer": model.live_k, "nmi": match, "seconds": seconds}}
