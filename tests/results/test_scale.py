"""Exports keep the size of the corpus, and say what they lack."""

import warnings

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import LdaModel, TfidfModel

import gensim_rg as rg
from benchmarks.planted import plant, shuffle_tokens
from gensim_rg.inputs import sampling

pytestmark = pytest.mark.filterwarnings("ignore:The entropy")


@pytest.fixture(scope="module")
def indexed():
    texts = plant(4, 200, 30, 1500, filler=0.3).texts()
    dictionary = Dictionary(texts)
    return [dictionary.doc2bow(text) for text in texts], dictionary


def prior_share(model):
    return 1 - model.state.sstats.sum() / model.state.get_lambda().sum()


def test_tf_idf_exports_topics_as_sharp_as_counts_do(indexed, tmp_path):
    bags, dictionary = indexed
    weights = list(TfidfModel(bags)[bags])

    def shares(corpus):
        lda = LdaModel(corpus, 12, dictionary, random_state=0)
        for suggestion in (
            rg.suggest(corpus=corpus, id2word=dictionary, start_topics=12),
            rg.suggest(lda, corpus, criterion="renyi"),
            rg.suggest(lda, criterion="renyi"),
        ):
            suggestion.save(tmp_path / "run")
            yield prior_share(rg.load(tmp_path / "run").to_gensim(4))

    np.testing.assert_allclose(list(shares(weights)), list(shares(bags)), atol=0.1)


def test_the_number_of_documents_is_true_so_updating_keeps_the_mass(indexed):
    bags, dictionary = indexed
    lda = LdaModel(bags, 12, dictionary, random_state=0)
    noise = shuffle_tokens(plant(4, 200, 30, 300).counts)
    no_topics = rg.suggest(LdaModel(list(rg.PlsaModel(noise, 2).corpus.bags()), 12, random_state=0), noise)
    assert (no_topics.num_topics, no_topics.tree.num_documents) == (1, 200)
    for source, corpus in ((lda, bags), (lda, None), (lda.get_topics(), bags)):
        model = rg.suggest(source, corpus, id2word=dictionary, criterion="renyi").to_gensim()
        assert model.state.numdocs == 200
        assert model.state.sstats.sum() == pytest.approx(dictionary.num_pos, rel=0.02)
        model.update(bags[:10])
        assert model.state.sstats.sum() == pytest.approx(1.05 * dictionary.num_pos, rel=0.1)


@pytest.mark.parametrize("sample_size", [100, 20_000])
def test_the_exported_dictionary_has_the_whole_corpus_frequencies(
    indexed, sample_size, tmp_path, monkeypatch
):
    monkeypatch.setattr(sampling, "SAMPLE_DOCUMENTS", sample_size)
    bags, dictionary = indexed
    rg.suggest(corpus=iter(bags), id2word=dict(dictionary), start_topics=12).save(tmp_path / "run")
    for exported in (
        rg.load(tmp_path / "run").to_gensim().id2word,
        rg.PlsaModel(bags, 2, dictionary).id2word,
    ):
        for name in ("dfs", "cfs", "num_docs", "num_pos", "num_nnz"):
            assert getattr(exported, name) == getattr(dictionary, name)
        assert TfidfModel(dictionary=exported)[bags[0]] == TfidfModel(bags)[bags[0]]
        exported.filter_extremes()
        assert len(exported) == sum(5 <= df <= 100 for df in dictionary.dfs.values())


@pytest.mark.parametrize("method", ["to_gensim", "to_tomotopy"])
def test_an_export_without_words_warns(indexed, method):
    with pytest.warns(rg.TopicWarning, match="id2word="):
        getattr(rg.suggest(corpus=indexed[0], start_topics=12), method)()


@pytest.mark.parametrize("method", ["to_gensim", "to_tomotopy"])
@pytest.mark.parametrize("num_documents", [45, 90])
def test_the_largest_cut_has_no_spare_topics_and_those_of_a_model_are_announced(method, num_documents):
    words = np.random.default_rng(0).integers(20, size=(num_documents, 20))
    texts = [[*(f"{i % 3}w{word}" for word in row), *["the", "of"] * 9] for i, row in enumerate(words)]
    suggestion = rg.suggest(corpus=texts)
    with warnings.catch_warnings(action="error", category=rg.TopicWarning):
        getattr(suggestion, method)()
        getattr(suggestion, method)(suggestion.tree.size)
    with warnings.catch_warnings(action="ignore"):
        twins = rg.suggest(np.eye(3, 9)[[0, 0, 1, 2]] + 0.01, id2word=list("abcdefghi"), criterion="renyi")
    with pytest.warns(rg.TopicWarning, match="1 of these 4 topics are empty"):
        getattr(twins, method)(4)
