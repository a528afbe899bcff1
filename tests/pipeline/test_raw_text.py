"""Raw text in any form gives the command's answer, and every row is accounted for."""

import io
import json
import pickle
from random import Random

import numpy as np
import pandas as pd
import pytest

import gensim_rg as rg
from gensim_rg.cli.main import main
from tests.inputs.prose import GERMAN, SUBJECTS, prose, spelled, words_in

TEXTS = prose()
WITH_BLANKS = [*TEXTS[:10], None, "", "of the", np.nan, *TEXTS[10:], TEXTS[0]]


def suggest(corpus, **options):
    return rg.suggest(corpus=corpus, start_topics=12, **options)


def assert_subjects(suggestion):
    assert suggestion.num_topics == 3
    tops = [set(words) for words in suggestion.topics(num_words=8).words]
    assert all(any(top <= set(subject.split()) for top in tops) for subject in SUBJECTS)


@pytest.fixture(scope="module")
def frame():
    return pd.DataFrame({"stars": range(95), "review": WITH_BLANKS}, index=range(500, 595))


@pytest.fixture(scope="module")
def result(frame):
    return suggest(frame)


def test_every_form_gives_the_same_result(frame, result, tmp_path, capsys):
    frame.to_csv(path := tmp_path / "reviews.csv", index=False)
    assert_subjects(result)
    for corpus in (
        WITH_BLANKS,
        iter(WITH_BLANKS),
        frame.review,
        frame.review.astype("string"),
        path,
        str(path),
    ):
        other = suggest(corpus)
        assert other.topics().equals(result.topics())
        assert spelled(other.rows.whole()) == spelled(result.rows.whole())
        assert [text for batch in other.rows.texts() for text in batch] == frame.review.fillna("").tolist()
    assert main(["suggest", str(path), "--start-topics", "12", "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out) == result.to_dict()
    assert "Read 95 rows of 'review': 4 without usable words, and 1 copy" in printed.err


def test_rows_keep_their_order_index_and_columns(frame, result):
    assert [result.record[key] for key in ("rows", "rows_without_words", "copies")] == [95, 4, 1]
    assert np.flatnonzero(result.rows.whole().lengths == 0).tolist() == [10, 11, 12, 13]
    assert result.rows.index.equals(frame.index) and pd.concat(result.rows.tables()).equals(frame)
    assert "words removed (function words: en): " in repr(result)
    assert spelled(pickle.loads(pickle.dumps(result)).rows.whole()) == spelled(result.rows.whole())


def test_a_pipe_can_be_read_again_but_not_a_changed_file(frame, tmp_path, monkeypatch):
    frame.to_csv(path := tmp_path / "reviews.csv", index=False)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert pd.concat(suggest("-", columns="review").rows.tables()).stars.astype(int).tolist() == list(
        range(95)
    )
    rows = suggest(path).rows
    path.write_text("other")
    with pytest.raises(ValueError, match="has changed"):
        list(rows.tables())


def test_new_documents_are_cleaned_alike_after_loading(result, tmp_path):
    result.save(tmp_path / "run.npz")
    (tmp_path / "new.txt").write_text("<b>The OVEN</b> &amp; @keel\n\nmast, unknown\n")
    loaded = rg.load(tmp_path / "run.npz")
    assert loaded.rows is None and repr(loaded) == repr(result)
    for new in (tmp_path / "new.txt", pd.Series([["oven"], None, ["mast", "unknown"]])):
        assert spelled(loaded._read(new).whole()) == [{"oven": 1}, {}, {"mast": 1}]
    lda = loaded.to_gensim()
    topic = max(lda[lda.id2word.doc2bow(rg.tokenize("The oven, and dough."))], key=lambda pair: pair[1])[0]
    assert lda.show_topic(topic)[0][0] in SUBJECTS[0]


@pytest.mark.parametrize(
    "texts",
    [
        TEXTS + prose(grammar=GERMAN, seed=1),
        [f'<div class="entry"><span style="color: red">{t}&nbsp;</span></div>' for t in TEXTS[:40]]
        + TEXTS[40:],
        [f"@user{row % 4} @team{row % 4} {text} &amp;" for row, text in enumerate(TEXTS)],
        TEXTS + [f"RT {text}" for text in TEXTS[:8]] * 30,
        [" ".join(prose(3, 200, seed=seed)) for seed in range(8)],
    ],
    ids=["two languages", "markup", "handles", "retweets", "speeches"],
)
def test_only_the_subjects_make_topics(texts):
    assert_subjects(suggest(texts))


@pytest.mark.parametrize("form", [str, str.split])
def test_copies_make_no_topics_in_shuffled_text(form):
    random = Random(0)
    texts = [" ".join(f"word{random.randrange(300)}" for _ in range(20)) for _ in range(200)]
    assert suggest(list(map(form, texts * 2))).num_topics == 1
    assert suggest(list(map(form, texts + [f"rt {text}" for text in texts[:10]]))).num_topics == 1


def test_replacing_the_stop_words_is_said(tmp_path):
    (tmp_path / "mine.txt").write_text("oven")
    assert "replaced the default list" in repr(suggest(TEXTS, stop_words=tmp_path / "mine.txt"))


@pytest.mark.parametrize(
    "train",
    [
        lambda corpus, **options: rg.PlsaModel(corpus, 9, **options),
        lambda corpus, **options: rg.GldaModel(corpus, 9, iterations=20, **options),
        rg.HsbmModel,
    ],
    ids=["plsa", "glda", "hsbm"],
)
def test_bundled_models_take_and_label_raw_text(train, frame):
    model = train(frame.review, drop_words=["oven"])
    assert set(model.corpus.vocabulary) == words_in(SUBJECTS) - {"oven"} and model.corpus.num_documents == 95
    assert model["The <b>mast</b>, keel."] == model[["mast", "keel"]] == model[["The mast, keel", "sail"]][0]
    assert rg.suggest(model, frame).num_topics == 3


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ("one text, not a path", {}, "no file or folder.*list of texts"),
        (["some text", ["a", "list"]], {}, "mixes raw text"),
        (["", None, "42"], {}, "Found no words"),
        (TEXTS, {"min_dfs": 2}, "no option 'min_dfs'"),
        (TEXTS, {"max_df": 5}, "share of the documents"),
        (TEXTS, {"encoding": "cp1252"}, "apply to a path"),
        (np.eye(5), {"drop_words": ["oven"]}, "id2word"),
        (pd.DataFrame({"oven": [1], "mast": [2]}), {"phrases": True}, "word order"),
    ],
)
def test_bad_input_names_its_cause(corpus, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        suggest(corpus, **options)


def test_no_output_replaces_the_source_and_the_summary_says_how_it_was_read(texts, tmp_path):
    source = tmp_path / "texts.csv"
    content = "id,text\n" + "".join(f"{row},{' '.join(text)}\n" for row, text in enumerate(texts))
    source.write_text(content)
    suggestion = rg.suggest(corpus=source, start_topics=12)
    for write in (suggestion.save, suggestion.save_report, suggestion.save_labels):
        with pytest.raises(ValueError, match="Will not write"):
            write(source)
    assert source.read_text() == content
    assert "Took the text from column 'text'" in str(suggestion)
