"""The files in mallet/ were written by MALLET 2.0.8, from six short notes with spaces in their names."""

import gzip
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gensim_rg as rg

FOLDER = Path(__file__).with_name("mallet")
STATE = FOLDER / "words-state.gz"


def lines_of(name):
    return (FOLDER / name).read_text(encoding="utf-8").splitlines()


def test_counters_equal_mallets_own():
    rows = [line.split() for line in lines_of("words-counts.txt")]
    expected = np.zeros((16, len(rows)))
    for word_id, _, *pairs in rows:
        for topic, count in (pair.split(":") for pair in pairs):
            expected[int(topic), int(word_id)] = int(count)
    solution = rg.adapt(STATE)
    assert_array_equal(solution.counts, expected)
    assert solution.vocabulary == tuple(row[1] for row in rows)
    assert_array_equal(solution.live, np.flatnonzero(expected.any(axis=1)))
    assert len(solution.live) < 16
    assert (solution.merge, solution.eta) == ("gibbs", 0.01)
    assert_allclose(solution.alpha, 0.4 / 16)


def test_documents_are_recovered():
    corpus = rg.adapt(str(STATE)).corpus
    bags = [{corpus.vocabulary[word]: count for word, count in bag} for bag in corpus.bags()]
    assert len(bags) == 5
    assert {"anchor": 1} in bags
    assert (
        dict.fromkeys(["sailor", "raises", "wind", "fills", "boat", "leaves", "harbour"], 1) | {"sail": 2}
        in bags
    )


def test_words_with_spaces():
    solution = rg.adapt(FOLDER / "phrases-state.gz")
    weights = [line.split("\t") for line in lines_of("phrases-weights.tsv")]
    assert "bread needs flour" in solution.vocabulary
    assert len(weights) == solution.counts.size
    for topic, word, weight in weights:
        count = solution.counts[int(topic), solution.vocabulary.index(word)]
        assert count + solution.eta == pytest.approx(float(weight))


def test_unpacked_state_with_windows_line_ends(tmp_path):
    (tmp_path / "state").write_bytes(gzip.decompress(STATE.read_bytes()).replace(b"\n", b"\r\n"))
    assert_array_equal(rg.adapt(tmp_path / "state").counts, rg.adapt(STATE).counts)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: gzip.compress(text)[:-30], "cut short"),
        (lambda text: text[:-4], "damaged"),
        (lambda text: text + b"9 NA 0 0 sailor 16\n", "damaged"),
        (lambda text: text + b"9 NA 0 0 other 1\n", "damaged"),
        (lambda text: text + b"9 NA 0 99999999999 far 1\n", "limits"),
        (lambda text: text.replace(b"#beta", b"#"), "#beta line"),
        (lambda text: b"".join(text.splitlines(keepends=True)[:3]), "empty"),
        (lambda text: text.replace("é".encode(), b"\xe9"), "UTF-8"),
    ],
)
def test_damaged_states_are_refused(tmp_path, damage, message):
    (tmp_path / "state").write_bytes(damage(gzip.decompress(STATE.read_bytes())))
    with pytest.raises(ValueError, match=message):
        rg.adapt(tmp_path / "state")


def test_a_path_is_never_unpickled(tmp_path):
    (tmp_path / "model").write_bytes(pickle.dumps(np.eye(3)))
    with pytest.raises(ValueError, match="not a MALLET state file"):
        rg.adapt(tmp_path / "model")
    with pytest.raises(ValueError, match="no file"):
        rg.adapt(tmp_path / "absent")


@pytest.mark.filterwarnings("ignore:The entropy")
def test_topics_whose_optimised_alpha_reached_zero_are_dead(tmp_path):
    header = "#doc source pos typeindex type topic\n#alpha : 0.3 0.0 0.2 \n#beta : 0.01\n"
    (tmp_path / "state").write_text(
        header + "0 NA 0 0 oven 0\n0 NA 1 0 oven 0\n1 NA 0 1 mast 2\n1 NA 1 1 mast 2\n"
    )
    assert rg.adapt(tmp_path / "state").live.tolist() == [0, 2]
    assert rg.suggest(tmp_path / "state", criterion="renyi").to_gensim().alpha.all()
