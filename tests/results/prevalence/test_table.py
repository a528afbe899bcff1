import dataclasses
import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import sparse

import gensim_rg as rg
from benchmarks.planted import plant
from benchmarks.prevalence import Case, measure
from gensim_rg.results.prevalence import table as table_module

NUM_ROWS, NUM_EMPTY = 400, 7


@pytest.fixture(scope="module")
def frame():
    corpus = plant(4, num_documents=NUM_ROWS, length=40, num_words=300, alpha=0.01)
    texts = [" ".join(words) for words in corpus.texts()]
    dates = pd.date_range("2023-01-01", periods=NUM_ROWS).strftime("%d/%m/%Y")
    columns = {"text": [""] * NUM_EMPTY + texts[NUM_EMPTY:], "stars": corpus.labels + 1, "date": dates}
    return pd.DataFrame(columns, np.random.default_rng(0).permutation(NUM_ROWS))


@pytest.fixture(scope="module")
def result(frame):
    return rg.suggest(corpus=frame, column="text", tokenized=True, start_topics=16)


def test_each_rating_has_its_own_topic(result):
    table = result.prevalence("stars", 4)
    assert list(table) == ["group", "topic", "name", "share", "low", "high", "documents", "unassigned"]
    shares = table.pivot(index="group", columns="topic", values="share")
    assert shares.index.tolist() == [1, 2, 3, 4]
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    assert (shares.max(axis=0) > 0.93).all()
    assert (table["low"].between(0, table["share"]) & table["high"].between(table["share"], 1)).all()
    assert table["name"].tolist() == result.names(4) * 4


def test_every_row_is_accounted_for(result):
    by = ["empty"] * 2 + [None] * 48 + ["rest"] * 350
    table = result.prevalence(by).query("topic == 0")
    assert table["group"].isna().tolist() == [False, False, True]
    assert table[["documents", "unassigned"]].to_numpy().tolist() == [[0, 2], [350, 0], [43, 5]]
    assert table["share"].isna().tolist() == [True, False, False]


def test_a_series_is_aligned_by_its_index(result, frame):
    expected, stars = result.prevalence("stars"), frame["stars"]
    longer = pd.concat([stars, pd.Series([9], [NUM_ROWS])])
    for by in (" Stars", stars, stars.sort_index(), longer, stars.to_numpy(), stars.astype(str).tolist()):
        pd.testing.assert_frame_equal(result.prevalence(by), expected, check_dtype=False)
    with pytest.raises(ValueError, match="index"):
        result.prevalence(stars.set_axis(stars.index + 1))


def test_a_file_gives_what_its_frame_gives(result, frame, tmp_path):
    frame.to_csv(tmp_path / "reviews.csv", index=False)
    from_file = rg.suggest(corpus=tmp_path / "reviews.csv", column="text", tokenized=True, start_topics=16)
    for by in ("stars", "date"):
        pd.testing.assert_frame_equal(from_file.prevalence(by), result.prevalence(by), check_dtype=False)
    assert from_file.prevalence("date").attrs == {"by": "date", "kind": "month", "level": 0.95, "caution": ""}
    with pytest.raises(ValueError, match="index"):
        from_file.prevalence(frame["stars"])


def test_copies_do_not_narrow_the_intervals(result, frame):
    tripled = dataclasses.replace(result, rows=result._read(frame["text"].str.split().tolist() * 3))
    once, thrice = result.prevalence("stars"), tripled.prevalence(frame["stars"].tolist() * 3)
    np.testing.assert_allclose(thrice[["share", "low", "high"]], once[["share", "low", "high"]], atol=1e-5)
    assert (thrice["documents"] == 3 * once["documents"]).all()


