from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from gensim.matutils import corpus2csc
from sklearn.metrics import adjusted_rand_score

import gensim_rg as rg

from ..inputs.prose import prose

UNJUDGEABLE = ["", None, "the and of", "zzyzx"]


@pytest.fixture(scope="module")
def reviews():
    return pd.DataFrame({"review": [*prose(), *UNJUDGEABLE[:3], prose()[0]], "remark": "nothing to add"})


@pytest.fixture(scope="module")
def live(reviews):
    return rg.suggest(corpus=reviews, start_topics=10)


@pytest.fixture(scope="module")
def loaded(live, tmp_path_factory):
    live.save(path := tmp_path_factory.mktemp("saved") / "run.npz")
    return rg.load(path)


def test_every_row_is_labelled_in_order_or_left_unassigned(live):
    labels, shares = live.labels(), live.document_topics()
    assert adjusted_rand_score(labels[:90], np.arange(90) % 3) == 1
    assert list(labels[90:]) == [-1, -1, -1, labels[0]]
    np.testing.assert_allclose(shares.sum(axis=1), labels >= 0)
    np.testing.assert_array_equal(shares.argmax(axis=1)[:90], labels[:90])


def test_unseen_documents_get_their_planted_topic(fitted, planted):
    assert adjusted_rand_score(fitted.transform(planted[0][300:]).argmax(axis=1), planted[1][300:]) > 0.85


def test_one_word_is_enough_and_none_is_never_guessed(live):
    shares = live.transform(["The YEAST!", *UNJUDGEABLE])
    assert shares[0, live.labels()[0]] > 0.8 and not shares[1:].any()
    assert not live.transform(UNJUDGEABLE).any() and live.transform([]).shape == (0, 3)


def test_a_row_does_not_depend_on_the_others(live):
    texts = prose(5, seed=1)
    np.testing.assert_array_equal(
        live.transform(texts), np.vstack([live.transform([each]) for each in texts])
    )


def test_every_form_of_the_same_documents_agrees(fitted, planted, tmp_path):
    texts, dictionary = planted[0][:300], fitted.to_gensim().id2word
    bags = [dictionary.doc2bow(text) for text in texts]
    (tmp_path / "new.txt").write_text("\n".join(map(" ".join, texts)))
    for form in (texts, iter(texts), bags, corpus2csc(bags, len(dictionary)).T, tmp_path / "new.txt"):
        np.testing.assert_allclose(fitted.transform(form), fitted.document_topics(), atol=1e-5)


def test_a_saved_result_labels_as_the_live_one(live, loaded, reviews):
    new = [*prose(30, 4, seed=2), *UNJUDGEABLE]
    for size in (None, 1, 2, live.tree.size):
        np.testing.assert_array_equal(loaded.transform(new, size), live.transform(new, size))
        np.testing.assert_array_equal(loaded.applied_to(reviews).labels(size), live.labels(size))


def test_a_saved_result_holds_no_documents(loaded, tmp_path):
    for call in (loaded.labels, loaded.document_topics, lambda: loaded.save_labels(tmp_path / "a.csv")):
        with pytest.raises(ValueError, match="no documents"):
            call()


def test_a_new_table_is_read_from_the_same_column_if_it_has_it(live, loaded, tmp_path):
    table = pd.DataFrame({"reply": prose(7)[1:], "review": ["yeast", "keel", "comet"] * 2})
    table.to_csv(tmp_path / "new.csv", index=False)
    for source in (table, tmp_path / "new.csv"):
        assert list(loaded.applied_to(source).labels()) == list(live.labels()[:6])
        assert list(loaded.applied_to(source, columns="reply").labels()) == list(live.labels()[1:7])
    assert list(loaded.applied_to(table[["reply"]]).labels()) == list(live.labels()[1:7])


def test_a_chosen_size_is_the_default_and_is_saved(live, tmp_path):
    live.cut_at(2).save(tmp_path / "run.npz")
    chosen = rg.load(tmp_path / "run.npz")
    assert (chosen.num_topics, len(chosen.topics()), len(chosen.topics(4))) == (3, 2, 4)
    assert chosen.transform(["yeast"]).shape == (1, 2) and chosen.to_gensim().num_topics == 2


def test_version_1_labels_new_text_and_says_what_it_lacks(loaded, tmp_path):
    old = rg.load(Path(__file__).with_name("version1.npz"))
    assert list(old.applied_to(["映画 учёный", "unknown"]).labels()) == [0, -1]
    assert "lacks: the topics' stability" in str(old) and old.topics().stability.isna().all()
    assert "which lacks" in old._repr_html_()
    old.save(tmp_path / "again.npz")
    assert rg.load(tmp_path / "again.npz").to_dict()["lacks"] == list(old.lacks)
    assert not loaded.lacks and "lacks" not in str(loaded)


def test_labelling_agrees_with_plain_em(fitted):
    cut, counts = fitted.tree.cut(7), fitted.rows.whole().counts.toarray()
    totals, sizes = cut.counts.sum(axis=0), cut.counts.sum(axis=1)
    topics = cut.counts + 0.02 * np.outer(sizes / sizes.sum(), totals) + 1e-10
    topics /= topics.sum(axis=1, keepdims=True)
    weighted = np.log2(1 + counts) * np.sqrt(cut.salience) * (cut.salience >= 1e-4) * (totals > 0)
    shares = np.ones((len(counts), 7))
    for _ in range(10):
        shares = shares * (weighted / (shares @ topics) @ topics.T) + 0.1 / 7
    np.testing.assert_allclose(
        fitted.document_topics(7), shares / shares.sum(axis=1, keepdims=True), atol=1e-5
    )


def test_tokens_are_taken_as_given_again(tmp_path):
    texts = [f"<{row % 3}> {text}" for row, text in enumerate(prose())]
    live = rg.suggest(corpus=texts, tokenized=True, stop_words="en", start_topics=10)
    live.save(tmp_path / "run.npz")
    loaded = rg.load(tmp_path / "run.npz")
    np.testing.assert_array_equal(loaded.transform(texts), live.document_topics())
    assert not loaded.transform(["YEAST?!"]).any() and loaded.transform(["YEAST?!"], tokenized=False).any()
