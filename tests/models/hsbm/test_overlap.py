import pickle

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import gensim_rg as rg
from benchmarks.hsbm.artificial import draw_tokens, with_shared_words
from benchmarks.hsbm.two_modes import aligned
from benchmarks.planted import plant, shuffle_tokens
from gensim_rg.models.hsbm.labelled import tally

from . import slow

ALONE = {"overlap": True, "group_documents": False}
BANK = 60


def with_shared_word(mixtures, length, rng):
    """Three topics of 20 words each; the first two also use BANK."""
    topics = np.column_stack([np.repeat(np.eye(3), 20, axis=1), [2, 2, 0]])
    return draw_tokens(mixtures, topics / topics.sum(axis=1, keepdims=True), length, rng)


@pytest.fixture(scope="module")
def labels():
    rng = np.random.default_rng(0)
    return with_shared_word(rng.dirichlet([0.05] * 3, 300), 60, rng)


@pytest.fixture(scope="module")
def model(labels):
    return rg.HsbmModel(tally(*labels[:2]), **ALONE)


def test_with_documents_alone_a_word_of_two_topics_is_in_both(model, labels):
    [level] = model.levels
    assert (level.num_topics, level.num_clusters) == (3, 300)
    assert level.document_groups.tolist() == list(range(300))
    assert (model.get_topics() > 0).sum(axis=0).tolist() == [1] * BANK + [2]
    assert model.description_length <= rg.overlap_description_length(labels)
    assert model.published_length == pytest.approx(rg.overlap_description_length(model))
    assert model.description_length == model.published_length
    np.testing.assert_array_equal(rg.adapt(model).counts.sum(axis=0), np.bincount(labels[1]))
    assert rg.adapt(level).num_topics == 3


def test_context_decides_the_topic_of_a_shared_word_in_a_new_document(model):
    for word in (0, 20):
        [(topic, share)] = model[[(word, 2), (BANK, 2)]]
        assert (topic, share) == (model.level.word_groups[word], pytest.approx(1, abs=0.01))
    with pytest.raises(ValueError, match="its own group"):
        model.get_document_cluster([(0, 1)])


def test_a_level_pickled_by_the_first_release_opens(model):
    level = model.level
    kept = ("corpus", "num_clusters", "num_topics", "document_groups", "word_groups")
    released = object.__new__(type(level))
    vars(released).update({name: getattr(level, name) for name in kept}, _tokens=level.token_topics())
    opened = pickle.loads(pickle.dumps(released))
    np.testing.assert_array_equal(opened.get_topics(), level.get_topics())
    np.testing.assert_array_equal(opened.mixtures, level.mixtures)
    assert opened.mixed_words.tolist() == [BANK]


def test_mixtures_with_two_modes_are_recovered():
    rng = np.random.default_rng(0)
    mixtures = np.vstack([rng.dirichlet(mode, 150) for mode in ((10, 20, 70), (10, 70, 20))])
    documents, words, topics = draw_tokens(mixtures, np.repeat(np.eye(3), 4, axis=1) / 4, 1000, rng)
    truth = tally(documents, topics).toarray() / 1000
    found = rg.HsbmModel(tally(documents, words), **ALONE).level.mixtures
    np.testing.assert_allclose(aligned(found, truth), truth, atol=0.01)


@pytest.fixture(scope="module")
def tokens():
    """Words 0 to 199 are in one of ten topics each, and 200 to 229 in two."""
    return with_shared_words(10, 30, 0.02, np.random.default_rng(0))


@pytest.fixture(scope="module")
def fits(tokens):
    return {form: rg.HsbmModel(tally(*tokens[:2]), overlap=form) for form in (False, "words", True)}


