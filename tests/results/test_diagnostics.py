import dataclasses
import io
import warnings
from pathlib import Path

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from matplotlib.figure import Figure

import gensim_rg as rg
from benchmarks.planted import plant, shuffle_tokens
from gensim_rg.engine.diagnostics.held_out import HeldOut
from gensim_rg.engine.diagnostics.top_words import exclusivity
from gensim_rg.inputs.corpus import as_corpus
from gensim_rg.results import diagnostics


def test_the_planted_size_stands_out(fitted):
    table = fitted.diagnostics().set_index("num_topics")
    assert table.index.tolist() == sorted(len(stage.nodes) for stage in fitted.tree.stages)
    assert table.notna().all(axis=None)
    likelihood = table["held_out_likelihood"]
    assert likelihood[4] > likelihood[3] + 0.1 > likelihood[2] + 0.2
    assert likelihood[4] > likelihood.max() - 0.03
    assert table["replicating"][4] == 1 > table["replicating"][16]
    assert table["exclusivity"][4] > 0.8 > table["exclusivity"][16]


@pytest.mark.parametrize(("column", "measure"), [("coherence", "u_mass"), ("npmi", "c_npmi")])
def test_coherence_is_gensims(fitted, planted, column, measure):
    texts, table = planted[0][:300], fitted.diagnostics().set_index("num_topics")
    assert fitted.corpus.num_documents == len(texts)
    for size in (2, 4, 16):
        words = fitted.topics(size)["words"].tolist()
        options = {"coherence": measure, "window_size": 10_000, "topn": 10, "processes": 1}
        reference = CoherenceModel(topics=words, texts=texts, dictionary=Dictionary(texts), **options)
        assert table[column][size] == pytest.approx(reference.get_coherence(), abs=1e-9)


def test_topics_that_memorised_shuffled_text_gain_nothing():
    sample = as_corpus(shuffle_tokens(plant(4, num_documents=500, length=30, eta=0.2).counts))
    held_out = HeldOut(sample, np.zeros(sample.num_words, bool), np.random.default_rng(0))
    rows = sample.counts.toarray()
    scores = [held_out.likelihood(rows.reshape(size, -1, sample.num_words).sum(1)) for size in (1, 10, 100)]
    assert scores[0] > max(scores[1:])


def test_one_topic_scores_the_entropy_of_its_words():
    sample = as_corpus(np.random.default_rng(0).multinomial(100, [0.5, 0.25, 0.125, 0.125], 1000))
    held_out = HeldOut(sample, np.zeros(4, bool), np.random.default_rng(0))
    assert held_out.likelihood(np.ones((1, 4))) == pytest.approx(-1.75 * np.log(2), abs=0.02)


def test_exclusivity_compares_rates_and_not_counts():
    topics = np.array([[50.0, 50, 0], [0, 1, 1]])
    assert exclusivity(topics, [np.array([0, 1]), np.array([2])]) == pytest.approx((0.75 + 1) / 2)


def test_it_is_measured_once_and_cannot_be_spoilt(fitted, monkeypatch):
    table = fitted.diagnostics()
    table["coherence"] = 0.0
    monkeypatch.delattr(diagnostics, "_measure")
    assert (fitted.renamed({0: "First"}).diagnostics()["coherence"] < 0).all()


def test_a_saved_result_says_what_it_lacks(fitted, tmp_path):
    fitted.save(tmp_path / "result")
    with pytest.warns(rg.TopicWarning, match="need the documents"):
        table = rg.load(tmp_path / "result").diagnostics()
    assert table[["held_out_likelihood", "coherence", "npmi"]].isna().all(axis=None)
    kept = ["num_topics", "exclusivity", "replicating"]
    np.testing.assert_allclose(table[kept], fitted.diagnostics()[kept], atol=1e-6)
    with pytest.warns(rg.TopicWarning, match="version 1"):
        assert rg.load(Path(__file__).with_name("version1.npz")).diagnostics()["exclusivity"].notna().all()


def test_without_a_flow_the_merges_are_measured(planted):
    with warnings.catch_warnings(action="ignore", category=rg.TopicWarning):
        result = rg.suggest(corpus=planted[0], start_topics=8, criterion="renyi")
    with pytest.warns(rg.TopicWarning, match="^Replication is not measured"):
        table = result.diagnostics()
    assert len(table) > 4
    assert table.drop(columns="replicating").notna().all(axis=None)


def test_too_few_documents_to_hold_out(fitted):
    few = dataclasses.replace(fitted, corpus=as_corpus(fitted.corpus.counts[:3]))
    with pytest.warns(rg.TopicWarning, match="too few"):
        assert few.diagnostics()["held_out_likelihood"].isna().all()


def test_every_kind_of_result_is_drawn(any_suggestion):
    figure = any_suggestion.plot_diagnostics(Figure(layout="constrained"))
    expected = diagnostics.diagnostics_frame(any_suggestion)[["num_topics", "exclusivity"]]
    np.testing.assert_allclose(figure.axes[2].lines[0].get_xydata(), expected)
    figure.savefig(io.BytesIO(), dpi=20)
