"""Topics from plain arrays. The words are noise unless a test says otherwise, so only vectors can succeed."""

import json
import pickle
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import gensim_rg as rg
from benchmarks.planted import plant

TOPICS, WIDTH = 5, 48
WORDS = [
    a + b + c for a in ("bla", "cro", "dri", "fle", "gru") for b in "bdgkmnpt" for c in ("ax", "ol", "um")
]
CENTRES = np.random.default_rng(0).standard_normal((TOPICS, WIDTH))


def documents(size, seed, noise=0.8):
    rng = np.random.default_rng(seed)
    labels = rng.integers(TOPICS, size=size)
    vectors = 2 + CENTRES[labels] + noise * rng.standard_normal((size, WIDTH))
    return [" ".join(rng.choice(WORDS, 8)) for _ in labels], vectors, labels


@pytest.fixture(scope="module")
def corpus():
    texts, vectors, labels = documents(300, 1)
    texts[:3] = "", " \n", "?!"
    vectors[1], vectors[3] = np.nan, 0
    return texts, vectors, labels


@pytest.fixture(scope="module")
def found(corpus):
    return rg.suggest(corpus=corpus[0], embeddings=corpus[1])


def test_finds_the_planted_topics(found, corpus):
    assert found.num_topics == TOPICS <= found.finest
    assert found.topics().stability.min() > 0.8
    assert adjusted_rand_score(found.labels()[4:], corpus[2][4:]) == 1


def test_only_blank_rows_and_zero_vectors_stay_unassigned(found, corpus):
    labels, shares = found.labels(), found.document_topics()
    assert np.flatnonzero(labels < 0).tolist() == [0, 1, 3]
    assert set(labels[4:][corpus[2][4:] == corpus[2][2]]) == {labels[2]}
    np.testing.assert_allclose(shares.sum(axis=1), labels >= 0, atol=1e-5)


def test_says_how_little_the_words_know(found):
    record = found.record["embeddings"]
    assert (record["encoder"], record["dimensions"]) == (None, WIDTH)
    assert record["words_agreement"] < 0.7
    assert f"give {record['words_agreement']:.0%} of these documents" in str(found)
    assert found.to_gensim().num_topics == TOPICS


def test_a_saved_result_labels_alike_at_every_size(found, corpus, tmp_path):
    found.save(tmp_path / "run.npz")
    loaded, (texts, vectors, _) = rg.load(tmp_path / "run.npz"), corpus
    for size in (1, 2, TOPICS, 13, found.tree.size):
        np.testing.assert_allclose(
            loaded.transform(texts, size, embeddings=1e60 * vectors), found.document_topics(size), atol=1e-3
        )
    with np.load(tmp_path / "run.npz") as arrays:
        assert not any(
            len(texts) - 4 <= len(each) <= len(texts) for each in arrays.values() if each.ndim == 2
        )
    assert (pickle.loads(pickle.dumps(found)).labels() == found.labels()).all()


def test_new_documents_need_their_vectors(found):
    texts, vectors, labels = documents(50, 2)
    assert adjusted_rand_score(found.applied_to(texts, embeddings=vectors).labels(), labels) == 1
    assert found.transform([], embeddings=vectors[:0]).shape == (0, TOPICS)
    with pytest.raises(ValueError, match="Pass embeddings="):
        found.transform(texts)
    with pytest.raises(ValueError, match="have 7 dimensions"):
        found.transform(texts, embeddings=vectors[:, :7])
    with pytest.raises(ValueError, match="found in words"):
        replace(found, record={}).transform(texts, embeddings=vectors)


def test_examples_prevalence_and_report_follow_the_labels(found, corpus, tmp_path):
    labels, examples = found.labels(), found.examples()
    assert (labels[examples.row] == examples.topic).all() and len(examples) == 3 * TOPICS
    table = found.prevalence(corpus[2].astype(str))
    expected = pd.crosstab(corpus[2][labels >= 0], labels[labels >= 0], normalize="index")
    np.testing.assert_allclose(table.share, expected.to_numpy().ravel(), atol=0.01)
    assert table.unassigned.sum() == 3 * TOPICS
    found.save_report(tmp_path / "report.html", by=corpus[2], examples=True)
    assert "linear discriminant" in (tmp_path / "report.html").read_text()


def test_a_table_may_lack_the_vector_of_a_blank_row(found, corpus):
    cells = pd.Series([None, np.nan, *corpus[1][2:]])
    assert (found.applied_to(corpus[0], embeddings=cells).labels() == found.labels()).all()


def test_diagnostics_show_where_topics_stop_replicating(found):
    table = found.diagnostics().set_index("num_topics")
    assert table.notna().all(axis=None)
    assert table.replicating[TOPICS] == 1 and table.replicating.iloc[-1] < 0.2


@pytest.fixture(scope="module")
def telling():
    """Four topics that the words show plainly."""
    return plant(4, 300, 40, 400)


