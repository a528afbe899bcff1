import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
# What each script must print, and the files that it must leave.
EXPECTED = {
    "after_gensim": (r"\d+ topics; up to(?s:.*)\n1 0\.\d+\*", []),
    "block_model": (r"(?i)topics", []),
    "consensus": (r"\d+ topics; up to(?s:.*)gensim .*\ntomotopy .*\nplsa (?s:.*)entropy minimum is at", []),
    "dask_cluster": (r"\d+ topics; up to(?s:.*)Curve\(successive, 20 to 2", []),
    "export_and_report": (r"% topic \d", ["evidence.png", "tree.png", "topics.html", "run.npz"]),
    "plain_arrays": (r"Curve\(kl, 100 to 2(?s:.*)Use 25 topics", []),
    "sweep": (r"Curve\(successive, 40 to 2 topics", ["sweep.png", "sweep-cache"]),
}


@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.glob("*.py")))
def test_runs_as_written(name, tmp_path):
    pattern, files = EXPECTED[name]
    printed = subprocess.check_output(
        [sys.executable, EXAMPLES / f"{name}.py"],
        cwd=tmp_path,
        text=True,
        env=os.environ | {"MPLBACKEND": "agg"},
    )
    assert re.search(pattern, printed)
    assert set(files) <= {path.name for path in tmp_path.iterdir()}
