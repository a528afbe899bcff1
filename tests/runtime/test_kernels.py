import os
import subprocess
import sys

import pytest

KERNEL = "from gensim_rg.runtime.kernels import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"


@pytest.fixture
def call_outer(tmp_path):
    """In a new process, run a kernel that calls another module's, and give its answer and cache hits."""
    source = tmp_path / "source"
    source.mkdir()
    (source / "outer.py").write_text(KERNEL.format("from inner import inner", "outer", "inner()"))
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")

    def call(answer, offset=0):
        (source / "constants.py").write_text(f"OFFSET = {offset}")
        inner = KERNEL.format("from constants import OFFSET", "inner", f"{answer} + OFFSET")
        (source / "inner.py").write_text(inner)
        script = "from outer import outer; print(outer(), len(outer.stats.cache_hits))"
        printed = subprocess.check_output([sys.executable, "-Bc", script], cwd=source, env=environment)
        return tuple(map(int, printed.split()))

    return call


def test_machine_code_is_reused_until_any_of_its_source_changes(call_outer):
    assert [call_outer(answer) for answer in (1, 1, 2)] == [(1, 0), (1, 1), (2, 0)]
    assert call_outer(2, offset=10) == (12, 0)


def test_nothing_is_left_in_the_install_to_outlive_it(call_outer, tmp_path):
    call_outer(1)
    assert {path.name for path in (tmp_path / "source").iterdir()} == {"constants.py", "inner.py", "outer.py"}
