import re
import runpy
import shlex
from pathlib import Path

import pandas as pd
import pytest

DOCS = Path(__file__).parents[1] / "docs"
SIGNS = {"Rooms": "mattress", "Food": "omelette", "Staff": "porter", "Noise": "drilling"}


def blocks(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / "tutorial.md").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(DOCS / "make_reviews.py"))
    assert Path("reviews.csv").read_text().startswith(blocks("text")[0])
    return pd.read_csv("reviews.csv", dtype=str)


def check_finished(table, reviews):
    assert list(table.booking) == list(reviews.booking)
    assert list(table.name == "(unassigned)") == list(reviews.review.isna())
    for name, word in SIGNS.items():
        assert set(table.name[reviews.review.str.contains(word, na=False)]) == {name}
    page = Path("topics.html").read_text(encoding="utf-8")
    assert "Topics by stars" in page and "Topics by date" in page and "Such a" not in page


def test_the_commands_give_the_finished_table(run, reviews):
    commands = [shlex.split(block.replace("\\\n", "")) for block in blocks("sh")]
    assert {command[0] for command in commands} == {"gensim-rg"}
    assert [run(*command[1:]).out for command in commands][0].startswith("Use 4 topics")
    check_finished(pd.read_excel("labelled.xlsx", dtype=str, engine="openpyxl"), reviews)
    check_finished(pd.read_csv("next-month.csv", dtype=str), reviews)


def test_the_python_gives_the_finished_table(reviews):
    made = {}
    exec("\n".join(blocks("python")), made)
    check_finished(pd.read_parquet("labelled.parquet"), reviews)
    assert list(made["shares"].argmax(axis=1)) == [1, 3] and made["chances"][0] > made["chances"][1]
    noise = made["by_quarter"].query("name == 'Noise'")
    assert noise.low.iloc[2] > noise.high.iloc[[0, 1, 3]].max()
