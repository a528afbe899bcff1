"""The real all-MiniLM-L6-v2, and a real BERTopic model."""

import itertools

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import gensim_rg as rg

SUBJECTS = (
    "bread soup pasta cheese salad pancakes curry sausages pizza noodles",
    "Jupiter Saturn comets galaxies asteroids nebulae Mars telescopes supernovae orbits",
    "mortgages loans taxes pensions banks savings dividends inflation debt invoices",
)
FORMS = "{} and {}", "More about {} or {}, please"
TEXTS = [
    FORMS[number % 2].format(*pair)
    for words in SUBJECTS
    for number, pair in enumerate(itertools.combinations(words.split(), 2))
]
LABELS = np.repeat(range(3), 45)
UNSEEN = ["A tasty lasagne for dinner", "The moon circles the planet", "My credit card was overcharged"]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("encoder") / "vectors.npz"


@pytest.fixture(scope="module")
def found(encoder, cache):
    return rg.suggest(corpus=[*TEXTS, ""], embeddings=encoder, embedding_cache=cache)


@pytest.fixture(scope="module")
def model(encoder):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(encoder)


def test_a_saved_result_labels_text_that_shares_no_word(found, encoder, tmp_path, run):
    assert found.num_topics == 3 and found.record["embeddings"]["encoder"] == encoder
    labels = found.labels()
    assert adjusted_rand_score(labels[:-1], LABELS) == 1 and labels[-1] == -1
    found.save(tmp_path / "run.npz")
    assert (rg.load(tmp_path / "run.npz").transform(UNSEEN).argmax(axis=1) == labels[:-1:45]).all()
    (tmp_path / "new.txt").write_text("\n".join(UNSEEN))
    assert "Labelled 3 of 3" in run("label", tmp_path / "run.npz", tmp_path / "new.txt").err


def test_the_cache_serves_its_own_encoder_in_any_order(found, cache, tmp_path):
    written = cache.stat().st_mtime_ns
    again = found.transform(TEXTS[::-1], embedding_cache=cache)
    np.testing.assert_allclose(again[::-1], found.document_topics()[:-1], atol=1e-5)
    assert cache.stat().st_mtime_ns == written
    with pytest.raises(ValueError, match="holds vectors from"):
        rg.suggest(corpus=TEXTS, embeddings=tmp_path, embedding_cache=cache)
    found.save(tmp_path / "run.npz")
    with pytest.raises(ValueError, match="not an embedding cache"):
        found.transform(UNSEEN, embedding_cache=tmp_path / "run.npz")


def test_a_folder_a_loaded_model_and_its_vectors_agree(found, model, tmp_path):
    model.save(str(folder := tmp_path / "all-MiniLM-L6-v2"))
    for embeddings in (folder, model, model.encode(UNSEEN)):
        np.testing.assert_allclose(
            found.transform(UNSEEN, embeddings=embeddings), found.transform(UNSEEN), atol=1e-3
        )
    estimator = rg.TopicModel(encoder=str(folder)).fit(TEXTS)
    assert (estimator.predict(UNSEEN) == estimator.predict(TEXTS[::45])).all()


def test_bertopic_is_reduced_and_its_outliers_are_labelled(model):
    from bertopic import BERTopic
    from sklearn.cluster import HDBSCAN
    from sklearn.decomposition import PCA

    vectors = model.encode(TEXTS)
    # PCA in place of UMAP, which would spend a minute compiling.
    clusterer = HDBSCAN(min_cluster_size=3, cluster_selection_method="leaf", copy=True)
    source = BERTopic(umap_model=PCA(10, random_state=0), hdbscan_model=clusterer)
    with pytest.raises(ValueError, match="untrained"):
        rg.adapt(source)
    clusters = np.array(source.fit_transform(TEXTS, vectors)[0])
    assert clusters.min() == -1 and clusters.max() > 5
    assert rg.adapt(source).num_topics == clusters.max() + 1

    found = rg.suggest(source, TEXTS, embeddings=vectors)
    assert found.num_topics == 3 and adjusted_rand_score(found.labels(), LABELS) == 1
    # Each cluster is matched to a leaf of its own, so one may be left with a leaf of another subject.
    parents = [(topic, parent) for topic, own in enumerate(found.topics().parents) for parent in own]
    is_right = [set(found.labels()[clusters == parent]) == {topic} for topic, parent in parents]
    assert np.mean(is_right) > 0.75
    assert rg.suggest(source, TEXTS).estimates["bertopic"].curve.num_topics[0] == clusters.max() + 1
    with pytest.raises(ValueError, match="fitted on 135 documents"):
        rg.suggest(source, TEXTS[1:], embeddings=vectors[1:])
