import numpy as np
import pytest
import tomotopy
from sklearn.metrics import normalized_mutual_info_score

from gensim_rg.results.exports import tomotopy_model as tomotopy_export
from gensim_rg.results.exports.priors import fit_eta

from .builders import made_up


def distance(model, cut):
    """The largest total variation between a topic and its counterpart."""
    order = [list(model.used_vocabs).index(word) for word in cut.vocabulary]
    found = np.array([model.get_topic_word_dist(topic) for topic in range(model.k)])[:, order]
    target = cut.counts + fit_eta(cut.counts)
    return np.abs(found - target / target.sum(axis=1, keepdims=True)).sum(axis=1).max() / 2


@pytest.mark.parametrize("with_corpus", [False, True])
@pytest.mark.parametrize("size", [1, 4])
def test_topics_are_close_to_the_cut(fitted, planted, size, with_corpus):
    model = fitted.to_tomotopy(size, planted[0][:300] if with_corpus else None)
    assert type(model) is tomotopy.LDAModel and model.k == size
    assert distance(model, fitted.tree.cut(size)) < 0.05
    np.testing.assert_allclose(model.alpha, fitted.tree.cut(size).alpha, rtol=1e-5)


def test_a_reloaded_model_labels_unseen_documents(fitted, planted):
    model = tomotopy.LDAModel.loads(fitted.to_tomotopy(4).saves())
    mixtures, _ = model.infer([model.make_doc(text) for text in planted[0][300:]], workers=1)
    assert normalized_mutual_info_score(planted[1][300:], np.argmax(mixtures, axis=1)) > 0.85


@pytest.mark.parametrize("form", [list, " ".join], ids=["tokens", "raw text"])
def test_given_documents_are_the_models_own(fitted, planted, form):
    texts = planted[0][:300]
    model = fitted.to_tomotopy(4, map(form, [*texts, [], ["unknown"]]))
    assert [sorted(model.vocabs[i] for i in doc.words) for doc in model.docs] == list(map(sorted, texts))
    model.train(5, workers=1)
    assert np.isfinite(tomotopy.coherence.Coherence(model, coherence="u_mass").get_score())


def test_stand_in_documents_are_bounded(fitted, monkeypatch):
    monkeypatch.setattr(tomotopy_export, "_MAX_STAND_IN_TOKENS", 5000)
    model = fitted.to_tomotopy(4)
    assert model.num_words == pytest.approx(5000, abs=1)
    assert distance(model, fitted.tree.cut(4)) < 0.05


def test_repeated_and_unused_words_keep_a_column_each():
    suggestion = made_up(6, ["same", "same", "учёный", *(f"w{i}" for i in range(900))])
    assert len(suggestion.to_tomotopy().used_vocabs) == 903


def test_a_corpus_of_other_words_is_refused(fitted):
    with pytest.raises(ValueError, match="none of its words"):
        fitted.to_tomotopy(corpus=[["unknown"]])
