import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest

import gensim_rg as rg

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("benchmarks/**/*.md")]
WITH_EXAMPLES = [path for path in ROOT.glob("gensim_rg/**/*.py") if b">>> " in path.read_bytes()]


def names(paths):
    return sorted(path.relative_to(ROOT).as_posix() for path in paths)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", names(WITH_EXAMPLES))
def test_docstring_examples_print_what_they_show(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = import_module(name.removesuffix(".py").replace("/", "."))
    results = doctest.testmod(module, globs={"rg": rg}, verbose=False)
    assert results.attempted and not results.failed


@pytest.mark.parametrize("name", names(PAGES))
def test_links_lead_to_files_and_headings(name):
    page = ROOT / name
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
