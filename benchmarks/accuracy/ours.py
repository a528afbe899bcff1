"""Our answers: under default settings, and from each library, starting size and seed."""

import time
import warnings

import numpy as np
import tomotopy
from gensim.corpora import Dictionary
from gensim.models import LdaModel
from sklearn.metrics import normalized_mutual_info_score

import gensim_rg as rg
from gensim_rg.engine.em import Factors
from gensim_rg.inputs.corpus import Corpus

from .cases import Sample

CONSTANTS = range(2, 31)
SOURCES = (("gensim", 60), ("gensim", 100), ("tomotopy", 100), ("tomotopy", 200), ("plsa", 60), ("plsa", 200))


def quietly_suggest(*args: object, **options: object) -> rg.Suggestion:
    with warnings.catch_warnings(action="ignore", category=rg.TopicWarning):
        return rg.suggest(*args, **options)


def run_default(sample: Sample) -> dict:
    """`suggest(corpus=...)`, and the entropy minimum of a converged pLSA model of 100 topics."""
    start = time.process_time()
    suggestion = quietly_suggest(corpus=sample.counts)
    middle = time.process_time()
    minimum = rg.renormalize(rg.PlsaModel(sample.counts, 100)).minimum
    seconds = {"gensim_rg": middle - start, "entropy minimum": time.process_time() - middle}

    def match(num_topics: int) -> float:
        topics = suggestion.tree.cut(num_topics).counts.T + 0.01
        main_topics = Factors(Corpus(sample.counts), topics).fold_in(10).document_counts.argmax(axis=1)
        return float(normalized_mutual_info_score(sample.labels, main_topics))

    answers = {"gensim_rg": suggestion.num_topics, "entropy minimum": minimum}
    return {
        "methods": {
            name: {"answer": t, "nmi": match(t), "seconds": seconds[name]} for name, t in answers.items()
        },
        "constant_nmi": {str(size): match(size) for size in CONSTANTS},
        "interval": suggestion.interval,
        "scales": suggestion.scales,
        "single_intervals": [estimate.interval for estimate in suggestion.estimates.values()],
    }


def train(library: str, texts: list[list[str]], size: int, seed: int) -> object:
    """A model as a hurried user would train it: gensim's single pass, or 100 Gibbs sweeps."""
    if library == "plsa":
        return rg.PlsaModel(texts, size, random_state=seed)
    if library == "gensim":
        dictionary = Dictionary(texts)
        bags = [dictionary.doc2bow(text) for text in texts]
        return LdaModel(bags, size, dictionary, random_state=seed, eval_every=None)
    model = tomotopy.LDAModel(k=size, seed=seed)
    for text in filter(None, texts):
        model.add_doc(text)
    model.train(100, workers=1)
    return model


def run_sources(sample: Sample, max_tokens: int) -> dict:
    """One answer from each single model; every run has its own seed."""
    if sample.counts.sum() > max_tokens:
        return {}
    texts = sample.texts()
    runs = [
        quietly_suggest(train(library, texts, size, seed), texts, random_state=seed)
        for seed, (library, size) in enumerate(SOURCES)
    ]
    return {"answers": [run.num_topics for run in runs]}


def agree(answers: list[int]) -> bool:
    """Whether every answer is within 25%, or 1, of their median."""
    middle = np.median(answers)
    return bool(np.abs(np.array(answers) - middle).max() <= max(1, 0.25 * middle))
