import io
import json
import sys
from pathlib import Path

import pandas as pd
import pytest
from gensim.models import LdaModel

import gensim_rg as rg
from gensim_rg.cli.main import main

from ..inputs.prose import prose

SMALL = ("--start-topics", 10)


@pytest.fixture(scope="module")
def reviews(tmp_path_factory):
    table = pd.DataFrame({"id": [f"{row:03}" for row in range(91)], "review": [*prose(), ""]})
    table["stars"], table["date"] = table.index % 3 + 1, [f"0{row % 2 + 1}/05/2024" for row in range(91)]
    table.to_csv(path := tmp_path_factory.mktemp("reviews") / "reviews.csv", index=False)
    return path


@pytest.fixture(scope="module")
def saved(reviews, tmp_path_factory):
    rg.suggest(corpus=reviews, start_topics=10).save(path := tmp_path_factory.mktemp("saved") / "run.npz")
    return path


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr(rg, "suggest", lambda *_, **__: pytest.fail("the work began"))


def table_in(source):
    return pd.read_csv(source, dtype=str, keep_default_na=False)


def test_the_size_and_names_hold_in_every_output_and_later(run, reviews, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outputs = "--json --labels out.csv --save run.npz --save-model m --report r.html"
    printed = run("suggest", reviews, *SMALL, "--num-topics", 2, "--name", "1=A=b, c", *outputs.split())
    answer, labelled = json.loads(printed.out), table_in("out.csv")
    assert (answer["num_topics"], len(answer["topics"]), answer["topics"][1]["name"]) == (3, 2, "A=b, c")
    assert answer["finest"] >= 3 and answer["topics"][0]["words"] and "examples" not in answer["topics"][0]
    assert labelled.iloc[:, :4].equals(table_in(reviews)) and set(labelled.topic) == {"-1", "0", "1"}
    assert set(labelled.name[labelled.topic == "1"]) == {"A=b, c"}
    assert "Labelled 90 of 91 rows" in printed.err and LdaModel.load("m").num_topics == 2
    assert "A=b, c" in Path("r.html").read_text(encoding="utf-8")
    run("label", "run.npz", reviews, "--labels", "again.csv")
    assert Path("again.csv").read_bytes() == Path("out.csv").read_bytes()


def test_examples_are_printed_when_asked_for(run, reviews):
    for topic in json.loads(run("suggest", reviews, *SMALL, "--examples", "--json").out)["topics"]:
        assert [each["text"] for each in topic["examples"]] == [
            prose()[each["row"]] for each in topic["examples"]
        ]
    assert run("suggest", reviews, *SMALL, "--examples").out.count("\n     example  ") == 9


def test_label_works_in_a_pipe(run, saved, monkeypatch):
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO("id,review\n007,Yeast é\n8,hello\n".encode()))
    )
    printed = run("label", saved, "-")
    found, topic = table_in(io.StringIO(printed.out)), rg.load(saved).transform(["yeast"]).argmax()
    assert found.iloc[:, :3].to_numpy().tolist() == [["007", "Yeast é", str(topic)], ["8", "hello", "-1"]]
    assert "Labelled 1 of 2 rows" in printed.err


def test_show_renames_and_recuts_without_the_documents(run, saved, tmp_path):
    printed = run("show", saved, "--num-topics", 4, "--name", "3=Boats", "--save", tmp_path / "named.npz")
    assert "As you chose, 4 topics:" in printed.out and "\n  3  Boats  (" in printed.out
    assert rg.load(tmp_path / "named.npz").names()[3] == "Boats"


def test_version_1_says_what_it_lacks(run, reviews):
    old = Path(__file__).parents[1] / "results" / "version1.npz"
    assert "which lacks" in run("show", old).out and "which lacks" in run("label", old, reviews).err


def test_bad_requests_are_refused_before_the_work(refusal, reviews, tmp_path, no_work):
    assert "already uses" in refusal(reviews, "--labels", reviews)
    assert ".xlsx or .parquet" in refusal(reviews, "--labels", tmp_path / "out.json")
    assert "0=Late delivery" in refusal(reviews, "--name", "Delivery")
    assert "need the documents" in refusal("--model", reviews, "--labels", tmp_path / "out.csv")


def test_label_never_writes_over_its_inputs(saved, reviews, capsys):
    for taken in (saved, reviews):
        assert main(list(map(str, ["label", saved, reviews, "--labels", taken]))) == 2
        assert "already uses" in capsys.readouterr().err


def test_a_column_that_cannot_be_grouped_is_refused_before_the_work(refusal, reviews, no_work):
    assert "Its columns are 'id', 'review'" in refusal(reviews, "--by", "stars", "--by", "rating")
    assert "Give --date-format, %d/%m/%Y" in refusal(reviews, "--by", "date")
    assert "column of dates" in refusal(reviews, "--by", "stars", "--period", "month")


def test_shares_by_rating_and_date_are_the_librarys(run, reviews, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(reviews.read_bytes())))
    options = "--by stars --by date --date-format %m/%d/%Y --period month --num-topics 2"
    found = json.loads(run("suggest", "-", *SMALL, "--json", *options.split()).out)["prevalence"]
    expected = rg.suggest(corpus=reviews, start_topics=10).prevalence("stars", 2)
    pd.testing.assert_frame_equal(pd.DataFrame(found["stars"]), expected, check_dtype=False)
    assert [each["group"] for each in found["date"]] == ["2024-01", "2024-01", "2024-02", "2024-02"]
    lines = run("suggest", reviews, *SMALL, *options.split()).out.partition("Shares by stars")[2].splitlines()
    assert lines[2].split()[-3:] == [f"{share:.0%}" for share in expected.share[::2]]
    assert lines[4].split() == ["documents", "30", "30", "30"]


def test_rows_reach_a_report_only_when_asked_for_and_a_saved_result_never(run, reviews, tmp_path):
    source, page, result = tmp_path / "in.csv", tmp_path / "r.html", tmp_path / "run.npz"
    table = table_in(reviews).assign(shop=["Northgate", "Southgate"] * 45 + [""])
    table.assign(review=table.review + " It is what it is.").to_csv(source, index=False)
    for asked in ([], ["--by", "shop", "--by", "id", "--examples"]):
        printed = run("suggest", source, *SMALL, "--report", page, "--save", result, *asked)
        for private in (b"Northgate", b"It is what it is"):
            assert (private in page.read_bytes()) == bool(asked) and private not in result.read_bytes()
    assert "id has 91 groups, too many to print" in printed.out


def test_a_size_beyond_the_default_start_is_reached(run, text_file):
    assert len(json.loads(run("suggest", text_file, "--num-topics", 101, "--json").out)["topics"]) == 101


def test_label_gives_the_shares_in_new_documents(run, saved, reviews):
    lines = run("label", saved, reviews, "--by", "stars").out.splitlines()
    shares = rg.load(saved).applied_to(reviews).prevalence("stars").share
    assert lines[1] == "Shares by stars:" and lines[3].split()[-3:] == [f"{each:.0%}" for each in shares[::3]]


def test_label_reads_tokens_as_the_result_did_unless_told_otherwise(run, text_file, tmp_path):
    run("suggest", text_file, *SMALL, "--tokenized", "--save", saved := tmp_path / "run.npz")
    (new := tmp_path / "new.txt").write_text(f"{rg.load(saved).topics().words[0][0].upper()}?!")
    assert "(unassigned)" in run("label", saved, new).out
    assert "(unassigned)" not in run("label", saved, new, "--raw-text").out
