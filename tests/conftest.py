import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

from gensim_rg.cli.main import main

SHARED = Path(__file__).resolve().parents[2] / "shared"
HAS_ENCODER = bool(find_spec("sentence_transformers") and find_spec("bertopic"))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Third-party corpora and reference values, which live beside the checkout and may be absent."""
    if not SHARED.is_dir():
        pytest.skip("the reference data is not beside this checkout")
    return SHARED


@pytest.fixture(scope="session")
def encoder():
    """The name of a small encoder, which is downloaded."""
    if not HAS_ENCODER:
        pytest.skip("sentence-transformers and BERTopic are not both installed")
    return "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
def run(capsys):
    """Run the command, expect success, and return its stdout and stderr."""

    def run_command(*arguments):
        status = main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return printed

    return run_command


@pytest.fixture
def refusal(capsys):
    """Run `suggest`, expect status 2 with one line on stderr and none on stdout, and return the line."""

    def run_refused(*arguments):
        status = main(["suggest", *map(str, arguments)])
        printed = capsys.readouterr()
        assert (status, printed.out, printed.err.count("\n")) == (2, "", 1), printed.err
        return printed.err

    return run_refused


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for name in {"shared", "encoder"}.intersection(item.fixturenames):
            item.add_marker(name)


def pytest_sessionfinish(session):
    """A skip in CI is a failure, but for the tests that it runs again once what they need is there."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    absent = {"shared": not SHARED.is_dir(), "encoder": not HAS_ENCODER}
    if os.environ.get("CI") and reporter:
        for report in reporter.stats.get("skipped", []):
            if not any(absent.get(keyword) for keyword in getattr(report, "keywords", ())):
                reporter.write_line(
                    f"\n{report.nodeid} may not be skipped in CI: {report.longrepr}", red=True
                )
                session.exitstatus = pytest.ExitCode.TESTS_FAILED
