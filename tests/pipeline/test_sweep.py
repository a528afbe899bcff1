import importlib

import joblib
import numpy as np
import pytest
import tomotopy
from gensim.corpora import Dictionary
from gensim.models import LdaModel
from matplotlib.figure import Figure

import gensim_rg as rg
from benchmarks.planted import plant

TEXTS = plant(3, num_documents=60, length=30, num_words=150).texts()
DICTIONARY = Dictionary(TEXTS)
BAGS = [DICTIONARY.doc2bow(text) for text in TEXTS]
QUICK = {
    "plsa": {},
    "vlda": {"iterations": 3},
    "glda": {"iterations": 20},
    "gensim": {"passes": 2},
    "tomotopy": {"iterations": 20},
}
module = importlib.import_module("gensim_rg.pipeline.sweep")


@pytest.fixture(autouse=True)
def one_core_and_no_memory(monkeypatch):
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", 1)
    monkeypatch.setattr(module, "_unfinished", {})


class Fits(list):
    """The sizes fitted so far. Reaching `interrupt_at` acts as Ctrl-C, once."""

    interrupt_at = None


@pytest.fixture
def fits(monkeypatch):
    fits, fit_point = Fits(), module._fit_point

    def watched(*args):
        if args[-1] == fits.interrupt_at:
            fits.interrupt_at = None
            raise KeyboardInterrupt
        fits.append(args[-1])
        return fit_point(*args)

    monkeypatch.setattr(module, "_fit_point", watched)
    return fits


def fit_by_hand(model, size):
    if model == "plsa":
        return rg.PlsaModel(BAGS, size, random_state=3)
    if model == "vlda":
        return rg.VldaModel(BAGS, size, iterations=3, random_state=3)
    if model == "glda":
        return rg.GldaModel(TEXTS, size, iterations=20, random_state=3, id2word=DICTIONARY)
    if model == "gensim":
        batch = {"update_every": 0, "decay": 0, "alpha": "auto", "eta": 0.01, "dtype": np.float64}
        return LdaModel(BAGS, size, DICTIONARY, passes=2, eval_every=None, random_state=3, **batch)
    peer = tomotopy.LDAModel(k=size, seed=3)
    for bag in BAGS:
        peer.add_doc([DICTIONARY[word] for word, count in bag for _ in range(count)])
    for _ in range(20):
        peer.train(1, workers=1)
    return peer


@pytest.mark.parametrize("model", QUICK)
def test_each_point_is_the_entropy_of_that_fit(model):
    curve = rg.sweep(iter(TEXTS), [4, 2, 6, 4], model, id2word=DICTIONARY, random_state=3, **QUICK[model])
    assert curve.num_topics.tolist() == [6, 4, 2]
    assert (curve.method, curve.linkage) == ("successive", None)
    np.testing.assert_allclose(curve.entropy, [rg.renyi_entropy(fit_by_hand(model, t)) for t in (6, 4, 2)])


@pytest.mark.parametrize("model", QUICK)
def test_file_and_cleaning_options_apply_to_every_model(model, tmp_path):
    path, texts = tmp_path / "rows.csv", [" ".join(text) for text in TEXTS]
    path.write_text("notes,body\n" + "".join(f"{text[:40]},{text}\n" for text in texts))
    options = {"num_topics": [3], "model": model, "tokenized": True, **QUICK[model]}
    chosen = rg.sweep(path, column="notes", max_words=12, **options).entropy
    assert chosen == rg.sweep([text[:40] for text in texts], max_words=12, **options).entropy
    assert chosen != rg.sweep(path, column="notes", **options).entropy


def test_tomotopy_keeps_its_own_min_df():
    assert module.FAMILIES["tomotopy"].split({"min_df": 0, "max_df": 1}) == ({"max_df": 1}, {"min_df": 0})


def test_it_plots_beside_a_renormalized_curve():
    ax = rg.renormalize(rg.PlsaModel(BAGS, 6)).plot(Figure().subplots())
    curve = rg.sweep(BAGS, range(2, 5))
    np.testing.assert_array_equal(curve.plot(ax).lines[1].get_ydata(), curve.entropy)


