import pickle
from concurrent.futures import CancelledError

import numba
import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import gensim_rg as rg
from benchmarks.corpora import read_labelled
from benchmarks.planted import Planted, plant, shuffle_tokens
from gensim_rg.inputs.corpus import as_corpus
from gensim_rg.models.hsbm import level as level_module
from gensim_rg.models.hsbm import model as model_module
from gensim_rg.models.hsbm import pooling, screen
from gensim_rg.runtime import parallel, progress

GROUPS, THEMES, WORDS = 12, 3, 600

each_form = pytest.mark.parametrize(
    "form", [{}, {"overlap": True}, {"overlap": True, "group_documents": False}]
)


def nested_counts(num_documents, seed):
    """Node i is in group i % 12 and theme i % 3."""
    documents, words = np.arange(num_documents)[:, None], np.arange(WORDS)
    weights = (
        0.05 + 1.35 * (documents % THEMES == words % THEMES) + 6 * (documents % GROUPS == words % GROUPS)
    )
    return np.random.default_rng(seed).multinomial(60, weights / weights.sum(axis=1, keepdims=True))


@pytest.fixture(scope="module")
def counts():
    return nested_counts(360, 0)


@pytest.fixture(scope="module")
def model(counts):
    return rg.HsbmModel(counts, [f"w{i}" for i in range(WORDS)])


def partition_of(model):
    return [(level.document_groups, level.word_groups) for level in model.levels]


