import pickle

import numpy as np
import pytest
import tomotopy
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel

import gensim_rg as rg
from benchmarks.planted import plant
from gensim_rg.inputs.corpus import as_corpus
from gensim_rg.models.glda import joint_log_likelihood

PLANTED = plant(4, num_documents=200, length=40, num_words=300, alpha=0.02)
TEXTS = PLANTED.texts()


@pytest.fixture(scope="module")
def model():
    return rg.GldaModel(TEXTS, 4, iterations=60)


def purity(model, labels):
    documents, _, topics = model.token_topics()
    table = np.zeros((model.num_topics, labels.max() + 1))
    np.add.at(table, (topics, labels[documents]), 1)
    return table.max(axis=1).sum() / table.sum()


@pytest.mark.parametrize("window", [0, 1])
def test_planted_topics_are_found(window):
    assert purity(rg.GldaModel(TEXTS, 6, window=window, iterations=100), PLANTED.labels) > 0.85


def test_planted_topics_are_found_in_a_corpus_large_enough_for_blocks():
    planted = plant(4, num_documents=2000, length=60, alpha=0.02)
    assert purity(rg.GldaModel(planted.counts, 6, window=0, iterations=50), planted.labels) > 0.9


def test_topics_follow_equation_8_and_the_adapter_merges_by_equation_9(model):
    _, words, topics = model.token_topics()
    counts = np.zeros((4, model.corpus.num_words))
    np.add.at(counts, (topics, words), 1)
    phi = (counts + 0.1) / (counts.sum(axis=1, keepdims=True) + 0.1 * counts.shape[1])
    np.testing.assert_allclose(model.get_topics(), phi, rtol=1e-12)
    solution = rg.adapt(model)
    np.testing.assert_allclose(solution.phi, phi, rtol=1e-12)
    assert solution.merge == "gibbs" and solution.corpus is model.corpus
    expected = rg.renormalize(rg.TopicSolution.from_counts(counts, 0.1))
    np.testing.assert_allclose(rg.renormalize(model).entropy, expected.entropy)


def test_tokens_keep_their_order_past_empty_documents_and_dropped_words():
    texts = iter([["c", "a", "gone", "c", "b"], [], ["gone"], ["b", "a"]])
    documents, words, topics = rg.GldaModel(texts, 2, iterations=1, id2word=["a", "b", "c"]).token_topics()
    assert documents.tolist() == [0, 0, 0, 0, 3, 3]
    assert words.tolist() == [2, 0, 2, 1, 1, 0]
    assert len(topics) == 6


def test_a_window_makes_neighbours_agree():
    noise = np.random.default_rng(0).integers(50, size=(40, 60)).astype(str).tolist()
    topics = [rg.GldaModel(noise, 8, 5.0, window=w, iterations=5).token_topics()[2] for w in (0, 1, 4)]
    agreement = [np.mean(np.diff(labels) == 0) for labels in topics]
    assert agreement[0] + 0.2 < agreement[1] < agreement[2] - 0.1


def test_a_seed_repeats_and_another_differs(model):
    np.testing.assert_array_equal(rg.GldaModel(TEXTS, 4, iterations=60).counts, model.counts)
    assert (rg.GldaModel(TEXTS, 4, iterations=60, random_state=1).counts != model.counts).any()


def test_without_a_window_every_form_of_corpus_gives_one_model():
    dictionary = Dictionary(TEXTS)
    forms = (TEXTS, map(dictionary.doc2bow, TEXTS), as_corpus(TEXTS, dictionary).counts)
    first, *rest = (rg.GldaModel(form, 3, window=0, iterations=3, id2word=dictionary) for form in forms)
    assert all((other.counts == first.counts).all() for other in rest)


def test_the_likelihood_is_the_one_that_tomotopy_reports():
    peer = tomotopy.LDAModel(k=4, alpha=0.1, eta=0.1, seed=1)
    peer.optim_interval = 0
    for text in TEXTS:
        peer.add_doc(text)
    peer.train(5, workers=1)
    rows = [(np.full(len(d.words), i), d.words, d.topics) for i, d in enumerate(peer.docs)]
    tokens = map(np.concatenate, zip(*rows, strict=True))
    ours = joint_log_likelihood(*tokens, (4, len(peer.used_vocabs)), 0.1, 0.1)
    assert ours / peer.num_words == pytest.approx(peer.ll_per_word, rel=1e-3)


def test_it_works_like_a_gensim_model(model):
    words = [word for word, _ in model.show_topic(2, 5)]
    assert max(model[words * 4], key=lambda pair: pair[1])[0] == 2
    assert model[[]] == [(topic, pytest.approx(0.25)) for topic in range(4)]
    scorer = CoherenceModel(model, corpus=list(model.corpus.bags()), coherence="u_mass", topn=5)
    assert np.isfinite(scorer.get_coherence())
    assert pickle.loads(pickle.dumps(model)).log_likelihood == model.log_likelihood < 0


@pytest.mark.parametrize("bags", [[[(0, 2), (1, 1)]], [[], [(0, 1)]], np.ones((2, 2)), as_corpus([["a"]])])
def test_a_window_refuses_bags_of_words(bags):
    with pytest.raises(ValueError, match="word order.*window=0"):
        rg.GldaModel(bags, 2)


@pytest.mark.parametrize(
    ("corpus", "options", "error", "message"),
    [
        ([[(0, 0.5)]], {"window": 0}, ValueError, "whole counts"),
        ([[(0, 1e12)]], {"window": 0}, ValueError, "GB of memory"),
        ([[(0, 2e7)]], {"window": 0}, ValueError, "One word or document"),
        ([["a"]] * 200_001, {"num_topics": 2000}, ValueError, "400,000,000 cells"),
        ([[], []], {}, ValueError, "empty"),
        ([["some"], "raw text"], {}, TypeError, "in the same form"),
        (TEXTS, {"window": -1}, ValueError, "window"),
        (TEXTS, {"alpha": 0}, ValueError, "alpha must be positive"),
        (TEXTS, {"eta": float("nan")}, ValueError, "eta must be positive"),
        (TEXTS, {"alpha": "auto"}, TypeError, "alpha must be one number"),
        (TEXTS, {"num_topics": 10**6}, ValueError, "limits"),
    ],
)
def test_bad_input_is_named(corpus, options, error, message):
    with pytest.raises(error, match=message):
        rg.GldaModel(corpus, **options)
