"""Our answers: under default settings, and from each library, starting size, row order and cleaning."""

import warnings
from typing import Any

import numpy as np
import tomotopy
from gensim.corpora import Dictionary
from gensim.models import LdaModel
from gensim.parsing.preprocessing import STOPWORDS
from gensim.utils import simple_preprocess
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import gensim_rg as rg
from gensim_rg.engine.coupling.agreement import overlaps

from .cases import Sample

VARIANTS = ("default", "rows reversed", "no stop list", "gensim 60", "tomotopy 200", "pLSA 30")
_SAME_TOPIC = 1 / 3  # Jaccard; an F1 of one half


def quietly_suggest(*args: Any, **options: Any) -> rg.Suggestion:
    with warnings.catch_warnings(action="ignore", category=rg.TopicWarning):
        return rg.suggest(*args, **options)


def match(sample: Sample, labels: np.ndarray) -> dict:
    """Rows without a topic count as one more group."""
    return {
        "ami": adjusted_mutual_info_score(sample.labels, labels),
        "ari": adjusted_rand_score(sample.labels, labels),
    }


def describe(sample: Sample, suggestion: rg.Suggestion) -> dict:
    """The answer with its evidence, and how the labels that users get match the sample's."""
    labels, size = suggestion.labels(), suggestion.num_topics
    classes = np.unique(sample.labels, return_inverse=True)[1]
    with_classes = overlaps(labels + 1, classes, (size + 1, classes.max() + 1))[1:].max(axis=1)
    evidence = suggestion.evidence and {
        name: each.tolist() for name, each in vars(suggestion.evidence).items()
    }
    return match(sample, labels) | {
        "answer": size,
        "interval": suggestion.interval,
        "scales": suggestion.scales,
        "finest": suggestion.finest,
        "is_clear": suggestion.is_clear,
        "stability": suggestion.topics().stability.tolist(),
        "matches_a_class": (with_classes > _SAME_TOPIC).tolist(),
        "entropy minimum": next(iter(suggestion.estimates.values())).curve.minimum,
        "labels": labels.tolist(),
        "evidence": evidence,
        "has_tail_or_rank": bool({"tail", "rank"} & suggestion.record.keys()),
    }


def run_default(sample: Sample, seed: int = 0) -> dict:
    """`suggest(corpus=...)`."""
    return describe(sample, quietly_suggest(corpus=sample.documents, random_state=seed))


def run_at(sample: Sample, num_topics: int) -> dict:
    return match(sample, quietly_suggest(corpus=sample.documents).labels(num_topics))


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


def run_variants(sample: Sample) -> dict:
    """One answer for each of `VARIANTS` of raw English text. The models' users clean it with gensim."""
    raw = sample.documents
    texts = [[word for word in simple_preprocess(text) if word not in STOPWORDS] for text in raw]
    runs = [
        quietly_suggest(corpus=raw),
        quietly_suggest(corpus=raw[::-1]),
        quietly_suggest(corpus=raw, stop_words="none"),
        quietly_suggest(train("gensim", texts, 60, 1), texts),
        quietly_suggest(train("tomotopy", texts, 200, 2)),
        quietly_suggest(train("plsa", texts, 30, 3)),
    ]
    return {"answers": [run.num_topics for run in runs]}


def agree(answers: list[int]) -> bool:
    """Whether every answer is within 25%, or 1, of their median."""
    middle = np.median(answers)
    return bool(np.abs(np.array(answers) - middle).max() <= max(1, 0.25 * middle))
