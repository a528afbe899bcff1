import dataclasses
import shutil
import warnings
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import gensim_rg as rg

from ..builders import MARKUP

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
QUIET += ["--disable-background-networking", "--disable-component-update"]
DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}
SUBJECTS = {
    "kitchen": ["мука", "печь", "тесто", "дрожжи", "корка", "масло", "сахар", "хлеб", "café"],
    "harbour": ["سفينة", "ميناء", "شراع", "مرساة", "بحر", "قارب", "موجة", "ساحل"],
    MARKUP: ["彗星", "轨道", "银河", "星云", "行星", "日食", "流星", "宇宙"],
}
KINDS = [
    "fitted",
    "unclear",
    "shuffled",
    "renyi",
    "version_1",
    "version_2",
    "many",
    "full",
    "bare",
    "reviews",
]


def quietly(**options):
    with warnings.catch_warnings(action="ignore", category=rg.TopicWarning):
        return rg.suggest(**options)


@pytest.fixture(scope="package")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a suggestion's report, and fails if it has an error or asks for anything but itself."""
    path, pages, trouble = tmp_path / "report.html", [], []

    def open_report(suggestion, *arguments, script=True, **options):
        suggestion.save_report(path, *arguments, **options)
        pages.append(page := browser.new_page(offline=True, viewport=DESKTOP, java_script_enabled=script))
        page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda what: trouble.append(what))
        page.goto(path.as_uri())
        return page

    yield open_report
    for page in pages:
        page.close()
    assert not trouble


@pytest.fixture(params=KINDS)
def kind(request):
    """Every kind of result."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="package")
def unclear(fitted):
    warning = "There is no clear number: any number from 2 to 30 fits about as well."
    return dataclasses.replace(fitted, is_clear=False, interval=(2, 30), warnings=(warning,))


@pytest.fixture(scope="package")
def shuffled():
    words = [f"word{i}" for i in range(60)]
    return quietly(corpus=[Random(row).choices(words, k=20) for row in range(100)], start_topics=8)


@pytest.fixture(scope="package")
def renyi(planted):
    return quietly(corpus=planted[0], criterion="renyi", start_topics=16)


@pytest.fixture(scope="package")
def version_1():
    return rg.load(Path(__file__).parents[1] / "version1.npz")


@pytest.fixture(scope="package")
def version_2(fitted, tmp_path_factory):
    fitted.renamed({0: "Delivery"}).save(path := tmp_path_factory.mktemp("saved") / "run.npz")
    return rg.load(path)


@pytest.fixture(scope="package")
def many():
    """More topics than the models that it starts from."""
    texts = [Random(row).choices([f"topic{row % 70}word{i}" for i in range(8)], k=12) for row in range(700)]
    return quietly(corpus=texts, start_topics=20)


@pytest.fixture(scope="package")
def reviews(tmp_path_factory):
    """A file in three scripts, with 2 empty rows and a copy. Each desk writes on one subject."""
    desks = [list(SUBJECTS)[row % 3] for row in range(150)]
    texts = [
        " ".join(Random(row).choices(SUBJECTS[desk], k=14)) + f" <b>bold</b> &amp; ann{row}@mail.test"
        for row, desk in enumerate(desks)
    ]
    texts[-3:] = "", "!", texts[0]
    columns = {
        "review": texts,
        "desk": desks,
        "stars": [row % 5 + 1 for row in range(150)],
        "date": pd.date_range("2024-01-01", periods=150, freq="2D"),
    }
    pd.DataFrame(columns).to_csv(path := tmp_path_factory.mktemp("private") / "reviews.csv", index=False)
    return quietly(corpus=path, columns=["review"], start_topics=8)
