import numpy as np
import pandas as pd
import pytest

import gensim_rg as rg


def test_the_shares_are_those_of_prevalence(reviews, open_report):
    page = open_report(reviews, by=("desk", "stars", "date"))
    assert page.locator(".prevalence h2").all_inner_texts() == [
        "Topics by desk",
        "Topics by stars",
        "Topics by date, per month",
    ]
    for section, by in (("#by-1", "desk"), ("#by-2", "stars")):
        table = reviews.prevalence(by).sort_values("topic", kind="stable")
        rows = page.eval_on_selector_all(
            f"{section} .listing p", "all => all.map(e => [e.textContent, e.title])"
        )
        assert rows == [
            [f"{r.group}{r.share:.1%}", f"{r.low:.1%} to {r.high:.1%}"] for r in table.itertuples()
        ]

    months = reviews.prevalence("date").query("topic == 0")
    chart = page.locator("#by-3 .chart").first
    assert chart.locator(".x").all_inner_texts() == ["2024-01", "2024-10"]
    top = float(chart.locator(".y").last.inner_text()[:-1]) / 100
    steps = chart.locator(".line").get_attribute("d")[1:].replace("h0", "").split("L")
    drawn = [top * (1 - float(step.split()[1]) / 100) for step in steps]
    assert drawn == pytest.approx(list(months.share), abs=1e-3)


def test_only_real_differences_are_pointed_out(reviews, open_report):
    page = open_report(reviews, by=["desk", "stars"])
    findings = page.locator("#by-1 li").all_inner_texts()
    table = reviews.prevalence("desk")
    assert len(findings) == 3
    for _, own in table.groupby("topic"):
        top, overall = own.loc[own.share.idxmax()], np.average(own.share, weights=own.documents)
        finding = f"“{top['name']}” takes {top.share:.0%} where desk is {top.group}"
        assert f"{finding}, against {overall:.0%} overall." in findings
    assert page.locator("#by-2 li").count() == 0 and "No group stands out" in page.inner_text("#by-2")


HALVES = ["early"] * 75 + ["late"] * 75


@pytest.mark.parametrize(
    ("by", "titles"),
    [
        (None, []),
        ("stars", ["stars"]),
        (HALVES, ["group"]),
        (np.array(HALVES), ["group"]),
        (["stars", pd.Series(HALVES, name="half")], ["stars", "half"]),
        (pd.DataFrame({"one": HALVES, "two": range(150)}), ["one", "two"]),
    ],
)
def test_by_is_one_or_several_names_or_arrays(reviews, open_report, by, titles):
    headings = open_report(reviews, by=by).locator(".prevalence h2").all_inner_texts()
    assert headings == [f"Topics by {title}" for title in titles]


def test_a_finished_table_sets_the_bins(reviews, open_report, tmp_path):
    table = reviews.prevalence("date", bins="quarter")
    assert open_report(reviews, by=table).inner_text("#by-1 h2") == "Topics by date, per quarter"
    with pytest.raises(ValueError, match="num_topics=2"):
        reviews.save_report(tmp_path / "other.html", 2, by=table)


def test_what_is_not_drawn_is_said(reviews, open_report):
    dates = pd.Series(pd.date_range("2024-01-01", periods=150, freq="2D")).mask(np.arange(150) < 4)
    page = open_report(reviews, by=[[f"shop {row % 30}" for row in range(150)], dates])
    assert "the 12 largest of 30 groups" in page.inner_text("#by-1")
    assert "Left out: 2 rows" in page.inner_text("#by-1")
    assert "Not drawn: 4 documents without a value" in page.inner_text("#by-2")


def test_the_page_says_how_shares_were_estimated_and_gives_their_warning(reviews, open_report, tmp_path):
    assert "Wilson" not in open_report(reviews).inner_text("#methods")
    page = open_report(reviews, by="desk")
    assert "Gibbs" in page.inner_text("#methods") and "Wilson" in page.inner_text("#methods")
    assert "every document counts alike" in page.inner_text("#by-1")
    assert page.locator("#by-1 .warning").count() == 0

    reviews.save(tmp_path / "run.npz")
    with pytest.warns(rg.TopicWarning):
        page = open_report(rg.load(tmp_path / "run.npz").applied_to(["мука", "بحر"]), 2, by=[["a", "b"]])
    assert "not recounted" in page.inner_text("#by-1 .warning") and "Gibbs" not in page.inner_text("#methods")
