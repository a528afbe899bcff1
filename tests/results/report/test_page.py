"""What the page says and does, in a real browser."""

import dataclasses
import json

import numpy as np
import pytest

import gensim_rg as rg
from gensim_rg.results.report import methods

from ..builders import MARKUP, made_up
from .conftest import DESKTOP, PHONE


def read(page, selector, expression):
    """Through JSON, which carries half a surrogate pair."""
    return json.loads(
        page.eval_on_selector_all(selector, f"all => JSON.stringify(all.map(e => {expression}))")
    )


def texts(page, selector):
    return read(page, selector, "e.textContent")


def as_written(text):
    """HTML can hold neither NUL nor half a surrogate pair."""
    return text.replace("\0", "").encode(errors="backslashreplace").decode()


def assert_tree_shows(page, suggestion, size, shown):
    rows = read(page, "#tree li", "[...e.querySelectorAll(':scope > span')].map(s => s.textContent)")
    numbers, labels, shares = zip(*sorted(rows, key=lambda row: int(row[0])), strict=True)
    table = suggestion.topics(size, 6)
    assert list(map(int, numbers)) == list(range(size))
    assert [float(share[:-1]) for share in shares] == pytest.approx(list(100 * table.share), abs=0.051)
    others = [suggestion.given_names.get(row.node, ", ".join(row.words)) for row in table.itertuples()]
    assert list(labels) == (list(table.name) if size == shown else others)


def test_the_table_and_the_tree_hold_the_same_topics(kind, open_report):
    page, table = open_report(kind), kind.topics()
    assert page.locator("img, iframe, link").count() == 0
    assert all(text in page.inner_text("#methods") for text in methods.paragraphs(kind, kind.num_topics))
    if kind.num_topics == 1:
        assert page.inner_text("h1") == "No topics were found"
        assert (
            texts(page, "#topics bdi") == table.words[0] and page.locator("#tree, header figure").count() == 0
        )
        return
    assert f" {kind.num_topics} topics" in page.inner_text("h1")
    assert texts(page, "#table h3") == list(map(as_written, table.name))
    assert texts(page, "#table .words") == [as_written(", ".join(words)) for words in table.words]
    assert texts(page, "#table .share") == [f"{share:.1%}" for share in table.share]
    stability = [f"{x:.2f} {'stable' if x > 0.5 else 'unstable'}" for x in table.stability.dropna()]
    assert texts(page, "#table .stability") == stability
    assert "parents" not in page.inner_text("body").lower()
    assert_tree_shows(page, kind, kind.num_topics, kind.num_topics)


@pytest.mark.parametrize("name", ["version_2", "full", "bare"])
def test_the_slider_shows_every_cut(name, request, open_report):
    page = open_report(suggestion := request.getfixturevalue(name))
    page.press("#slider", "Home")
    for size in range(1, suggestion.tree.size + 1):
        assert_tree_shows(page, suggestion, size, suggestion.num_topics)
        page.keyboard.press("ArrowRight")


def test_the_lines_of_the_tree_follow_the_merges(full, open_report):
    """Rows whose lines have joined by a size are the topics that one topic of that size holds."""
    page = open_report(full, 9)
    rows = read(
        page,
        "#tree li",
        "[+e.children[1].textContent, +e.querySelector('path').getAttribute('d').match(/H([\\d.]+)/)[1]]",
    )
    parents = full.topics(9).parents
    for size in range(1, 10):
        least = sorted(x for _, x in rows)[size - 1]
        groups = []
        for number, x in rows:
            groups += [set()] * (x <= least)
            groups[-1] |= set(parents[number])
        assert sorted(map(sorted, groups)) == sorted(full.topics(size).parents)


