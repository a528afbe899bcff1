import os
import stat
import sys
from pathlib import Path

import pytest
from gensim.models import LdaModel

from gensim_rg.runtime.atomic import atomic_path
from gensim_rg.runtime.outputs import check_outputs, gensim_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses links and POSIX modes")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("docs/0.txt", "docs/deep/1.txt", "far/2.txt", "lone.txt", "m", "m.state", "m.id2word"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("precious")
    Path("docs/linked").symlink_to("../far")
    Path("docs/3.txt").symlink_to("../lone.txt")
    Path("docs/deep/loop").symlink_to("..")
    os.link("m.state", "twin")


@pytest.mark.parametrize(
    "command",
    [
        "--model m.state --save-model m",
        "lone.txt --dictionary m.id2word --save-model m",
        "m.state --save-model m",
        "--model m --report m.id2word",
        "--model m --save twin",
        "lone.txt --save-model new --save new.state",
        "docs --report docs/0.txt",
        "docs --report docs/deep/new.html",
        "docs --save far/2.txt",
        "docs --save lone.txt",
        "docs --save-model far/../docs/new",
    ],
)
def test_no_output_or_side_file_replaces_an_input(command, refusal):
    assert "Will not write" in refusal(*command.split())


def test_outputs_beside_the_inputs_are_allowed():
    check_outputs([Path("docs.html"), *gensim_files(Path("m")), None], [Path("docs"), Path("-"), None])
    check_outputs([Path("docs/report.html")], [Path("docs/0.txt")])


@pytest.mark.parametrize("name", ["lda", "lda.model", "lda.gz", "lda.bz2"])
def test_every_file_that_gensim_writes_is_known(name):
    Path("out").mkdir()
    LdaModel([[(0, 1), (1, 2)]], 2, alpha="auto", eta="auto").save(f"out/{name}", sep_limit=1)
    assert set(Path("out").iterdir()) <= set(gensim_files(Path("out", name)))


def test_a_replaced_file_keeps_its_mode_and_new_side_files_take_it():
    Path("m").chmod(0o600)
    Path("m.state").chmod(0o640)
    with atomic_path("m") as scratch:
        for name in ("m", "m.state", "m.npy"):
            scratch.with_name(name).write_text("new")
    modes = [stat.S_IMODE(Path(name).stat().st_mode) for name in ("m", "m.state", "m.npy")]
    assert (modes, Path("m").read_text()) == ([0o600, 0o640, 0o600], "new")


@pytest.mark.parametrize(
    ("counts", "words"), [("a.ldac", "vocab.txt"), ("a.ldac.gz", "a.vocab"), ("docword.a.txt", "vocab.a.txt")]
)
def test_the_word_list_beside_counts_is_an_input(tmp_path, counts, words):
    for name in (counts, words):
        (tmp_path / name).touch()
    with pytest.raises(ValueError, match="already uses"):
        check_outputs([tmp_path / words], [tmp_path / counts])
