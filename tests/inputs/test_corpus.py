import numpy as np
import pandas as pd
import pytest
from gensim.corpora import Dictionary, MmCorpus
from scipy import sparse

from gensim_rg.inputs import chunks
from gensim_rg.inputs.corpus import as_corpus

TEXTS = [["b", "a", "b"], [], ["c", "a"]]
BAGS = [[(0, 2), (1, 1)], [], [(2, 1.0), (1, 1)]]
COUNTS = [[2, 1, 0], [0, 0, 0], [0, 1, 1]]


@pytest.fixture(params=[(1, 4000), (500_000, 1), (500_000, 4000)], autouse=True)
def chunk_size(request, monkeypatch):
    monkeypatch.setattr(chunks, "_ENTRIES_PER_CHUNK", request.param[0])
    monkeypatch.setattr(chunks, "_ENTRIES_IN_CACHE", request.param[1])


def test_every_form_gives_the_same_counts(tmp_path):
    MmCorpus.serialize(str(tmp_path / "corpus.mm"), BAGS)
    matrix = np.array(COUNTS)
    for form in (
        TEXTS,
        map(iter, TEXTS),
        pd.Series(TEXTS),
        BAGS,
        iter(BAGS),
        MmCorpus(str(tmp_path / "corpus.mm")),
        matrix,
        pd.DataFrame(matrix),
        sparse.csc_matrix(matrix),
        sparse.coo_array(matrix),
    ):
        assert as_corpus(form).counts.toarray().tolist() == COUNTS
    assert as_corpus(TEXTS).vocabulary == ("b", "a", "c")


def test_tokens_take_the_dictionarys_ids_and_leave_it_alone():
    dictionary = Dictionary([["a", "b", "z"]])
    assert as_corpus(TEXTS, dictionary).counts.toarray().tolist() == [[1, 2, 0], [0, 0, 0], [1, 0, 0]]
    assert dictionary.id2token == {}


def test_a_matrix_is_not_tidied_in_place():
    matrix = sparse.csr_array((np.array([1, 0, 2], np.float32), [2, 0, 2], [0, 3]))
    assert as_corpus(matrix).counts.toarray().tolist() == [[0, 0, 3]]
    assert (matrix.indices.tolist(), matrix.data.tolist()) == ([2, 0, 2], [1, 0, 2])


@pytest.mark.parametrize(
    ("documents", "id2word", "message"),
    [
        ([], None, "empty"),
        ([[], []], None, "empty"),
        (TEXTS, ["x"], "none of its words"),
        (["raw text"], None, "in the same form"),
        ("file.txt", None, "not str"),
        ([[1, 2, 3]], None, "entries such as 1"),
        ([["a", 3]], None, "not strings"),
        ([[(0, -1)]], None, "negative"),
        ([[(0, float("nan"))]], None, "NaN"),
        ([[(-1, 1)]], None, "whole numbers"),
        ([[(2 * 10**9, 1)]], None, "GB of memory"),
        (BAGS, ["a", "b"], "only 2 words"),
        (BAGS, {"a": 0}, "invert"),
    ],
)
def test_bad_input_names_its_cause(documents, id2word, message):
    with pytest.raises((ValueError, TypeError), match=message):
        as_corpus(documents, id2word)
