import os
from pathlib import Path

import pytest
from hypothesis import settings

from gensim_rg.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Third-party corpora and reference values, which live beside the checkout and may be absent."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the reference data is not beside this checkout")
    return folder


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


def pytest_sessionfinish(session):
    """CI has everything that tests need, so a skip there is a failure."""
    if os.environ.get("CI") and session.config.pluginmanager.get_plugin("terminalreporter").stats.get(
        "skipped"
    ):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
