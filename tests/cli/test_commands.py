import json
import signal
import subprocess
import sys

import pytest
from gensim.models import LdaModel

import gensim_rg as rg

SMALL = ("--start-topics", 16)


def python(script, *arguments):
    return [sys.executable, "-c", f"import sys; from gensim_rg.cli.main import main; {script}", *arguments]


def imported_by(*arguments):
    script = "assert main(sys.argv[1:]) == 0; print(*sys.modules)"
    return set(subprocess.check_output(python(script, *map(str, arguments)), text=True).split())


def test_json_is_the_librarys_answer(run, texts, text_file):
    printed = run("suggest", text_file, "--tokenized", "--json", "--seed", 3, *SMALL)
    answer = json.loads(printed.out)
    assert answer["record"].pop("tokenized")
    assert answer == rg.suggest(corpus=texts, start_topics=16, random_state=3).to_dict()
    assert answer["num_topics"] == 4
    assert "Read 300 rows" in printed.err


def test_every_output_file(run, texts, text_file, tmp_path):
    outputs = [
        "--save",
        tmp_path / "run.npz",
        "--report",
        tmp_path / "r.html",
        "--save-model",
        tmp_path / "m",
    ]
    printed = run("suggest", text_file, *SMALL, *outputs)
    saved = rg.load(tmp_path / "run.npz")
    assert printed.out.startswith(f"{saved}\n\n  0  {saved.names()[0]}  (")
    for topic in saved.topics(num_words=8).itertuples():
        assert (
            f"frequent     {' '.join(topic.words)}\n     distinctive  {' '.join(topic.distinctive)}"
            in printed.out
        )
    assert "<html" in (tmp_path / "r.html").read_text(encoding="utf-8")
    model = LdaModel.load(str(tmp_path / "m"))
    assert len(model.get_topics()) == 4
    assert max(share for _, share in model[model.id2word.doc2bow(texts[0])]) > 0.5
    assert not list(tmp_path.glob(".*"))


def test_block_model(run, text_file):
    assert json.loads(run("suggest", text_file, "--block-model", "--json", *SMALL).out)["block_model_levels"]


def test_outputs_are_checked_before_any_work(refusal, text_file, tmp_path):
    assert "already uses" in refusal(text_file, "--report", text_file)
    assert "already uses" in refusal(text_file, "--report", tmp_path / "a", "--save", tmp_path / "a")
    assert "folder does not exist" in refusal(text_file, "--save-model", tmp_path / "absent" / "m")
    assert not list(tmp_path.iterdir())


def test_usage_errors_are_one_line(refusal, text_file, tmp_path):
    assert "Name a file" in refusal()
    assert "does not exist" in refusal(tmp_path / "absent.txt")
    assert "no text files" in refusal(tmp_path)
    assert "--start-topics" in refusal(text_file, "--start-topics", 1)
    assert "limits" in refusal(text_file, "--start-topics", 10**6)
    assert "--max-df" in refusal(text_file, "--max-df", 50)


def test_help_warns_of_pickles_and_imports_nothing_heavy(run):
    assert "pickles" in run("suggest", "--help").out
    assert not imported_by("--help") & {"numpy", "numba", "gensim"}


def test_plain_text_imports_only_what_it_needs(text_file):
    unneeded = {"gensim", "pandas", "matplotlib", "openpyxl", "tomotopy", "sklearn"}
    assert not imported_by("suggest", text_file, *SMALL) & unneeded


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_without_a_traceback():
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    command = python(script + "sys.exit(main(['suggest', '-']))")
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b"some words\n" * 100_000)  # more than a pipe holds, so it is now reading
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert (process.returncode, errors.strip()) == (130, b"Interrupted.")


def test_demo_compares_three_libraries(run):
    pytest.importorskip("tomotopy")
    answer = json.loads(run("demo", "--json").out)
    assert list(answer["estimates"]) == ["gensim", "tomotopy", "plsa"]
    assert 1 < answer["interval"][0] <= answer["num_topics"] <= answer["interval"][1]


def test_demo_says_when_tomotopy_is_left_out(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "tomotopy", None)
    printed = run("demo")
    assert "tomotopy is not installed" in printed.err
    assert "plsa" in printed.out and "tomotopy" not in printed.out
