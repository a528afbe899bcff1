import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import gensim_rg as rg

from ..inputs.prose import prose

SMALL = {"start_topics": 8}
SUBJECTS = np.arange(90) % 3


@pytest.mark.filterwarnings("ignore::gensim_rg.TopicWarning")
@parametrize_with_checks([rg.TopicModel(start_topics=4)])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or the check on array dispatch skips itself
    check(estimator)


def test_raw_text_gives_what_suggest_gives_and_is_not_kept():
    texts = [*prose(), "A confidential remark on yeast", None]
    model, suggestion = rg.TopicModel(**SMALL), rg.suggest(corpus=texts, **SMALL)
    np.testing.assert_array_equal(model.fit_transform(iter(texts)), suggestion.document_topics())
    assert model.components_.shape == (3, len(model.vocabulary_)) and model.num_topics_ == 3
    assert b"confidential remark" not in (pickled := pickle.dumps(model))
    for form in (texts, pd.Series(texts), np.array(texts, object)[:, None]):
        np.testing.assert_array_equal(pickle.loads(pickled).predict(form), suggestion.labels())
    with pytest.raises(ValueError, match="fitted on text"):
        model.transform(np.ones((2, len(model.vocabulary_))))


def test_a_column_of_a_table_feeds_a_classifier():
    topics = ColumnTransformer([("topics", rg.TopicModel(**SMALL), ["review"])]).set_output(
        transform="pandas"
    )
    pipeline = make_pipeline(topics, LogisticRegression()).fit(pd.DataFrame({"review": prose()}), SUBJECTS)
    assert pipeline.score(pd.DataFrame({"review": prose(seed=1)}), SUBJECTS) == 1
    assert list(topics.get_feature_names_out()) == [f"topics__topicmodel{topic}" for topic in range(3)]


@pytest.mark.parametrize("options", [None, {"min_df": 2}])
def test_counts_keep_their_columns(options):
    vectorizer = CountVectorizer(stop_words="english")
    counts = vectorizer.fit_transform([*prose(), "aardvark"])
    words = vectorizer.get_feature_names_out()
    model = rg.TopicModel(id2word=words, corpus_options=options, **SMALL).fit(counts)
    assert model.vocabulary_ == tuple(words) and model.components_.shape == (3, len(words))
    np.testing.assert_array_equal(model.predict(counts[:90]), model.predict(prose()))
    assert len(set(zip(model.predict(counts[:90]), SUBJECTS, strict=True))) == 3


def test_a_given_size_and_other_forms_of_corpus():
    model = rg.TopicModel(5, **SMALL).set_output(transform="pandas")
    tokens = pd.Series(map(str.split, prose()), index=range(100, 190))
    shares = model.fit(tokens).transform(tokens)
    assert (
        shares.shape == (90, 5) and shares.index.equals(tokens.index) and len(model.suggestion_.names()) == 5
    )
    bags = [[], *([(word, 2) for word in range(row % 5, row % 5 + 3)] for row in range(20))]
    with warnings.catch_warnings(action="ignore", category=rg.TopicWarning):
        model.set_params(id2word=list("abcdefg"), num_topics=1).fit(bags)
    assert model.predict([[(0, 1)], []]).tolist() == [0, -1]
    with pytest.raises(TypeError, match='unless it is "auto"'):
        rg.TopicModel("many").fit(tokens)
