import functools

import numpy as np
import pytest
from gensim.parsing.preprocessing import STOPWORDS
from scipy.cluster import hierarchy

import gensim_rg as rg
from benchmarks.accuracy.ours import train
from benchmarks.corpora import read_labelled
from benchmarks.planted import plant, shuffle_tokens
from gensim_rg.engine.coupling.tuning import TUNED
from gensim_rg.inputs import sampling


@functools.cache
def planted_texts(num_topics, filler):
    return plant(num_topics, max(400, 40 * num_topics), 60, filler=filler, seed=100 + num_topics).texts()


@pytest.mark.parametrize("library", ["gensim", "tomotopy", "plsa"])
@pytest.mark.parametrize("filler", [0.0, 0.4])
@pytest.mark.parametrize("num_topics", [3, 5, 10, 20, 40])
def test_planted_topics_are_recovered(num_topics, filler, library):
    texts = planted_texts(num_topics, filler)
    suggestion = rg.suggest(train(library, texts, 100, 0), texts)
    assert suggestion.num_topics == num_topics
    assert suggestion.interval[1] <= 1.25 * suggestion.interval[0]
    assert suggestion.scales == ()


@pytest.mark.parametrize("num_topics", [3, 20])
def test_filler_whose_share_varies_is_not_a_topic(num_topics):
    counts = plant(num_topics, 1000, filler=0.35, filler_varies=True, seed=5).counts
    assert rg.suggest(corpus=counts).num_topics == num_topics


def test_a_model_that_is_too_small_grows():
    suggestion = rg.suggest(rg.PlsaModel(planted_texts(20, 0.0), 8))
    assert suggestion.num_topics == 20
    assert set(suggestion.tree.leaves) == set(range(8))
    assert suggestion.estimates["plsa"].curve.num_topics[0] == 8


def test_both_levels_of_nested_topics_are_found():
    suggestion = rg.suggest(corpus=plant(20, 1500, themes=4, seed=7).counts)
    assert (suggestion.num_topics, suggestion.scales) == (20, (4,))


@pytest.mark.parametrize("library", ["gensim", "tomotopy", "plsa"])
def test_shuffled_text_has_no_topics(library):
    planted = plant(8, 400, filler=0.3)
    texts = type(planted)(shuffle_tokens(planted.counts), planted.labels).texts()
    suggestion = rg.suggest(train(library, texts, 30, 0), texts)
    assert (suggestion.num_topics, suggestion.interval) == (1, (1, 1))
    assert "No topics were found" in str(suggestion)
    assert suggestion.to_gensim().num_topics == 1


def test_duplicate_documents_are_not_topics():
    planted = plant(8, 400, filler=0.3)
    texts = type(planted)(shuffle_tokens(planted.counts), planted.labels).texts()
    assert rg.suggest(corpus=texts + texts[:60], start_topics=20).num_topics == 1


def test_stop_words_hardly_matter_and_do_not_head_the_topics(lee):
    cleaned = [[word for word in text if word not in STOPWORDS] for text in lee]
    suggestion = rg.suggest(corpus=lee)
    assert suggestion.num_topics == pytest.approx(rg.suggest(corpus=cleaned).num_topics, rel=0.3)
    assert not {"the", "to", "of", "in", "and"} & set(suggestion.topics().words.sum())


def test_the_interval_reaches_the_sections_of_real_news(shared):
    low, high = rg.suggest(corpus=read_labelled(shared / "corpora", "bbc5")[1]).interval
    assert low <= 5 <= high <= 4 * low  # 15 or 16, by seed


def test_the_interval_reaches_further_where_the_topics_do_not_replicate(lee):
    with pytest.warns(rg.TopicWarning, match="came back"):
        suggestion = rg.suggest(corpus=lee[::2])
    shares, (low, high) = suggestion.support / suggestion.support.max(), suggestion.interval
    assert shares[high] < TUNED.unstable_level <= shares[[low - 1, high - 1]].min() < TUNED.stable_level


def test_every_cut_shares_out_the_corpus(texts):
    suggestion = rg.suggest(corpus=[*texts, ["once", *texts[0]]], start_topics=30)
    assert hierarchy.is_valid_linkage(suggestion.linkage)
    for num_topics in range(1, 31):
        cut = suggestion.tree.cut(num_topics)
        assert sorted(sum(cut.members, ())) == list(range(30))
        np.testing.assert_allclose(cut.counts.sum(axis=0), suggestion.corpus.frequencies, rtol=0.02)


def test_a_large_corpus_is_sampled_and_the_model_counts_all_of_it(texts, monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_DOCUMENTS", 150)
    suggestion = rg.suggest(corpus=iter(texts), start_topics=30)
    assert suggestion.num_topics == 6
    assert "sample of 150 of the 400 documents" in str(suggestion)
    cut = suggestion.tree.cut(6)
    assert cut.counts.sum() == pytest.approx(sum(map(len, texts)), rel=1e-3)
    assert cut.counts.sum(axis=0).min() > 0.99


def test_the_entropy_criterion_needs_no_corpus_and_warns_at_an_edge(lda):
    suggestion = rg.suggest(lda, criterion="renyi")
    assert suggestion.num_topics == rg.renormalize(lda).minimum
    assert suggestion.to_gensim().num_topics == suggestion.num_topics
    with pytest.warns(rg.TopicWarning, match="edge") as caught:
        assert "edge" in rg.suggest(np.eye(2, 9), criterion="renyi").warnings[0]
    assert caught[0].filename == __file__


def test_block_model_levels_are_shown_and_it_joins_a_consensus(texts, lda):
    blocks = rg.HsbmModel(texts)
    suggestion = rg.suggest([lda, blocks], texts)
    assert [estimate.num_topics for estimate in suggestion.estimates.values()] == [6, 6]
    assert suggestion.block_model_levels[0] == (blocks.levels[0].num_topics, blocks.levels[0].num_clusters)
    assert "block model" in str(suggestion)
