from pathlib import Path

import pytest
from gensim.corpora import Dictionary
from gensim.models import LdaModel
from gensim.test.utils import datapath

import gensim_rg as rg
from benchmarks.planted import plant


@pytest.fixture(scope="package")
def texts():
    """Six planted topics."""
    return plant(6, 400, 50, 600, filler=0.2).texts()


@pytest.fixture(scope="package")
def dictionary(texts):
    return Dictionary(texts)


@pytest.fixture(scope="package")
def bags(texts, dictionary):
    return [dictionary.doc2bow(text) for text in texts]


@pytest.fixture(scope="package")
def lda(bags, dictionary):
    return LdaModel(bags, 30, dictionary, random_state=0)


@pytest.fixture(scope="package")
def lee():
    """300 news stories, with their stop words."""
    return [rg.tokenize(line) for line in Path(datapath("lee_background.cor")).read_text().splitlines()]
