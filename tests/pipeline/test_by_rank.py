from random import Random

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import gensim_rg as rg
from benchmarks.planted import plant, plant_classes, plant_pairs
from gensim_rg.engine.coupling import rank
from gensim_rg.engine.coupling.mixtures import Mixtures
from gensim_rg.engine.coupling.significance import SIGNIFICANT, topic_signal
from gensim_rg.inputs import sampling
from gensim_rg.inputs.corpus import as_corpus, compact
from gensim_rg.pipeline.by_rank import has_rare_topics
from gensim_rg.runtime.seeds import stream


@pytest.mark.parametrize(
    ("sizes", "second_share"),
    [([70, 6, 6, 6, 6, 6], 0.2), ([1, 1, 1, 1], 0.4), ([95, 1, 1, 1, 1, 1], 0.25)],
    ids=["dominant", "even", "nearly all mix the dominant one"],
)
def test_a_common_mixture_is_no_topic(sizes, second_share):
    planted = plant_pairs(np.array(sizes), 1500, 150, 2000, second_share)
    suggestion, size = rg.suggest(corpus=planted.counts, start_topics=20), len(sizes)
    assert (suggestion.num_topics, suggestion.interval, suggestion.finest) == (size, (size, size), size)
    assert suggestion.support.argmax() + 1 == suggestion.record["rank"] == size
    assert adjusted_rand_score(planted.labels, suggestion.labels()) > 0.95


@pytest.mark.parametrize("num_documents", [1500, 2500], ids=["whole", "sampled and recounted"])
def test_topics_that_no_document_is_mostly_about_are_found_unblurred(monkeypatch, tmp_path, num_documents):
    monkeypatch.setattr(sampling, "SAMPLE_DOCUMENTS", 1500)
    planted = plant(12, num_documents, 250, 1500, alpha=2, eta=0.01)
    suggestion = rg.suggest(corpus=planted.counts, start_topics=20)
    assert (suggestion.num_topics, suggestion.is_clear) == (12, True)
    drawn = np.random.default_rng(0).dirichlet(np.full(1500, 0.01), 12)  # the generator's first draw
    counts = suggestion.tree.cut(12).counts
    found = counts / counts.sum(axis=1, keepdims=True)
    assert np.minimum(drawn[:, None], found).sum(axis=2).max(axis=1).min() > 0.85
    suggestion.save_report(tmp_path / "report.html")
    assert "12 eigenvalues stood apart" in (tmp_path / "report.html").read_text()


def test_short_and_long_documents_are_not_two_topics():
    counts, rng = plant(5, 1500, 800, alpha=10, eta=0.05).counts, np.random.default_rng(0)
    kept = np.minimum(rng.lognormal(-1.5, 0.8, 1500), 1).repeat(np.diff(counts.indptr))
    counts.data[:] = rng.binomial(counts.data.astype(int), kept)
    assert rg.suggest(corpus=counts, start_topics=20).num_topics == 5


@pytest.mark.filterwarnings("ignore:There is no clear number")
def test_rare_topics_that_the_test_for_topics_misses_are_found_and_keep_to_their_documents():
    planted = plant_classes(np.array([97, 1, 1, 1]), 2000, 20, 8000)
    assert topic_signal(as_corpus(planted.counts), stream(0, "significance")) < SIGNIFICANT
    suggestion = rg.suggest(corpus=planted.counts, start_topics=20)
    assert suggestion.num_topics == 4
    assert adjusted_rand_score(planted.labels, suggestion.labels()) > 0.9


@pytest.mark.parametrize(("length", "num_words"), [(2, 3000), (5, 10_000)])
def test_documents_that_share_a_word_by_chance_show_no_topics(length, num_words):
    words = np.random.default_rng(0).integers(num_words, size=(500, length))
    assert rg.suggest(corpus=words.astype(str).tolist(), start_topics=20).num_topics == 1


def test_a_rank_that_edited_copies_make_shows_no_topics():
    texts, rng = plant_classes(np.ones(1), 1000, 100, 5000, filler=1).texts(), Random(0)
    texts += [rng.sample(texts[0], len(texts[0]) - 12) + rng.sample(rng.choice(texts), 12) for _ in range(10)]
    corpus = as_corpus(texts)
    found = rank.find_rank(corpus.counts, np.random.default_rng(0))
    assert found.size == 2 and not has_rare_topics(found, corpus, np.zeros(corpus.num_words, bool))


def test_none_of_many_separate_topics_is_left_idle():
    rng, zipf = np.random.default_rng(0), 1 / np.arange(1, 1001)
    topics, labels = rng.dirichlet(50 * zipf / zipf.sum(), 100), rng.integers(100, size=4000)
    suggestion = rg.suggest(corpus=compact(rng.multinomial(150, topics[labels])))
    assert suggestion.interval == (100, 100)
    assert adjusted_rand_score(labels, suggestion.labels()) == 1