def test_a_saved_result_measures_the_documents_it_is_applied_to(result, frame, tmp_path):
    result.save(tmp_path / "result")
    loaded, texts = rg.load(tmp_path / "result"), frame["text"].str.split()
    shares = loaded.applied_to(texts).prevalence(frame["stars"])["share"]
    np.testing.assert_allclose(shares, result.prevalence("stars")["share"], atol=0.01)
    of_one_topic = texts[frame["stars"] == 1]
    assert loaded.applied_to(of_one_topic).prevalence(["a"] * len(of_one_topic))["share"].max() > 0.93
    assert loaded.applied_to([["unknown"]]).prevalence(["a"])["unassigned"].eq(1).all()


def test_a_saved_result_measures_a_lopsided_batch_as_the_live_one(result, frame, tmp_path):
    batch = frame[frame["stars"] == 1].head(12)
    result.cut_at(6).save(tmp_path / "result")
    rg.load(tmp_path / "result").save(tmp_path / "again")
    applied = rg.load(tmp_path / "again").applied_to(batch)
    pd.testing.assert_frame_equal(
        applied.prevalence("stars"), result.applied_to(batch).prevalence("stars", 6)
    )
    with pytest.warns(rg.TopicWarning, match="not recounted at this size"):
        assert applied.prevalence("stars", 4)["share"].max() > 0.9


def test_sizes_that_contradict_the_list_of_topics_are_pointed_out(result, recwarn):
    result.prevalence("stars", 4)
    assert not recwarn
    weights = sparse.diags_array([9.0, 1, 1, 1])
    stages = [
        dataclasses.replace(stage, counts=weights @ stage.counts) if len(stage.nodes) == 4 else stage
        for stage in result.tree.stages
    ]
    inflated = dataclasses.replace(result, tree=dataclasses.replace(result.tree, stages=tuple(stages)))
    with pytest.warns(rg.TopicWarning, match="topic 0 has"):
        inflated.prevalence("stars", 4)


def test_the_size_of_a_batch_changes_nothing(result, monkeypatch):
    expected = result.prevalence("date")
    monkeypatch.setattr(table_module, "_CELLS_AT_ONCE", 100)
    pd.testing.assert_frame_equal(result.prevalence("date"), expected)


def test_any_size_can_be_cut(result):
    np.testing.assert_allclose(result.prevalence("stars", 1)["share"], 1)
    assert result.prevalence("stars", result.tree.size)["high"].between(0, 1).all()


def test_bad_input_names_its_cure(result, fitted, full):
    with pytest.raises(ValueError, match="'text', 'stars', 'date'"):
        result.prevalence("rating")
    with pytest.raises(ValueError, match="3 values.*400 rows"):
        result.prevalence([1, 2, 3])
    with pytest.raises(TypeError, match="one value for each row"):
        result.prevalence(5)
    with pytest.raises(ValueError, match="not a table"):
        fitted.prevalence("stars")
    with pytest.raises(ValueError, match="needs the documents"):
        full.prevalence([1])
    with pytest.raises(ValueError, match="topic numbers"):
        result.plot_prevalence("stars", topics=[99])


@pytest.mark.parametrize("by", ["stars", "date", np.arange(NUM_ROWS) / 7, ["$a^$", None, "北京", "b"] * 100])
def test_a_panel_shows_its_topic(result, by):
    figure = result.plot_prevalence(by, 4, topics=[2, 0], figure=Figure(layout="constrained"))
    shares = result.prevalence(by, 4).query("topic == 2")["share"]
    assert len(figure.axes) == 2
    assert figure.axes[0].get_title("left").startswith("2  ")
    assert any(np.allclose(drawn, shares) for drawn in figure.axes[0].lines[1].get_xydata().T)
    figure.savefig(io.BytesIO(), dpi=20)


@pytest.mark.parametrize("case", [Case(1e-3, 10, 0.3, 4), Case(1, 40, 0.3, 4)], ids=["pure", "mixed"])
def test_intervals_hold_the_planted_share(case):
    cells = measure(case._replace(sizes=(10,) * 60 + (60,) * 20 + (1000,) * 2), seed=0)
    assert 0.90 <= cells["held"].mean() <= 0.97
    assert cells.query("size == 1000").eval("abs(share - truth)").max() < 0.04