@pytest.mark.parametrize("name", ["fitted", "unclear", "many"])
def test_the_first_screen_has_a_plain_reason_and_a_picture_that_peaks_at_the_answer(
    name, request, open_report
):
    page = open_report(suggestion := request.getfixturevalue(name))
    text, size = page.inner_text("header"), suggestion.num_topics
    assert "How sure?" in text and "Why?" in text and f"all {size} topics came back" in text
    assert not any(term in text.lower() for term in ("%", "support", "entropy", "plsa", "live", "modularity"))
    assert ("No clear number" in text) == ("Not sure: any number from 2 to 30" in text) != suggestion.is_clear
    curve, mark = (page.get_attribute(f"header .{part}", "d") for part in ("line", "mark"))
    points = np.array([step.split() for step in curve[1:].replace("h0", "").split("L")], float)
    assert points[:, 1].argmin() + 2 == size and mark.startswith(f"M{points[size - 2, 0]} ")
    np.testing.assert_allclose(
        1 - points[:, 1] / 100, suggestion.support[1:] / suggestion.support.max(), atol=1e-3
    )
    for screen, last in ((DESKTOP, ".answer"), (PHONE, "dd:last-child")):
        page.set_viewport_size(screen)
        assert read(page, last, "e.getBoundingClientRect().bottom")[0] < screen["height"]


def test_an_earlier_answer_is_not_drawn_beside_a_taller_peak(full, open_report):
    page = open_report(dataclasses.replace(full, support=np.eye(12)[4]))
    assert page.inner_text("header .plot b") == "2" and page.locator("header .line").count() == 0
    assert "saved by an earlier version" in page.inner_text("header")
    assert full.warnings[0] in page.inner_text("header")


def test_the_corpus_is_named_with_what_was_left_out(reviews, open_report):
    page = open_report(reviews)
    assert page.title() == "Topics in reviews.csv"
    assert page.inner_text("#overview") == (
        "150 rows of “review”. Left out in choosing topics: 2 without usable words and 1 exact or near copy."
    )


def test_many_topics_are_all_shown_and_growth_is_explained(many, fitted, open_report):
    page = open_report(many)
    assert many.num_topics == page.locator("#tree li").count() == page.locator("#table h3").count() == 70
    assert f"reaches {many.tree.size} topics, more than the 20 it started from" in page.inner_text("#explore")
    assert "started from" not in open_report(fitted).inner_text("#explore")


@pytest.mark.parametrize("screen", [DESKTOP, PHONE])
def test_the_tree_stays_in_view_as_the_slider_is_dragged_down(many, open_report, screen):
    page = open_report(many)
    page.set_viewport_size(screen)
    page.eval_on_selector("#tree li >> nth=33", "row => row.scrollIntoView()")
    box = page.locator("#slider").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    for part in (0.3, 0.2, 0.1, 0.05, 0):
        page.mouse.move(box["x"] + part * box["width"], box["y"] + box["height"] / 2)
        assert page.locator("#slider").bounding_box()["y"] == pytest.approx(box["y"], abs=1)
        tops = read(page, "#tree li", "e.getBoundingClientRect().top")
        assert sum(box["y"] < top < screen["height"] for top in tops) >= min(len(tops), 5)
    assert page.input_value("#number") == "1"


@pytest.mark.parametrize(("typed", "size"), [("7", 7), ("7.5", 8), ("150", 12), ("0", 1), ("-3", 1), ("", 2)])
def test_typing_is_left_alone_and_then_limited(full, open_report, typed, size):
    page = open_report(full)
    page.fill("#number", "")
    page.keyboard.type(typed)
    assert page.input_value("#number") == typed
    page.keyboard.press("Tab")
    assert page.input_value("#number") == page.input_value("#slider") == str(size)
    assert_tree_shows(page, full, size, 2)


def test_another_size_can_be_reported(full, shuffled, open_report):
    page = open_report(full, np.int64(7))
    assert "2 topics" in page.inner_text("h1") and "the suggested number is 2" in page.inner_text("#topics")
    assert texts(page, "#table h3") == list(map(as_written, full.names(7)))
    assert_tree_shows(page, full, 7, 7)
    page.click("text=Also: 5")
    assert_tree_shows(page, full, 5, 7)
    assert "the analysis found none" in open_report(shuffled, 3).inner_text("#topics")
    assert open_report(full, 1).locator("#table h3").count() == 1