def test_the_nested_model_finds_the_shared_words_and_is_shorter_for_it(fits):
    assert fits[True].description_length < fits["words"].description_length < fits[False].description_length
    for form in ("words", True):
        finest, *_, top = fits[form].levels
        assert finest.num_topics == 10 < fits[False].levels[0].num_topics
        assert finest.mixed_words.tolist() == list(range(200, 230))
        assert adjusted_rand_score(finest.word_groups[:200], np.arange(200) // 20) == 1
        assert 10 <= finest.num_clusters < 100
        assert (len(finest.mixed_documents) > 0) == (form is True)
        assert len(fits[form].levels) > 2
        assert (top.num_topics, top.num_clusters, len(top.mixed_words)) == (1, 1, 0)
    assert "30 words and 0 documents mixed" in repr(fits["words"])


def test_the_published_length_of_a_fit_is_the_papers(fits):
    assert fits[False].published_length == fits[False].description_length
    mixed = fits[True].levels[0]._mixed
    ends = mixed.ends(0)
    nodes = [owners[parts] for owners, parts in zip(mixed.owners, ends, strict=True)]
    groups = [levels[0][parts] for levels, parts in zip(mixed.parts.labels, ends, strict=True)]
    above = mixed.parts.above().length + slow.log_multisets(3, len(nodes[0])) + 2 * np.log(2)
    for comparable, length in enumerate((fits[True].published_length, fits[True].description_length)):
        assert length == pytest.approx(slow.labelled_length(*nodes, *groups, comparable) + above, abs=0.5)


@pytest.mark.parametrize("form", ["words", True])
def test_every_level_tallies_its_own_tokens(fits, tokens, form):
    model = pickle.loads(pickle.dumps(fits[form]))
    finest_topics = model.levels[0].token_topics()[2]
    for level in model.levels:
        documents, words, topics = level.token_topics()
        np.testing.assert_array_equal(tally(documents, words).toarray(), tally(*tokens[:2]).toarray())
        np.testing.assert_array_equal(level.counts.toarray(), tally(topics, words).toarray())
        np.testing.assert_allclose(level.mixtures, tally(documents, topics).toarray() / 80)
        assert (np.diff(topics[np.argsort(finest_topics)]) >= 0).all()  # nested, with siblings together
        assert level.cluster_mixtures.shape == (level.num_clusters, level.num_topics)
        if form == "words":
            edges = tally(level.document_groups[documents], topics).toarray()
            np.testing.assert_allclose(level.cluster_mixtures, edges / edges.sum(axis=1, keepdims=True))
    assert rg.renormalize(model).num_topics[0] == 10


def test_a_new_document_joins_the_cluster_of_its_topic_though_most_of_its_words_are_shared(fits):
    finest = fits[True].levels[0]
    word = 200
    for topic in np.flatnonzero(finest.get_topics()[:, word] > 0.01):
        bow = [(int(np.flatnonzero(finest.word_groups == topic)[0]), 3), (word, 4)]
        cluster = finest.get_document_cluster(bow)
        assert finest.cluster_mixtures[cluster].argmax() == topic
        for level in fits[True].levels:
            [(own_topic, _)] = level[bow[:1]]
            assert level.cluster_mixtures[level.get_document_cluster(bow), own_topic] > 0.3
    assert finest.get_document_cluster([[], bow]).tolist() == [-1, cluster]


def test_mixed_documents_alone_do_not_make_words_overlap():
    counts = tally(*with_shared_words(6, 0, 0.1, np.random.default_rng(0))[:2])
    plain, words, both = (rg.HsbmModel(counts, overlap=form) for form in (False, "words", True))
    assert both.description_length < words.description_length == plain.description_length
    assert not both.levels[0].mixed_words.size


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_text_gives_the_plain_fit(seed):
    counts = shuffle_tokens(plant(8, 200).counts, seed)
    plain, mixed = (rg.HsbmModel(counts, random_state=seed, overlap=form) for form in (False, True))
    assert mixed.description_length == plain.description_length
    np.testing.assert_array_equal(mixed.level.word_groups, plain.level.word_groups)
