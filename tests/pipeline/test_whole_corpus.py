import os
import signal
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import joblib
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, homogeneity_score

import gensim_rg as rg
from benchmarks.corpora import read_labelled
from benchmarks.planted import plant_classes
from gensim_rg.engine.tail.growth import Tail
from gensim_rg.engine.tail.subjects import separate_subjects
from gensim_rg.inputs import chunks, sampling
from gensim_rg.pipeline import whole_corpus
from gensim_rg.runtime import shards
from gensim_rg.runtime.cluster import workers_can_read

SIZE = 60


@pytest.fixture(scope="module", autouse=True)
def small_sample():
    """The sample holds about three documents of the smallest topic, and the corpus fills several shards."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sampling, "SAMPLE_DOCUMENTS", 800)
        patch.setattr(chunks, "_ENTRIES_PER_CHUNK", 50_000)
        patch.setattr(shards, "_ROWS", 2000)
        yield


@pytest.fixture(scope="module")
def corpus():
    return plant_classes(1 / np.arange(1, SIZE + 1), 16_000, 25, 4000)


@pytest.fixture(scope="module")
def suggestion(corpus):
    return rg.suggest(corpus=corpus.counts)


def test_the_long_tail_beyond_the_sample_is_found(corpus, suggestion):
    assert suggestion.record["tail"]["flow_topics"] < SIZE / 2
    assert suggestion.num_topics == SIZE == suggestion.support.argmax() + 1
    assert suggestion.interval[0] <= SIZE <= suggestion.interval[1] <= suggestion.tree.size
    assert suggestion.is_clear and suggestion.finest >= SIZE
    assert adjusted_rand_score(corpus.labels, suggestion.labels()) > 0.98
    shares = np.sort(np.bincount(corpus.labels))[::-1] / len(corpus.labels)
    np.testing.assert_allclose(suggestion.topics().share, shares, rtol=0.15)


def test_every_size_can_be_cut_and_the_result_is_saved_and_reported(corpus, suggestion, tmp_path):
    assert [len(suggestion.tree.cut(size).counts) for size in range(1, 101)] == list(range(1, 101))
    suggestion.save(tmp_path / "run.npz")
    loaded = rg.load(tmp_path / "run.npz")
    assert "come from a search for rarer ones" in str(loaded)
    np.testing.assert_array_equal(
        loaded.transform(corpus.counts[:200]).argmax(axis=1), suggestion.labels()[:200]
    )
    loaded.save_report(tmp_path / "report.html")
    assert "that these explained worst" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_finer_cuts_keep_the_rare_topics(corpus, suggestion):
    for size in (SIZE + 1, suggestion.tree.size):
        assert homogeneity_score(corpus.labels, suggestion.labels(size)) > 0.97
    assert (suggestion.topics(SIZE + 1).stability > 0.5).mean() > 0.9


def test_a_hundred_faint_subjects_are_counted_and_the_interval_allows_for_the_smallest(monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_DOCUMENTS", 20_000)
    planted = plant_classes(1 / np.arange(1, 101), 6000, 20, 5000, eta=0.05)
    with warnings.catch_warnings(action="ignore"):
        found = rg.suggest(corpus=planted.counts)
    assert 90 <= found.num_topics < 100 <= found.interval[1] <= min(130, found.tree.size)
    assert found.num_topics == found.support.argmax() + 1
    assert adjusted_rand_score(planted.labels, found.labels()) > 0.95


@pytest.mark.filterwarnings("ignore:There is no clear number")
@pytest.mark.parametrize("seed", [5, 6])
def test_subjects_may_fall_into_pieces_by_chance(monkeypatch, seed):
    monkeypatch.setattr(sampling, "SAMPLE_DOCUMENTS", 20_000)
    planted = plant_classes(1 / np.arange(1, 41), 3000, 15, 3000, seed=seed, eta=0.05)
    assert rg.suggest(corpus=planted.counts).num_topics == pytest.approx(40, rel=0.1)


def test_the_interval_allows_for_subjects_too_faint_to_be_found(monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_DOCUMENTS", 20_000)
    planted = plant_classes(1 / np.arange(1, 51), 2500, 40, 30_000, eta=0.05)
    with warnings.catch_warnings(action="ignore"):
        found = rg.suggest(corpus=planted.counts)
    assert found.interval[0] <= 50 <= found.interval[1] <= min(100, found.tree.size)


def test_only_grown_topics_that_do_not_replicate_point_to_unseen_ones():
    stability = np.array([0.1, 0.1, 0.9, 0.9, 0.2, 0.3])
    unseen = [whole_corpus.Level(np.arange(6), stability, None, grown).num_unseen for grown in (0, 1, 4, 6)]
    assert unseen == [0, 0, 1, 2]


def test_doubtful_groups_that_the_rounds_find_do_not_widen_the_interval(monkeypatch):
    def with_doubtful(number):
        def separate(*arguments):
            return replace(separate_subjects(*arguments), num_doubtful=number)

        monkeypatch.setattr(whole_corpus, "separate_subjects", separate)
        return rg.suggest(corpus=counts).interval

    monkeypatch.setattr(sampling, "SAMPLE_DOCUMENTS", 2000)
    counts = plant_classes(1 / np.arange(1, 81), 12_000, 30, 8000).counts
    assert with_doubtful(0) == with_doubtful(8) != with_doubtful(80)


def test_tiny_topics_among_large_ones_point_to_unseen_ones():
    def unseen(sizes):
        return whole_corpus.Level(np.repeat(range(4), sizes), np.ones(4), None).num_unseen

    assert list(map(unseen, ([200, 100, 9, 5], [200, 100, 20, 10], [9, 8, 8, 7]))) == [2, 0, 0]


@pytest.mark.filterwarnings("ignore:There is no clear number")
@pytest.mark.parametrize("sample_size", [20_000, 2500])
@pytest.mark.parametrize(("name", "num_classes"), [("agnews4", 4), ("stackoverflow20", 20)])
def test_templated_messages_neither_hide_nor_shatter_the_text_beside_them(
    shared, monkeypatch, name, num_classes, sample_size
):
    monkeypatch.setattr(sampling, "SAMPLE_DOCUMENTS", sample_size)
    rng, (labels, texts) = np.random.default_rng(0), read_labelled(shared / "corpora", name)
    rows, kinds = rng.permutation(len(texts))[:2400], rng.integers(5, size=1000)
    slots = np.column_stack([np.zeros((1000, 3), int), rng.integers(100, size=(1000, 10))])
    messages = [
        [f"t{kind}s{slot}v{value}" for slot, value in enumerate(values)]
        for kind, values in zip(kinds, slots, strict=True)
    ]
    found = rg.suggest(corpus=[texts[row] for row in rows] + messages)
    assert found.interval[0] <= num_classes + 5 <= found.interval[1]
    assert adjusted_rand_score(np.array(labels)[rows], found.labels()[:2400]) > 0.3


def test_a_rare_subject_in_real_text_gets_a_topic_of_its_own(shared):
    news, papers = (read_labelled(shared / "corpora", name)[1] for name in ("agnews4", "ohsumed23"))
    found = rg.suggest(corpus=news + papers[:60])
    labels = found.labels()
    rare = np.bincount(labels[-60:]).argmax()
    assert found.record["tail"]["grown"] == 1
    assert (labels[-60:] == rare).mean() > 0.9 and (labels[:-60] == rare).mean() < 0.02


def test_a_dask_cluster_gives_the_same_answer_though_a_worker_dies(corpus, suggestion, tmp_path):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster) as client, ThreadPoolExecutor(1) as pool:
        process_ids = client.run(os.getpid)

        def kill_a_worker_during_a_pass():
            for _ in range(12_000):
                busy = [worker for worker, tasks in client.processing().items() if tasks]
                if busy and client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > 6:
                    os.kill(process_ids[busy[0]], signal.SIGKILL)
                    return True
                time.sleep(0.005)
            return False

        killed = pool.submit(kill_a_worker_during_a_pass)
        with joblib.parallel_config("dask"):
            assert workers_can_read(tmp_path) and not workers_can_read(tmp_path / "elsewhere")
            shared_out = rg.suggest(corpus=corpus.counts)
            assert killed.result()
            client.wait_for_workers(2)
            before = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)
            labels = shared_out.labels()
            assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > before + 4
    np.testing.assert_array_equal(labels, suggestion.labels())
    np.testing.assert_array_equal(shared_out.support, suggestion.support)
    np.testing.assert_array_equal(shared_out.tree.cut(SIZE).counts, suggestion.tree.cut(SIZE).counts)


def test_a_cluster_without_workers_is_not_trusted_to_share_a_folder(tmp_path):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None)
    with cluster, distributed.Client(cluster), joblib.parallel_config("dask"):
        assert not workers_can_read(tmp_path)


def test_grown_topics_that_hardly_replicate_do_not_replace_the_flows(corpus, suggestion, monkeypatch):
    monkeypatch.setattr(whole_corpus, "separate_subjects", lambda *_: None)
    monkeypatch.setattr(Tail, "stability", lambda _, counts, labels, rng: np.zeros(labels.max() + 1))
    with warnings.catch_warnings(action="ignore"):
        without = rg.suggest(corpus=corpus.counts)
    assert without.num_topics == suggestion.record["tail"]["flow_topics"]
