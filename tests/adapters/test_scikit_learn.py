import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import NMF, LatentDirichletAllocation, MiniBatchNMF, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfTransformer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

import gensim_rg as rg

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@pytest.fixture
def counts(texts):
    return CountVectorizer(analyzer=list).fit_transform(texts)


def lda(num_topics=5, **options):
    return LatentDirichletAllocation(num_topics, **{"max_iter": 2, "random_state": 0} | options)


def assert_reads(model):
    solution = rg.adapt(model)
    live = model.components_[solution.live]
    assert_allclose(solution.phi[solution.live], live / live.sum(axis=1, keepdims=True), rtol=1e-5)
    return solution


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_batch_lda_counters_exclude_the_prior(counts, dtype):
    solution = assert_reads(lda().fit(counts.astype(dtype)))
    assert_allclose(solution.counts.sum(axis=0), counts.toarray().sum(axis=0), rtol=0.01)
    assert_allclose([solution.eta, *solution.alpha], 0.2)
    assert (solution.merge, solution.vocabulary) == ("vlda", None)


def test_online_lda_with_cells_below_the_prior(counts):
    model = lda(learning_method="online", topic_word_prior=1.0).fit(counts)
    assert model.components_.min() < 1
    assert assert_reads(model).eta == model.components_.min()


def test_random_start_of_online_lda_is_not_a_topic(counts):
    for model in (lda(80, learning_method="online").fit(counts), lda(80).partial_fit(counts)):
        assert 4 <= len(assert_reads(model).live) < 80


@pytest.mark.parametrize("kind", [NMF, MiniBatchNMF])
def test_nmf(counts, kind):
    solution = assert_reads(kind(5, random_state=0).fit(counts))
    assert (solution.merge, len(solution.live), solution.counts) == ("plsa", 5, None)


def test_rows_emptied_by_a_penalty_are_dead(counts):
    model = NMF(20, alpha_W=0.02, l1_ratio=1, random_state=0).fit(counts)
    live = assert_reads(model).live
    assert_array_equal(live, np.flatnonzero(model.components_.any(axis=1)))
    assert 0 < len(live) < 20


def test_words_come_from_a_pipeline_or_a_frame(texts):
    pipeline = make_pipeline(CountVectorizer(analyzer=list), TfidfTransformer(), NMF(4)).fit(texts)
    words = tuple(sorted({word for text in texts for word in text}))
    assert rg.adapt(pipeline).vocabulary == words
    frame = pd.DataFrame(pipeline[0].transform(texts).toarray(), columns=words)
    assert rg.adapt(lda().fit(frame)).vocabulary == words
    hashing = HashingVectorizer(analyzer=list, n_features=64, alternate_sign=False)
    assert rg.adapt(make_pipeline(hashing, NMF(4)).fit(texts)).vocabulary is None
    assert rg.adapt(make_pipeline(NMF(4)).fit(frame.to_numpy())).vocabulary is None


def test_refusals(counts):
    for model in (lda(), NMF(), lda(max_iter=0).fit(counts), make_pipeline(CountVectorizer(), lda())):
        with pytest.raises(ValueError, match="untrained"):
            rg.adapt(model)
    with pytest.raises(TypeError, match="sklearn.TruncatedSVD"):
        rg.adapt(TruncatedSVD().fit(counts))


def test_made_up_column_names_are_not_words(texts, counts):
    pipeline = make_pipeline(TfidfTransformer(), NMF(8, random_state=0)).fit(counts)
    words = sorted({word for text in texts for word in text})
    assert rg.adapt(pipeline).vocabulary is None
    assert rg.suggest(pipeline, counts, id2word=words).tree.vocabulary == tuple(words)


def test_words_survive_column_transformers_and_functions(texts):
    texts = [[*text, "a__b"] for text in texts]
    words = tuple(sorted({word for text in texts for word in text}))
    frame, vectorizer = pd.DataFrame({"text": texts, "title": texts}), CountVectorizer(analyzer=list)
    for steps, documents, expected in (
        ([ColumnTransformer([("text", vectorizer, "text")]), TfidfTransformer()], frame, words),
        ([ColumnTransformer([(name, vectorizer, name) for name in frame])], frame, words * 2),
        ([FunctionTransformer(), make_union(vectorizer), FunctionTransformer()], texts, words),
    ):
        pipeline = make_pipeline(*steps, NMF(8, random_state=0)).fit(documents)
        assert rg.adapt(pipeline).vocabulary == expected
        for corpus in (texts, pipeline[:-1].transform(documents)):
            assert rg.suggest(pipeline, corpus).num_topics == 4
