import dataclasses
import warnings

import matplotlib
import numpy as np
import pytest

import gensim_rg as rg
from benchmarks.planted import plant

from .builders import HOSTILE_WORDS, made_up

matplotlib.use("Agg")


@pytest.fixture(scope="session")
def planted():
    """Token lists and labels: 300 documents to fit, then 100 unseen ones."""
    corpus = plant(4, num_documents=400, length=50, num_words=300)
    return corpus.texts(), corpus.labels


@pytest.fixture(scope="session")
def fitted(planted):
    with warnings.catch_warnings(action="ignore", category=rg.TopicWarning):
        return rg.suggest(corpus=planted[0][:300], start_topics=16)


@pytest.fixture(scope="session")
def full():
    """Every optional field is filled, and every piece of the user's text is awkward."""
    return made_up(12, HOSTILE_WORDS)


@pytest.fixture(scope="session")
def bare(full):
    """The least that a suggestion can hold, as under criterion="renyi"."""
    estimates = {name: dataclasses.replace(each, support=None) for name, each in full.estimates.items()}
    tree = dataclasses.replace(full.tree, stages=full.tree.stages[:1])
    empty = {"scales": (), "warnings": (), "block_model_levels": (), "record": {}}
    return dataclasses.replace(full, criterion="renyi", support=None, estimates=estimates, tree=tree, **empty)


@pytest.fixture(scope="session")
def no_topics(full):
    return dataclasses.replace(full, num_topics=1, interval=(1, 1), scales=(), support=np.eye(12)[0])


@pytest.fixture(params=["fitted", "full", "bare", "no_topics"])
def any_suggestion(request):
    return request.getfixturevalue(request.param)
