"""The bundled models match words by name."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import gensim_rg as rg
from benchmarks.planted import plant
from gensim_rg.inputs.corpus import as_corpus

TEXTS = plant(3, 60, 30, 100).texts()
CORPUS = as_corpus(TEXTS)
REVERSED = pd.DataFrame(CORPUS.counts.toarray(), columns=CORPUS.vocabulary).iloc[:, ::-1].assign(other=1)


@pytest.fixture(
    params=[
        lambda corpus, **words: rg.PlsaModel(corpus, 3, **words),
        lambda corpus, **words: rg.GldaModel(corpus, 3, window=0, iterations=5, **words),
        lambda corpus, **words: rg.VldaModel(corpus, 3, iterations=3, **words),
        rg.HsbmModel,
    ],
    ids=["plsa", "glda", "vlda", "hsbm"],
)
def fit(request):
    return request.param


def test_named_columns_are_matched_by_word(fit):
    model = fit(TEXTS)
    for documents in (REVERSED, as_corpus(REVERSED)):
        assert model[documents] == model[TEXTS]
        np.testing.assert_array_equal(fit(documents, id2word=model.id2word).get_topics(), model.get_topics())


def test_ids_that_the_model_lacks_never_reach_a_kernel(fit):
    model = fit(CORPUS.counts)
    wide = sparse.hstack([CORPUS.counts] * 50, format="csr")
    broken = CORPUS.counts.copy()
    broken.indices[0] = 10**8
    for documents in (wide, as_corpus(wide), broken, TEXTS, REVERSED):
        with pytest.raises(ValueError, match="word ids|indices|index values"):
            model[documents]
    assert len(model[as_corpus(CORPUS.counts[:5, :20])]) == 5