def test_planted_nested_groups_are_recovered(model):
    assert len(model.levels) == 3
    for level, size in zip(model.levels, (GROUPS, THEMES, 1), strict=True):
        assert (level.num_topics, level.num_clusters) == (size, size)
        assert adjusted_rand_score(level.document_groups, np.arange(360) % size) == 1
        assert adjusted_rand_score(level.word_groups, np.arange(WORDS) % size) == 1
    assert (model.levels[0].word_groups // 4 == model.levels[1].word_groups).all()


def test_groups_are_found_among_very_short_documents():
    planted = plant(10, 2000, length=6, num_words=1000, alpha=0.001, eta=0.01)
    levels = rg.HsbmModel(planted.counts).levels
    assert max(adjusted_rand_score(level.document_groups, planted.labels) for level in levels) > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_text_has_no_clusters(seed):
    shuffled = shuffle_tokens(plant(8, 400, filler=0.3).counts, seed)
    assert [level.num_clusters for level in rg.HsbmModel(shuffled, random_state=seed).levels] == [1]


def test_wiki63_is_shorter_than_graph_tools_best_and_has_no_clusters_once_shuffled(shared):
    corpus = as_corpus(read_labelled(shared / "corpora", "wiki63")[1])
    assert rg.HsbmModel(corpus).description_length < 59_704
    assert rg.HsbmModel(shuffle_tokens(corpus.counts)).levels[0].num_clusters == 1


def test_titles_that_repay_no_small_number_of_groups_are_still_divided(shared):
    texts = read_labelled(shared / "corpora", "stackoverflow20")[1]
    sample = [texts[i] for i in np.random.default_rng(0).choice(len(texts), 6000, replace=False)]
    assert all(rg.HsbmModel(sample, random_state=seed).levels[0].num_clusters > 10 for seed in range(2))


def test_a_seed_repeats_and_others_differ():
    counts = plant(6, 100, burstiness=0.5).counts
    first, again, other = (rg.HsbmModel(counts, random_state=seed) for seed in (1, 1, 2))
    np.testing.assert_equal(partition_of(first), partition_of(again))
    assert first.description_length != other.description_length


def test_the_fit_is_the_same_on_any_number_of_threads(monkeypatch):
    counts = np.kron(np.eye(70), np.full((3, 3), 20))  # equal groups, so that costs tie
    counts[:100] += np.random.default_rng(0).poisson(0.05, (100, 210))
    monkeypatch.setattr(screen, "_LEAST_WORK", 1)
    monkeypatch.setattr(pooling, "_LEAST_CELLS", 100)
    fits = []
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        fits.append(rg.HsbmModel(counts))
    assert fits[0].levels[0].num_topics > screen.PANEL
    assert fits[0].description_length == fits[1].description_length
    np.testing.assert_equal(*map(partition_of, fits))


def test_stored_zeros_are_not_edges(model, counts):
    full = sparse.csr_array(counts + 1)
    full.data -= 1
    assert rg.HsbmModel(full).description_length == model.description_length


def test_a_billion_tokens_in_a_few_cells_are_fitted():
    counts = np.kron(np.eye(2), np.full((2, 2), 2**27))
    assert rg.HsbmModel(counts).levels[0].word_groups.tolist() in ([0, 0, 1, 1], [1, 1, 0, 0])


def test_from_partition_restores_a_fit_with_or_without_its_top_level(model, counts):
    for levels in (partition_of(model), partition_of(model)[:-1]):
        restored = rg.HsbmModel.from_partition(counts, levels)
        assert restored.description_length == pytest.approx(model.description_length, rel=1e-12)
        np.testing.assert_equal(partition_of(restored), partition_of(model))


def test_topics_and_mixtures_are_shares_of_tokens():
    counts = np.array([[3, 1, 0], [1, 1, 2], [0, 0, 2]])
    level = rg.HsbmModel.from_partition(counts, [([5, 5, 9], [0, 0, 1])], ["a", "b", "c"]).levels[0]
    np.testing.assert_allclose(level.get_topics(), [[2 / 3, 1 / 3, 0], [0, 0, 1]])
    np.testing.assert_allclose(level.mixtures, [[1, 0], [0.5, 0.5], [0, 1]])
    np.testing.assert_allclose(level.cluster_mixtures, [[0.75, 0.25], [0, 1]])
    assert level.show_topic(1) == [("c", 1.0)]
    assert level[["a", "c", "c", "c", "unknown"]] == [(0, 0.25), (1, 0.75)]
    assert level[["unknown"]] == [(0, 0.6), (1, 0.4)]
    documents, words, topics = level.token_topics()
    assert (np.bincount(documents).tolist(), topics.tolist()) == ([4, 4, 2], (words == 2).tolist())


def test_new_documents_join_their_planted_cluster_at_every_level(model):
    unseen = nested_counts(24, 1)
    for level in model.levels:
        assert level.get_document_cluster(unseen).tolist() == level.document_groups[:24].tolist()
    assert model.get_document_cluster(["w1", "w13", "w25"]) == model.level.document_groups[1]
    assert model.get_document_cluster(["unknown"]) == model.get_document_cluster([]) == -1


@each_form
def test_empty_documents_and_unused_words_are_in_no_group_and_cost_nothing(form):
    counts = nested_counts(60, 0)
    counts = counts[:, counts.any(axis=0)]
    plain, padded = (rg.HsbmModel(matrix, **form) for matrix in (counts, np.pad(counts, 1)))
    assert padded.description_length == plain.description_length
    assert padded.level.document_groups.tolist() == [-1, *plain.level.document_groups, -1]
    assert padded.level.word_groups.tolist() == [-1, *plain.level.word_groups, -1]
    np.testing.assert_allclose(padded.get_topics()[:, 1:-1], plain.get_topics())
    np.testing.assert_allclose(padded.level.mixtures[1:-1], plain.level.mixtures)
    np.testing.assert_allclose(padded[[(0, 5), (1, 1)]], plain[[(0, 1)]])


@each_form
@pytest.mark.parametrize("counts", [[[1]], [[2, 1, 1]], [[1], [4]], [[1, 1], [1, 1]]])
def test_the_smallest_corpora_have_one_topic(counts, form):
    model = rg.HsbmModel(np.array(counts), **form)
    assert model.num_topics == 1
    assert 0 <= model.description_length < 30


@each_form
def test_groups_stay_within_the_limit_on_clusters_by_topics(counts, monkeypatch, form):
    limit = 4 * (4 if form.get("group_documents", True) else len(counts))
    monkeypatch.setattr(model_module, "MAX_BLOCKS", limit)
    with pytest.warns(rg.TopicWarning, match="limit"):
        finest = rg.HsbmModel(counts, **form).levels[0]
    assert (finest.num_topics, finest.num_topics * finest.num_clusters) == (4, limit)


def test_a_level_too_large_for_a_dense_array_still_shows_its_topics(model, monkeypatch):
    level = model.levels[0]
    last = level.get_topics()[-1]
    monkeypatch.setattr(level_module, "MAX_CELLS", 5 * WORDS)
    with pytest.raises(ValueError, match="coarser level"):
        level.get_topics()
    assert level.show_topic(GROUPS - 1, 1) == [(f"w{last.argmax()}", pytest.approx(last.max()))]
    assert level.show_topics(-1, 1)[-1] == (GROUPS - 1, f'{last.max():.3f}*"w{last.argmax()}"')
    assert len(level.show_topics(99)) == GROUPS


def test_any_level_adapts_and_renormalizes(model, counts):
    assert rg.adapt(model).num_topics == model.num_topics == GROUPS
    for level in model.levels:
        solution = rg.adapt(level)
        np.testing.assert_array_equal(solution.counts.sum(axis=0), counts.sum(axis=0))
        np.testing.assert_array_equal(solution.counts.argmax(axis=0), level.word_groups)
        assert solution.corpus is model.corpus
        assert solution.vocabulary[5] == "w5"
    assert rg.renormalize(model).num_topics[0] == GROUPS


def test_gensim_bags_pickle_and_coherence(counts):
    texts = Planted(sparse.csr_array(counts), None).texts()
    dictionary = Dictionary(texts)
    model = pickle.loads(pickle.dumps(rg.HsbmModel(map(dictionary.doc2bow, texts), dictionary)))
    assert len({int(word[1:]) % GROUPS for word, _ in model.show_topic(0)}) == 1
    assert model.get_document_cluster(dictionary.doc2bow(texts[7])) == model.level.document_groups[7]
    assert -3 < CoherenceModel(model, texts=texts, coherence="u_mass").get_coherence() < 0


def test_plot_shows_each_cluster_and_keeps_words_as_text():
    model = rg.HsbmModel.from_partition(np.array([[3, 1], [1, 3]]), [([0, 1], [0, 1])], ["$\\bad$", "b"])
    ax = Figure().subplots()
    assert model.plot(ax) is ax
    ax.figure.draw_without_rendering()
    np.testing.assert_allclose(ax.images[0].get_array(), [[1.5, 0.5], [0.5, 1.5]])
    assert ax.get_yticklabels()[0].get_text().startswith("$\\bad$")


@each_form
def test_a_fit_reports_progress(counts, monkeypatch, capsys, form):
    tqdm = progress.tqdm
    shown = {"disable": False, "delay": 0, "mininterval": 0}
    monkeypatch.setattr(progress, "tqdm", lambda items, **options: tqdm(items, **options | shown))
    finest = rg.HsbmModel(counts, **form).levels[0]
    assert f"{finest.num_topics} topics" in capsys.readouterr().err


def test_a_fit_ends_when_its_caller_has_gone(counts, monkeypatch):
    monkeypatch.setattr(parallel, "_abandoned_batches", {None})
    with pytest.raises(CancelledError):
        rg.HsbmModel(counts)


@pytest.mark.parametrize(
    ("counts", "options", "message"),
    [
        ([[1, 0.5]], {}, "whole counts"),
        ([[1, 0.5]], {"overlap": True}, "whole counts"),
        ([[1, -1]], {}, "negative"),
        ([[0, 0]], {}, "empty"),
        ([[2e9, 2e9]], {}, "limit"),
        ([[2e8, 2e8]], {"overlap": True}, "limit"),
        ([[1, 1]], {"overlap": "documents"}, "overlap must be"),
        ([[1, 1]], {"group_documents": False}, "add overlap=True"),
        ([[1, 1]], {"tolerance": -1}, "tolerance"),
        ([[1, 1]], {"tolerance": "low"}, "tolerance"),
    ],
)
def test_bad_input_is_refused(counts, options, message):
    with pytest.raises(ValueError, match=message):
        rg.HsbmModel(np.array(counts), **options)


@pytest.mark.parametrize(
    ("levels", "message"),
    [
        ([], "list of"),
        (([0, 0, 1], [0, 0, 1]), "list of"),
        ([([0, 1], [0, 0, 1])], "each of the 3 documents"),
        ([([0, 0, 1], [0.5, 0, 1])], "whole number"),
        ([([0, 0, 1], [0, 0, 1]), ([0, 1, 1], [0, 0, 0])], "nested"),
    ],
)
def test_bad_partitions_are_refused(levels, message):
    with pytest.raises(ValueError, match=message):
        rg.HsbmModel.from_partition(np.ones((3, 3)), levels)


def test_a_partition_too_large_to_count_is_refused():
    with pytest.raises(ValueError, match="limit"):
        rg.HsbmModel.from_partition(sparse.eye_array(20_001), [(np.arange(20_001),) * 2])