def test_an_interrupted_sweep_goes_on_where_it_stopped(fits):
    fits.interrupt_at = 5
    with pytest.raises(KeyboardInterrupt) as stopped:
        rg.sweep(BAGS, range(2, 7))
    assert "3 of 5 fits are kept" in stopped.value.__notes__[0]
    assert rg.sweep(BAGS, [2, 3, 4]).num_topics.tolist() == [4, 3, 2]
    resumed = rg.sweep(BAGS, range(2, 7))
    assert fits == [2, 3, 4, 5, 6]
    assert not module._unfinished
    np.testing.assert_array_equal(resumed.entropy, rg.sweep(BAGS, range(2, 7)).entropy)


def test_a_cache_outlives_the_process(fits, tmp_path):
    fits.interrupt_at = 4
    with pytest.raises(KeyboardInterrupt):
        rg.sweep(BAGS, range(2, 6), cache=tmp_path / "new")
    module._unfinished.clear()
    resumed = rg.sweep(BAGS, range(2, 6), cache=tmp_path / "new")
    assert fits == [2, 3, 4, 5]
    np.testing.assert_array_equal(resumed.entropy, rg.sweep(BAGS, range(2, 6)).entropy)


def test_a_cache_never_answers_for_other_input(fits, tmp_path):
    call = {"corpus": TEXTS, "model": "glda", "iterations": 2, "id2word": DICTIONARY, "cache": tmp_path}
    reordered = [text[::-1] for text in TEXTS]
    changes = [
        {"corpus": reordered},
        {"corpus": TEXTS[1:]},
        {"random_state": 1},
        {"eta": 1},
        {"model": "plsa"},
    ]
    for change in [{}, *changes, {}]:
        rg.sweep(num_topics=[3], **call | change)
    assert len(fits) == 1 + len(changes)


def test_threads_processes_and_a_dask_cluster_give_the_same_answers():
    from distributed import Client, LocalCluster

    def entropies(*models):
        return {model: rg.sweep(TEXTS, [2, 3, 5], model, **QUICK[model]).entropy.tolist() for model in models}

    alone = entropies(*QUICK)
    with joblib.parallel_config(n_jobs=2):
        assert entropies("plsa", "glda", "tomotopy").items() <= alone.items()
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        assert entropies(*QUICK) == alone
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count >= 12).values())


def test_fits_without_two_live_topics_are_left_out():
    points = [module._Point(4, 3, 0.1, 0.2), module._Point(2, 1, 0.1, 0.2)]
    with pytest.warns(rg.TopicWarning, match=r"T = \[2\]"):
        assert module._to_curve(points).num_topics.tolist() == [4]
    with pytest.raises(ValueError, match="two live topics"):
        rg.sweep([["same"] * 5], [2, 3])


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"model": "lsa"}, ValueError, "model must be one of"),
        ({"num_topics": 10}, TypeError, "range"),
        ({"num_topics": []}, ValueError, "empty"),
        ({"num_topics": [1, 2]}, ValueError, "at least 2"),
        ({"num_topics": [2.5]}, TypeError, "whole number"),
        ({"num_topics": range(2, 10**12)}, ValueError, "limits"),
        ({"model": "glda"}, ValueError, "word order"),
        ({"passes": 3}, TypeError, "passes"),
        ({"model": "glda", "window": 0, "passes": 3}, TypeError, "passes"),
    ],
)
def test_bad_input_is_named(options, error, message):
    with pytest.raises(error, match=message):
        rg.sweep(BAGS, **options)


def test_a_backend_that_cannot_stream_results_gives_the_same_curve(texts):
    with joblib.parallel_config("multiprocessing", n_jobs=2):
        curve = rg.sweep(texts, [2, 3, 4], iterations=3)
    np.testing.assert_array_equal(curve.entropy, rg.sweep(texts, [2, 3, 4], iterations=3).entropy)
