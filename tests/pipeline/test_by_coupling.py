"""What the default method promises beyond a number: unequal sizes, replication, and honesty about doubt."""

from random import Random

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import gensim_rg as rg
from benchmarks.corpora import read_raw
from benchmarks.planted import Planted, plant, plant_classes, shuffle_tokens
from gensim_rg.engine.coupling import search


@pytest.mark.parametrize(
    ("sizes", "num_documents"),
    [(1 / np.arange(1, 26), 2500), (np.array([94, 2, 2, 2]), 1000), (np.array([97, 1, 1, 1]), 2000)],
    ids=["long tail", "94%", "97%"],
)
def test_small_topics_are_found_beside_large_ones(sizes, num_documents):
    planted = plant_classes(sizes, num_documents, 40, 2000, seed=1)
    suggestion = rg.suggest(corpus=planted.counts, start_topics=30)
    assert (suggestion.num_topics, suggestion.interval) == (len(sizes), (len(sizes),) * 2)
    assert adjusted_rand_score(planted.labels, suggestion.labels()) > 0.98
    own_words = np.argsort(-planted.counts[planted.labels == 0].sum(axis=0))[:30]
    assert {int(word) for word in suggestion.topics().words[0]} <= set(own_words)


def test_the_flow_starts_higher_when_it_must(monkeypatch):
    monkeypatch.setattr(search, "_FIRST_LARGEST", 10)
    assert (
        rg.suggest(corpus=plant_classes(np.ones(30), 600, 40, 2000).counts, start_topics=5).num_topics == 30
    )


def test_planted_topics_replicate_and_the_summary_leads_with_both_numbers(texts):
    suggestion = rg.suggest(corpus=texts, start_topics=20)
    assert suggestion.topics().stability.min() > 0.7
    assert str(suggestion).startswith("Use 6 topics; up to 6 replicate.")
    assert (suggestion.topics(suggestion.finest).stability > 0.5).mean() > 0.5
    assert suggestion.topics(20).stability.median() < 0.5
    assert suggestion.support.argmax() + 1 == 6


def test_row_order_changes_nothing(texts):
    forward, backward = (rg.suggest(corpus=rows, start_topics=20) for rows in (texts, texts[::-1]))
    np.testing.assert_array_equal(forward.labels(), backward.labels()[::-1])


@pytest.mark.parametrize("num_copies", [20, 400])
def test_copies_make_no_topic_even_with_a_word_in_front(num_copies):
    planted = plant(4, 400, 30, filler=0.3)
    for counts, expected in ((planted.counts, 4), (shuffle_tokens(planted.counts), 1)):
        texts = Planted(counts, planted.labels).texts()
        copies = [["rt", *texts[number % 40]] for number in range(num_copies)]
        suggestion = rg.suggest(corpus=texts + copies, start_topics=20)
        assert suggestion.num_topics == expected
    assert suggestion.finest == 1
    assert suggestion.topics(10).stability.max() == 0


def test_topics_that_do_not_replicate_are_only_a_best_guess():
    with pytest.warns(rg.TopicWarning, match="no clear number.*came back in other documents.*would help"):
        suggestion = rg.suggest(corpus=plant(30, 1500, 8, filler=0.4, seed=30).counts, start_topics=40)
    assert not suggestion.is_clear
    assert str(suggestion).startswith(f"No clear number: the best guess is {suggestion.num_topics} topics")


def test_a_topic_that_is_one_long_documents_own_words_does_not_replicate():
    def book(number):
        words = [f"c{i}" for i in range(300)] + [f"b{number}n{i}" for i in range(60)]
        return Random(number).choices(words, k=4000)

    with pytest.warns(rg.TopicWarning, match="no clear number: none of the 6 topics"):
        assert rg.suggest(corpus=[book(number) for number in range(6)], start_topics=12).finest < 6


def test_an_interval_too_wide_to_be_advice_is_no_clear_number(monkeypatch):
    monkeypatch.setattr("gensim_rg.pipeline.choice._WIDEST_ADVICE", 0.5)
    with pytest.warns(rg.TopicWarning, match="no clear number: any number from 3 to 3"):
        assert not rg.suggest(corpus=plant(3, 150).counts, start_topics=10).is_clear


def test_spelling_finds_the_subjects_of_short_inflected_text(shared):
    labels, texts = read_raw(shared / "corpora", "sib200_ru")
    with pytest.warns(rg.TopicWarning, match="no clear number"):
        assert adjusted_rand_score(labels, rg.suggest(corpus=texts).labels(7)) > 0.2


@pytest.mark.parametrize("rank_is_sought", [True, False])
def test_a_little_of_a_rare_subject_does_not_take_a_document_from_the_dominant_one(
    monkeypatch, rank_is_sought
):
    if not rank_is_sought:  # as in real text with a clear gap
        monkeypatch.setattr("gensim_rg.pipeline.by_coupling.by_rank", lambda *_: None)
    rng = np.random.default_rng(0)
    main = rng.choice(6, 3000, p=[0.9] + [0.02] * 5)
    topics = np.vstack([rng.dirichlet(np.full(2000, 0.02), 6), rng.dirichlet(np.full(2000, 0.2))])
    mixed = 0.6 * topics[main] + 0.1 * topics[(main + rng.integers(1, 6, 3000)) % 6] + 0.3 * topics[6]
    suggestion = rg.suggest(corpus=rng.multinomial(50, mixed))
    assert suggestion.num_topics == 6
    assert adjusted_rand_score(main, suggestion.labels()) > 0.9