def test_vectors_that_miss_what_the_words_say_are_set_aside(telling, tmp_path):
    rng, texts = np.random.default_rng(0), telling.texts()
    vectors = rng.standard_normal((300, 12)) @ rng.standard_normal((12, WIDTH))
    with pytest.warns(rg.TopicWarning, match="embeddings were not used"):
        found = rg.suggest(corpus=texts, embeddings=vectors)
    assert "embeddings" not in found.record and "--embeddings" not in str(replace(found, is_clear=False))
    assert (found.labels() == rg.suggest(corpus=texts).labels()).all()
    found.save(tmp_path / "run.npz")
    for given in (vectors, None):
        assert (
            rg.load(tmp_path / "run.npz").applied_to(texts, embeddings=given).labels() == found.labels()
        ).all()


def test_plain_groups_and_plain_noise_are_not_overruled_by_words(telling):
    _, vectors, labels = documents(300, 9)
    assert adjusted_rand_score(rg.suggest(corpus=telling.texts(), embeddings=vectors).labels(), labels) == 1
    assert rg.suggest(corpus=telling.texts(), embeddings=vectors - CENTRES[labels]).num_topics == 1


@pytest.mark.parametrize("copies", [1, 3])
def test_random_vectors_have_no_topics(copies):
    texts, vectors = documents(300, 3)[0], np.random.default_rng(0).random((300 // copies, WIDTH))
    found = rg.suggest(corpus=texts, embeddings=np.tile(vectors, (copies, 1)))
    assert found.num_topics == 1 and "embeddings lie no closer" in str(found)
    assert (found.labels() == 0).all() and len(set(found.labels(4))) > 1


def test_long_documents_stay_whole():
    texts, vectors, labels = documents(60, 4, noise=0.3)
    found = rg.suggest(corpus=[" ".join([text] * 200) for text in texts], embeddings=pd.Series(list(vectors)))
    assert found.record["passages"] == 0 and adjusted_rand_score(found.labels(), labels) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda v: v[1:], "has 59 vectors, but the corpus has 60 rows"),
        (lambda v: v.T, "Transpose"),
        (lambda v: v[:, 0], r"not of shape \(60,\)"),
        (lambda v: [[1.0, 2.0], [1.0]], "rows of one length"),
        (lambda v: np.where(np.arange(60)[:, None] == 7, np.inf, v), "first in row 7"),
        (lambda v: pd.Series([*v[:9], None, *v[10:]]), "first in row 9"),
        (lambda v: SimpleNamespace(encode=lambda texts: v[:, 0]), "one vector for each"),
        (np.ones_like, "differ from row to row"),
        (lambda v: "missing.npy", "no file missing.npy"),
        (lambda v: "./missing", "no encoder's folder"),
        (lambda v: __file__, "not a whole .npy file"),
    ],
)
def test_bad_embeddings_are_refused(change, message):
    texts, vectors, _ = documents(60, 5)
    with pytest.raises(ValueError, match=message):
        rg.suggest(corpus=texts, embeddings=change(vectors))


def test_the_estimator_takes_vectors():
    (texts, vectors, _), (new_texts, new_vectors, labels) = documents(120, 6), documents(40, 7)
    model = rg.TopicModel(TOPICS).fit(texts, embeddings=vectors)
    assert adjusted_rand_score(model.predict(new_texts, embeddings=new_vectors), labels) == 1


def test_the_command_takes_a_file_of_vectors(run, refusal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts, vectors, labels = documents(120, 8)
    pd.DataFrame({"text": texts, "kind": labels}).to_csv("rows.csv", index=False)
    np.save("vectors.npy", vectors)
    given = "rows.csv", "--embeddings", "vectors.npy"
    answer = json.loads(run("suggest", *given, "--by", "kind", "--save", "run.npz", "--json").out)
    assert answer["num_topics"] == TOPICS
    run("label", "run.npz", *given, "--labels", "out.csv")
    assert adjusted_rand_score(pd.read_csv("out.csv").topic, labels) == 1
    assert "already uses that file" in refusal(*given, "--save", "vectors.npy")


def test_opening_a_result_loads_no_encoder(found, tmp_path):
    named = found.record | {"embeddings": found.record["embeddings"] | {"encoder": "some/model"}}
    replace(found, record=named).save(tmp_path / "run.npz")
    script = """
import sys, gensim_rg as rg
sys.modules["sentence_transformers"] = None
loaded = rg.load("run.npz")
print(loaded, loaded.topics())
loaded.transform(["text"])
"""
    ended = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert "Use 5 topics" in ended.stdout and "some/model needs sentence-transformers" in ended.stderr


def test_an_unclear_answer_from_words_points_to_embeddings(found):
    assert "--embeddings" in str(replace(found, is_clear=False, record={}))
    assert "--embeddings" in str(replace(found, num_topics=1, record={}))
    assert "--embeddings" not in str(replace(found, is_clear=False))