@pytest.mark.filterwarnings("ignore:There is no clear number")
def test_without_a_rank_too_small_topics_keep_out_of_the_dominant_one(monkeypatch):
    monkeypatch.setattr(rank, "_LEAST_STRENGTH", np.inf)
    planted = plant_classes(np.array([90] + [1] * 10), 3000, 12, 3000, filler=0, eta=0.05)
    suggestion = rg.suggest(corpus=planted.counts)
    assert suggestion.num_topics == 11
    assert adjusted_rand_score(planted.labels, suggestion.labels()) > 0.9


def test_the_larger_of_two_topics_does_not_drain_the_other(monkeypatch):
    monkeypatch.setattr(rank, "_LEAST_STRENGTH", np.inf)
    planted = plant_classes(np.array([60, 40]), 1000, 12, 2000, filler=0.4, eta=0.05)
    assert adjusted_rand_score(planted.labels, rg.suggest(corpus=planted.counts).labels()) > 0.9


@pytest.mark.filterwarnings("ignore:There is no clear number")
def test_topics_that_seldom_lead_a_document_are_not_idle():
    rng = np.random.default_rng(1)
    words = rng.dirichlet([4, 0.2, 0.2, 0.2, 0.2], 1000) @ rng.dirichlet(np.full(2000, 0.05), 5)
    suggestion = rg.suggest(corpus=compact(rng.multinomial(100, words)))
    assert suggestion.record["rank"] == 5 and np.bincount(suggestion.labels()).max() > 900


def test_common_words_in_varying_amounts_are_no_topic():
    suggestion = rg.suggest(corpus=plant(5, 600, filler=0.35, filler_varies=True).counts, start_topics=20)
    assert suggestion.num_topics == 5


def test_themes_do_not_hide_more_topics_than_the_rank_can_count(monkeypatch):
    monkeypatch.setattr(rank, "_MOST_MODES", 16)
    monkeypatch.setattr(rank, "_NOISE_MARGIN", np.inf)
    monkeypatch.setattr(rank, "_LEAST_STRENGTH", 1)
    assert rg.suggest(corpus=plant(30, 2000, themes=3).counts, start_topics=40).num_topics == 30


def with_pasted(texts, passages, seed=0):
    rng = Random(seed)
    return [text + rng.choice(passages) for text in texts]


def passages(name, number, length):
    return [[f"{name}{each}w{i}" for i in range(length)] for each in range(number)]


@pytest.mark.parametrize(("number", "length"), [(4, 5), (6, 8), (1, 45)])
def test_footers_are_no_topics(number, length):
    planted = plant_classes(np.ones(6), 1200, 40 if number > 1 else 20, 2000, filler=0)
    texts = with_pasted(planted.texts(), passages("footer", number, length))
    suggestion = rg.suggest(corpus=texts, start_topics=20)
    assert suggestion.num_topics == 6
    assert adjusted_rand_score(planted.labels, suggestion.labels()) > 0.95


@pytest.mark.parametrize("num_sentences", [2, 3])
def test_the_sentences_of_a_template_are_no_topics(num_sentences):
    rng, subjects = Random(0), [passages(f"subject{each}s", 6, 7) for each in range(5)]
    texts = [sum(rng.sample(subjects[row % 5], num_sentences), []) for row in range(1000)]
    texts = with_pasted(with_pasted(texts, passages("hello", 4, 3)), passages("bye", 4, 3), seed=1)
    assert rg.suggest(corpus=texts, start_topics=20).num_topics == 5


def test_a_rank_that_does_not_replicate_leaves_the_finest_size_that_does():
    with pytest.MonkeyPatch.context() as patch, pytest.warns(rg.TopicWarning, match="no clear number"):
        patch.setattr(Mixtures, "stability", lambda *_: np.zeros(12))
        suggestion = rg.suggest(corpus=plant(12, 1000, themes=3).counts, start_topics=20)
    assert suggestion.num_topics == 12 and 3 <= suggestion.finest < 12


@pytest.mark.parametrize(("num_words", "times"), [(1, 100_000), (50, 500)])
def test_one_repetitive_document_claims_no_topic(num_words, times):
    planted = plant_classes(1 / np.arange(1, 13), 2000, 60, 3000)
    texts = planted.texts()
    texts[1] += texts[1][:num_words] * times
    suggestion = rg.suggest(corpus=texts, start_topics=20)
    assert suggestion.num_topics == 12
    assert adjusted_rand_score(planted.labels, suggestion.labels()) > 0.98