def test_a_search_finds_words_whatever_their_case_and_accents(reviews, open_report):
    page = open_report(reviews)
    for typed, word in (("CAFE", "café"), ("ДРОЖ", "дрожжи"), ("彗星", "彗星")):
        page.fill("#search", typed)
        (topic,) = (t for t, words in enumerate(reviews.topics().words) if word in words)
        assert read(page, "#table tbody tr:visible", "e.id") == [f"topic-{topic}"]
        assert texts(page, "mark") == [f"{word} 100%"]
    page.fill("#search", MARKUP)
    assert (
        page.inner_text("#found").startswith("Not among") and page.locator("#table h3:visible").count() == 0
    )
    page.emulate_media(media="print")
    assert page.locator("#table h3:visible").count() == 3


def test_a_search_reaches_past_the_words_that_are_shown(fitted, open_report):
    page = open_report(fitted)
    shown = texts(page, "#table bdi")
    word = next(word for word in fitted.topics(num_words=30).words[1] if word not in shown)
    page.fill("#search", word)
    assert page.inner_text("#topic-1 mark").startswith(f"{word} ")


def test_documents_and_other_columns_stay_out_unless_asked(reviews, open_report, tmp_path):
    open_report(reviews)
    written = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not any(secret in written for secret in ("mail.test", "kitchen", "stars", "2024-", "private"))
    page = open_report(reviews, examples=True)
    assert texts(page, "blockquote") == list(reviews.examples().text)
    assert "<b>bold</b> &amp;" in page.inner_text("blockquote")


def test_the_answer_and_topics_need_no_script(fitted, open_report):
    page = open_report(fitted, script=False)
    assert page.locator("#table h3:visible").count() == 4 and page.is_visible("header .plot")
    assert page.locator("input:visible").count() == 0


def test_a_thousand_leaves_make_a_small_page(open_report, tmp_path):
    large = made_up(1000, [f"слово{i}" for i in range(1500)], stage_ratio=0.8)
    page = open_report(large)
    page.press("#slider", "End")
    assert_tree_shows(page, large, 1000, 2)
    assert (tmp_path / "report.html").stat().st_size < 500_000


@pytest.mark.parametrize(
    ("options", "message"),
    [({"num_topics": 99}, "at most"), ({"examples": True}, "no documents"), ({"by": "stars"}, "documents")],
)
def test_a_refusal_leaves_the_old_file(version_2, tmp_path, options, message):
    (path := tmp_path / "report.html").write_text("old")
    with pytest.raises(ValueError, match=message):
        version_2.save_report(path, **options)
    assert path.read_text() == "old"


def test_a_chosen_size_is_the_default(full, open_report):
    page = open_report(full.cut_at(5))
    assert page.locator("#table h3").count() == 5 and "2 topics" in page.inner_text("h1")
    assert "We chose to report 5 topics" in page.inner_text("#methods")


def test_other_documents_are_not_taken_for_those_that_gave_the_topics(reviews, open_report, tmp_path):
    (path := tmp_path / "march.txt").write_text("мука печь тесто\nхлеб масло сахар\n" * 75, encoding="utf-8")
    page = open_report(reviews.applied_to(path), examples=True)  # of as many rows as the first
    assert page.title() == "Topics in reviews.csv"
    assert "come from 150 rows of march.txt" in page.inner_text("header")


def test_a_saved_result_names_its_corpus_and_no_folder(reviews, open_report, tmp_path):
    reviews.save(tmp_path / "run.npz")
    assert b"private" not in (tmp_path / "run.npz").read_bytes()
    loaded = rg.load(tmp_path / "run.npz")
    loaded.record["embeddings"] = {"encoder": str(tmp_path / "private" / "encoder"), "dimensions": 8}
    page = open_report(loaded)
    assert page.title() == "Topics in reviews.csv" and "private" not in page.content()


def test_the_diagnostics_that_were_measured_are_drawn(fitted, renyi, open_report):
    page, table = open_report(fitted), fitted.diagnostics()
    assert texts(page, "#measures h4") == ["Held-out likelihood", "Coherence", "Exclusivity", "Stable topics"]
    chart = page.locator("#measures .chart").last
    low, *_, high = map(float, chart.locator(".y").all_inner_texts())
    steps = chart.locator(".line").get_attribute("d")[1:].replace("h0", "").split("L")
    drawn = [high - (high - low) * float(step.split()[1]) / 100 for step in steps]
    assert drawn == pytest.approx(list(table.replicating), abs=1e-3)
    assert texts(open_report(renyi), "#measures h4")[-1] == "Exclusivity"
