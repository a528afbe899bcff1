"""Files of counts, as gensim and pandas write them."""

import pickle
from collections import Counter

import pandas as pd
import pytest
from gensim.corpora import BleiCorpus, Dictionary, MmCorpus, UciCorpus
from scipy.io import mmread, mmwrite

from gensim_rg.inputs.files.options import FileOptions
from gensim_rg.inputs.files.reading import open_documents

from .samples import STORIES, read, read_table, write

DOCUMENTS = [[], *map(str.split, STORIES)]
EXPECTED = list(map(Counter, DOCUMENTS))
DICTIONARY = Dictionary(DOCUMENTS)
BAGS = list(map(DICTIONARY.doc2bow, DOCUMENTS))
TABLE = pd.DataFrame(EXPECTED).fillna(0).astype(int)
BANNER = "%%MatrixMarket matrix coordinate real general\n"


def read_counts(path, **options):
    with open_documents(path, FileOptions(**options)) as rows:
        assert sum(map(len, rows.tables())) == rows.corpus.num_documents
        words = rows.corpus.vocabulary or range(rows.corpus.num_words)
        return [{words[word]: count for word, count in bag} for bag in rows.corpus.bags()]


def test_matrix_market_with_each_kind_of_dictionary(tmp_path):
    MmCorpus.serialize(str(matrix := tmp_path / "bags.mm"), BAGS)
    assert read_counts(matrix) == list(map(dict, BAGS))
    DICTIONARY.save(str(tmp_path / "pickled"))
    DICTIONARY.save_as_text(str(tmp_path / "table"))
    write(tmp_path, "list", "\r\n".join(DICTIONARY[i] for i in range(len(DICTIONARY))), "utf-8-sig")
    for name in ("pickled", "table", "list"):
        assert read_counts(matrix, dictionary=tmp_path / name) == EXPECTED
    mmwrite(tmp_path / "turned.mtx", mmread(matrix).T)
    assert read_counts(tmp_path / "turned.mtx", dictionary=tmp_path / "list") == EXPECTED
    with pytest.raises(ValueError, match="only 2 words"):
        read_counts(matrix, dictionary=write(tmp_path, "short", "one\ntwo\n"))


@pytest.mark.parametrize("writer", [BleiCorpus, UciCorpus])
def test_ldac_and_uci_find_their_words(tmp_path, writer):
    writer.serialize(str(tmp_path / "docword.news.txt"), BAGS, DICTIONARY)
    assert read_counts(tmp_path / "docword.news.txt") == EXPECTED
    (tmp_path / "docword.news.txt.vocab").rename(tmp_path / "vocab.news.txt")
    assert read_counts(tmp_path / "docword.news.txt") == EXPECTED


@pytest.mark.parametrize("writer", [BleiCorpus, UciCorpus, MmCorpus])
def test_counts_are_recognised_however_they_are_spaced(tmp_path, writer):
    writer.serialize(str(tmp_path / "a"), BAGS, DICTIONARY)
    loose = "\n" + (tmp_path / "a").read_text().replace("\n", "\r\n\r\n ").replace(" 1", "\t1")
    assert read_counts(write(tmp_path, "b.txt", loose)) == list(map(dict, BAGS))


def test_a_file_that_was_only_found_is_never_unpickled(tmp_path):
    write(tmp_path, "vocab.txt", pickle.dumps(DICTIONARY))
    with pytest.raises(ValueError, match="vocab.txt"):
        read_counts(write(tmp_path, "a.ldac", "1 0:2\n"))


@pytest.mark.parametrize(
    "save",
    [
        lambda path: TABLE.to_csv(path),
        lambda path: TABLE.to_csv(path, index=False, sep=";"),
        lambda path: TABLE.rename(index="text{}".format).to_csv(path, index_label="doc"),
        lambda path: TABLE.T.add_prefix("d").to_csv(path, index_label="Terms"),
        lambda path: pd.DataFrame(EXPECTED).to_csv(path),
        lambda path: TABLE.to_excel(path, engine="openpyxl"),
    ],
)
def test_document_term_tables(tmp_path, save):
    with (tmp_path / "a.csv").open("wb") as stream:
        save(stream)
    assert read_counts(tmp_path / "a.csv", format="dtm") == EXPECTED
    if "erm" not in str((tmp_path / "a.csv").read_bytes()[:5]):  # seven documents are too few to tell
        assert read_counts(tmp_path / "a.csv") == EXPECTED


def test_a_table_of_counts_keeps_its_other_columns(tmp_path):
    TABLE.assign(doc_id=range(100, 107), shelf="a").to_csv(tmp_path / "a.csv", index=False)
    assert read_table(tmp_path / "a.csv").iloc[0].to_dict() == {"doc_id": "100", "shelf": "a"}


def test_a_cell_that_is_no_count_does_not_drop_its_word(tmp_path):
    table = TABLE.astype(object)
    table.loc[2, "bread"] = "n/a"
    table.to_csv(tmp_path / "a.csv")
    with pytest.raises(ValueError, match="table of counts.*n/a"):
        read_counts(tmp_path / "a.csv")


def test_text_beside_many_flags_is_text(tmp_path):
    TABLE[1:].assign(Story=STORIES).to_csv(tmp_path / "a.csv")
    assert read(tmp_path / "a.csv") == STORIES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.mm", BANNER + "2 2 3\n1 1 1\n", "Matrix Market"),
        ("a.mm", BANNER + "2 2 1\n1 1 -1\n", "negative"),
        ("a.mm", BANNER + "2 9000000000 1\n1 1 1\n", "limits"),
        ("a.mm", BANNER + "9000000000 2 1\n1 1 1\n", "limit"),
        ("a.ldac", "1 0:1\n2 0:1\n", "Line 2"),
        ("a.dtm", "1,0\n0,2\n", "header"),
    ],
)
def test_bad_counts(tmp_path, name, content, message):
    with pytest.raises(ValueError, match=message):
        read_counts(write(tmp_path, name, content), format=name[2:])
