import json

import numpy as np
import pytest
from gensim.models import CoherenceModel, LdaModel
from sklearn.metrics import normalized_mutual_info_score

from gensim_rg.results.exports.gensim_model import LEAST_ETA, to_gensim
from gensim_rg.results.exports.priors import fit_eta
from gensim_rg.results.tree import Cut


def bags(model, texts):
    return [model.id2word.doc2bow(text) for text in texts]


def test_the_model_is_the_cut_with_its_priors(any_suggestion):
    model, cut = any_suggestion.to_gensim(), any_suggestion.tree.cut(any_suggestion.num_topics)
    assert type(model) is LdaModel
    smoothed = cut.counts + max(fit_eta(cut.counts), LEAST_ETA)
    np.testing.assert_allclose(model.get_topics(), smoothed / smoothed.sum(axis=1, keepdims=True))
    np.testing.assert_allclose(model.alpha, cut.alpha)
    assert tuple(model.id2word[i] for i in range(model.num_terms)) == cut.vocabulary


def test_unseen_documents_get_their_planted_labels(fitted, planted):
    model = fitted.to_gensim(4)
    found = [max(model[bag], key=lambda pair: pair[1])[0] for bag in bags(model, planted[0][300:])]
    assert normalized_mutual_info_score(planted[1][300:], found) > 0.85


@pytest.mark.parametrize("eta", [0.01, 0.1, 0.5])
def test_eta_is_recovered_from_counts_drawn_with_it(eta):
    rng = np.random.default_rng(0)
    counts = rng.multinomial(5000, rng.dirichlet(np.full(1000, eta), 30))
    assert fit_eta(counts.astype(float)) == pytest.approx(eta, rel=0.1)


@pytest.mark.parametrize("size", [1, 4])
def test_coherence_perplexity_and_files_work(fitted, planted, size, tmp_path):
    model, texts = fitted.to_gensim(size), planted[0]
    for measure in ("u_mass", "c_v"):
        coherence = CoherenceModel(model, texts=texts, coherence=measure, topn=5, processes=1)
        assert np.isfinite(coherence.get_coherence())
    assert np.isfinite(model.log_perplexity(bags(model, texts[300:])))
    model.save(str(tmp_path / "lda"))
    loaded = LdaModel.load(str(tmp_path / "lda"))
    np.testing.assert_array_equal(loaded.get_topics(), model.get_topics())
    assert loaded[[(0, 2)]] == model[[(0, 2)]]


@pytest.mark.parametrize(("size", "options"), [(4, {}), (1, {"mds": lambda topics: np.zeros((1, 2))})])
def test_pyldavis_works(fitted, planted, size, options):
    """Its default layout cannot place a single topic, whatever the model."""
    from pyLDAvis.gensim_models import prepare

    model = fitted.to_gensim(size)
    view = prepare(model, bags(model, planted[0]), model.id2word, n_jobs=1, lambda_step=0.5, **options)
    assert len(json.loads(view.to_json())["mdsDat"]["topics"]) == size


@pytest.mark.parametrize("size", [1, 4])
def test_updating_refines_the_model_instead_of_erasing_it(fitted, planted, size):
    model = fitted.to_gensim(size)
    before = model.get_topics()
    model.update(bags(model, planted[0][300:305]))
    assert 0 < np.abs(model.get_topics() - before).sum(axis=1).max() / 2 < 0.1
    np.testing.assert_array_equal(fitted.to_gensim(size).get_topics(), before)


def test_a_word_without_counts_can_still_be_learned():
    """Sparse topics fit a tiny eta, under which gensim would ignore such a word for good."""
    counts = np.eye(2, 500) * 1e8
    assert fit_eta(counts) < 0.01
    cut = Cut(
        counts,
        np.array([0.1, 0.0]),
        np.arange(2),
        ((0,), (1,)),
        tuple(f"w{i}" for i in range(500)),
        np.ones(500),
    )
    model = to_gensim(cut, 1000, 0)
    document = [(0, 20), (7, 1)]
    assert model.inference([document], collect_sstats=True)[1][:, 7].sum() == pytest.approx(1, abs=0.01)
    model.update([document])
    assert model.state.sstats[0, 7] > 1
