import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import gensim_rg as rg
from benchmarks.planted import plant, plant_classes, plant_pairs
from gensim_rg.engine.coupling import rank
from gensim_rg.inputs import sampling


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


def test_common_words_in_varying_amounts_are_no_topic():
    suggestion = rg.suggest(corpus=plant(5, 600, filler=0.35, filler_varies=True).counts, start_topics=20)
    assert suggestion.num_topics == 5


def test_themes_do_not_hide_more_topics_than_the_rank_can_count(monkeypatch):
    monkeypatch.setattr(rank, "_MOST_MODES", 16)
    monkeypatch.setattr(rank, "_NOISE_MARGIN", np.inf)
    monkeypatch.setattr(rank, "_LEAST_STRENGTH", 1)
    assert rg.suggest(corpus=plant(30, 2000, themes=3).counts, start_topics=40).num_topics == 30


@pytest.mark.filterwarnings("ignore:There is no clear number")
def test_a_rank_counts_where_the_test_for_topics_fails():
    planted = plant_classes(np.array([150, 1, 1, 1, 1, 1]), 4000, 8, 2000, seed=268)
    assert rg.suggest(corpus=planted.counts, start_topics=20).num_topics == 6
