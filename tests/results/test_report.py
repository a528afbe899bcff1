import json
import shutil

import matplotlib
import pytest
from playwright.sync_api import sync_playwright

from gensim_rg.results import summary
from gensim_rg.results.report import methods

from .builders import MARKUP, made_up

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
QUIET += ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a suggestion's report, and fails if it has an error or asks for anything but itself."""
    page, path, trouble = browser.new_page(offline=True), tmp_path / "report.html", []
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
    for event in ("pageerror", "console", "dialog"):
        page.on(event, lambda what: trouble.append(what))

    def open_report(suggestion):
        suggestion.save_report(path)
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert not trouble


def assert_shows(page, suggestion, size):
    cells = "[cells[1].textContent, cells[2].textContent, cells[3].title]"
    read = f"rows => JSON.stringify(rows.map(({{cells}}) => {cells}))"
    rows, table = json.loads(page.eval_on_selector_all("#topics tbody tr", read)), suggestion.topics(size)
    shares, words, parents = zip(*rows, strict=True)
    assert [float(share[:-1]) for share in shares] == pytest.approx(list(100 * table.share), abs=0.06)
    assert list(words) == list(map(", ".join, table.words))
    assert list(parents) == [", ".join(map(str, ids)) for ids in table.parents]


def test_the_slider_shows_every_cut(any_suggestion, open_report):
    page = open_report(any_suggestion)
    assert page.inner_text("h1") == summary.sentence(any_suggestion)
    assert_shows(page, any_suggestion, any_suggestion.num_topics)
    page.press("#slider", "Home")
    for size in range(1, any_suggestion.tree.size + 1):
        assert_shows(page, any_suggestion, size)
        page.keyboard.press("ArrowRight")


def test_the_number_box_and_buttons_move_the_cut(full, open_report):
    page = open_report(full)
    page.fill("#number", "7")
    for out_of_range in ("0", "99", "2.5", ""):
        page.fill("#number", out_of_range)
    assert_shows(page, full, 7)
    page.click("text=Also: 5 >> nth=-1")
    assert page.input_value("#slider") == page.input_value("#number") == "5"
    first, second = (i for i, node in enumerate(full.topics(5).node) if node not in set(full.topics(4).node))
    assert f"{full.support[4]:.1%}. Topics {first} and {second} (shaded)" in page.inner_text("#status")


def test_all_that_was_recorded_is_shown_as_text(full, open_report):
    page = open_report(full)
    text = page.inner_text("body")
    for expected in (
        *full.warnings,
        *summary.notes(full),
        methods.paragraph(full),
        *methods.references(full),
    ):
        assert expected in text
    assert page.inner_text("#record").splitlines()[1:] == [
        "versions / gensim-rg\t0.1.0",
        "random_state\t7",
        "documents\t5000",
        "documents_used\t50",
        f"models / 1 / name\t{MARKUP}",
        "models / 1 / sizes\t12, 24",
    ]
    assert MARKUP[:20] in page.text_content("svg >> nth=1")
    assert [page.locator(tag).count() for tag in ("img", "script", "svg")] == [0, 2, 2]


def test_a_thousand_leaves_make_a_small_page(open_report, tmp_path):
    large = made_up(1000, [f"слово{i}" for i in range(1500)], stage_ratio=0.8)
    page = open_report(large)
    page.press("#slider", "End")
    assert_shows(page, large, 1000)
    assert (tmp_path / "report.html").stat().st_size < 800_000


def test_the_users_matplotlib_style_neither_changes_the_page_nor_is_changed(full, tmp_path):
    full.save_report(tmp_path / "plain.html")
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "black"}):
        full.save_report(tmp_path / "styled.html")
        assert matplotlib.rcParams["text.usetex"]
    assert (tmp_path / "plain.html").read_bytes() == (tmp_path / "styled.html").read_bytes()


def test_the_methods_say_what_was_done(full, bare, no_topics):
    for fact in (
        "gensim_rg 0.1.0 (seed 7)",
        "2 models",
        "50 of the 5,000",
        "Gerlach",
        "2 topics (range 2 to 4)",
    ):
        assert fact in methods.paragraph(full)
    assert "least local entropy" in methods.paragraph(bare) and len(methods.references(bare)) == 1
    assert methods.paragraph(no_topics).endswith("No topics were found.")
