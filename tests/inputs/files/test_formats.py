"""One corpus in every format and dress must be read as the same counts."""

import csv
import gzip
import io
import json
import os
import sys
from collections import Counter
from pathlib import Path

import openpyxl
import pytest
from gensim.corpora import Dictionary, MmCorpus
from scipy.io import mmread, mmwrite

from gensim_rg.inputs.files.options import ReadOptions
from gensim_rg.inputs.files.source_corpus import read_corpus

STORIES = [
    "The baker kneads dough, shapes it; then he bakes bread",
    'She said "hoist the sail" and the boat left the harbour',
    "Café crème, bread and butter are served at dawn",
    "Wind fills the sail while gulls follow the boat",
    "Хлеб и соль, as the baker says to every guest",
    "null NA nan are ordinary words in this story",
]
EXPECTED = [Counter(story.split()) for story in STORIES]
HEADER = ["id", "Section", "Story", "score"]
ROWS = [[i, ["town news", "sea"][i % 2], story, f"{i},5"] for i, story in enumerate(STORIES)]


def read(path, notes=None, **options):
    options = ReadOptions(str(path), **{"tokenized": True} | options)
    corpus = read_corpus(options, {}, [] if notes is None else notes)
    return [{corpus.vocabulary[word]: count for word, count in bag} for bag in corpus.bags()]


def as_csv(rows, **dialect):
    csv.writer(stream := io.StringIO(), **{"lineterminator": "\n"} | dialect).writerows(rows)
    return stream.getvalue()


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FILES = {
    "lines.txt": "\n".join(STORIES),
    "blank-lines.txt": "\n\n" + "\n \n".join(STORIES) + "\n\n",
    "commas.csv": as_csv([HEADER, *ROWS]),
    "SEMICOLONS.CSV": as_csv([HEADER, *ROWS], delimiter=";"),
    "sep-line.csv": "sep=;\n" + as_csv([HEADER, *ROWS], delimiter=";"),
    "tabs.csv": as_csv([HEADER, *ROWS], delimiter="\t"),
    "title.csv": "Stories of the week, with their scores\n\n" + as_csv([HEADER, *ROWS]),
    "padded-title.csv": as_csv([["Stories of the week", "", "", ""], HEADER, *ROWS]),
    "blank-rows.csv": as_csv([[], HEADER, *ROWS[:2], [""] * 4, [], *ROWS[2:], [""] * 4]),
    "repeated-header.csv": as_csv([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]),
    "no-header.csv": as_csv(ROWS),
    "index-column.csv": as_csv([["", "Story"], *enumerate(STORIES)]),
    "question.csv": as_csv([["id", "What did you see on your walk today?"], *enumerate(STORIES)]),
    "line-breaks.csv": as_csv([HEADER, *([*row[:2], row[2].replace(" ", "\n", 2), 1] for row in ROWS)]),
    "one-column.csv": as_csv([["Story"], *zip(STORIES)]),
    "one-column-unquoted.csv": "Title of it\ntext\n" + "\n".join(STORIES),
    "labelled.tsv": "".join(f"{row[1]}\t{row[2]}\n" for row in ROWS),
    "quoted.tsv": as_csv([HEADER, *ROWS], delimiter="\t", quoting=csv.QUOTE_ALL),
    "records.jsonl": as_lines(RECORDS),
    "nested.ndjson": as_lines({"id": i, "post": {"body": story}} for i, story in enumerate(STORIES)),
    "strings.jsonl": as_lines(STORIES),
    "tokens.jsonl": as_lines(story.split() for story in STORIES),
    "array.json": json.dumps(RECORDS, indent=1),
    "lines.json": as_lines(RECORDS),
}


@pytest.mark.parametrize("name", FILES)
def test_same_counts_plain_gzipped_and_from_windows(tmp_path, name):
    assert read(write(tmp_path, name, FILES[name])) == EXPECTED
    assert read(write(tmp_path, name, FILES[name].replace("\n", "\r\n"), "utf-8-sig")) == EXPECTED
    assert read(write(tmp_path, name, FILES[name], "utf-16"), encoding="utf-16") == EXPECTED
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(FILES[name].encode()))
    assert read(tmp_path / f"{name}.gz") == EXPECTED


@pytest.mark.parametrize("name", ["title.csv", "records.jsonl"])
def test_columns_are_reported_named_and_joined(tmp_path, name):
    path, notes = write(tmp_path, name, FILES[name]), []
    read(path, notes)
    assert "'story'" in notes[0].lower()
    assert read(path, columns=("section",)) == [Counter(row[1].split()) for row in ROWS]
    assert read(path, columns=("Section", "Story")) == [Counter(f"{row[1]} {row[2]}".split()) for row in ROWS]


@pytest.mark.parametrize("name", ["commas.csv", "no-header.csv"])
def test_column_by_number(tmp_path, name):
    assert read(write(tmp_path, name, FILES[name]), columns=("3",)) == EXPECTED


def test_a_stray_quote_in_a_tsv_does_not_swallow_rows(tmp_path):
    rows = [f"{i}\tplain text of row {i}\n" for i in range(1500)]
    rows[1200] = '1200\t"an opening quote only\n'
    assert len(read(write(tmp_path, "late.tsv", "".join(rows)))) == 1500


def test_prose_with_one_comma_on_each_line_is_one_column(tmp_path):
    lines = [f"the first clause of line {i}, and then the second clause" for i in range(9)]
    assert read(write(tmp_path, "prose.csv", "\n".join(lines))) == [Counter(line.split()) for line in lines]


def test_a_very_long_cell(tmp_path):
    assert read(write(tmp_path, "book.csv", "id,text\n1," + "word " * 50_000)) == [{"word": 50_000}]


def test_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["A cover sheet"])
    sheet = book.create_sheet("Data")
    for row in [["Stories of the week"], [], HEADER, *ROWS[:3], [], *ROWS[3:]]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    assert read(tmp_path / "book.xlsx") == EXPECTED
    assert read(tmp_path / "book.xlsx", sheet="sheet") == [{"A": 1, "cover": 1, "sheet": 1}]
    with pytest.raises(ValueError, match="no sheet 'Nope'.*'Data'"):
        read(tmp_path / "book.xlsx", sheet="Nope")


def test_folder_has_one_document_in_each_text_file(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / ".git").mkdir()
    for name, story in zip(["a.txt", "b/1", "b/2.md", "c.TXT", "d.txt", "e.001"], STORIES, strict=True):
        write(tmp_path, name, story.replace(" ", "\r\n", 1), "utf-8-sig")
    for name in (".DS_Store", ".git/HEAD", "photo.jpg"):
        (tmp_path / name).write_bytes(b"\xff\0")
    assert read(tmp_path, notes := []) == EXPECTED
    assert notes[0].endswith(": 1.")


def test_standard_input(monkeypatch):
    for name, options in [("lines.txt", {}), ("title.csv", {"file_format": "csv"})]:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(FILES[name].encode()))))
        assert read("-", **options) == EXPECTED


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs process substitution")
def test_named_pipe():
    reading, writing = os.pipe()
    os.write(writing, FILES["commas.csv"].encode())
    os.close(writing)
    with os.fdopen(reading):
        assert read(f"/dev/fd/{reading}", columns=("Story",)) == EXPECTED


def test_matrix_market_with_each_kind_of_dictionary(tmp_path):
    dictionary = Dictionary(story.split() for story in STORIES)
    matrix = tmp_path / "bags.mm"
    MmCorpus.serialize(str(matrix), [[], *(dictionary.doc2bow(story.split()) for story in STORIES)])
    dictionary.save(str(tmp_path / "pickled"))
    dictionary.save_as_text(str(tmp_path / "table"))
    write(tmp_path, "list", "\r\n".join(dictionary[i] for i in range(len(dictionary))), "utf-8-sig")
    for name in ("pickled", "table", "list"):
        assert read(matrix, dictionary=tmp_path / name) == EXPECTED
    mmwrite(tmp_path / "turned.mtx", mmread(matrix).T)
    assert read(tmp_path / "turned.mtx", dictionary=tmp_path / "list") == EXPECTED
    with pytest.raises(ValueError, match="only 2 words"):
        read(matrix, dictionary=write(tmp_path, "short", "one\ntwo\n"))


def test_filtering_a_matrix_without_words_keeps_its_ids(tmp_path):
    MmCorpus.serialize(str(tmp_path / "bags.mm"), [[(0, 1), (2, 1)], [(1, 1), (2, 3)]])
    corpus = read_corpus(ReadOptions(str(tmp_path / "bags.mm"), min_df=2), {}, [])
    assert (corpus.vocabulary, list(corpus.bags())) == (None, [[(2, 1)], [(2, 3)]])


BANNER = b"%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("latin.txt", "café au lait".encode("cp1252"), [], "--encoding"),
        ("wide.csv", "text\nsome".encode("utf-16"), [], "--encoding"),
        ("bare.txt", "some text".encode("utf-16-le"), [], "--encoding"),
        ("a.txt", b"text", ["--encoding", "klingon"], "--encoding klingon"),
        ("a.txt", b"text", ["--encoding", "hex"], "--encoding hex"),
        ("empty.txt", b"", [], "no words"),
        ("empty.csv", b"\n\n", [], "no words"),
        ("numbers.txt", b"1 2 3\n4 5", [], "no words"),
        ("one.txt", b"a single document here", [], "one on each line"),
        ("cut.txt.gz", gzip.compress(b"some words\n" * 99, mtime=0)[:-9], [], "cut short"),
        ("numbers.csv", b"1,2\n3,4\n", [], "no column of text"),
        ("labels.csv", b"id,kind,story\n" + b"1,town news,\n2,sea,\n" * 20, [], "no column of text"),
        ("a.csv", FILES["commas.csv"].encode(), ["--column", "body"], "'Section', 'Story'"),
        ("a.jsonl", FILES["records.jsonl"].encode(), ["--column", "body"], "'story'"),
        ("a.csv", FILES["commas.csv"].encode() + b"7,sea,bare, comma,1\n", [], "Line 8"),
        ("a.csv", FILES["commas.csv"].encode() + b'7,sea,"unclosed,1\n8,sea,b,1\n', [], "line 8"),
        ("a.jsonl", b'{"text": "fine"}\n{"text": \n', [], "Line 2"),
        ("a.jsonl", b"{}\n", [], "no column of text"),
        ("a.xlsx", b"PK junk", [], "xlsx workbook"),
        ("a.pdf", b"%PDF", [], ".pdf"),
        ("a.mm", BANNER + b"2 2 3\n1 1 1\n", [], "Matrix Market"),
        ("a.mm", BANNER + b"2 2 1\n1 1 -1\n", [], "negative"),
        ("a.mm", BANNER + b"2 9000000000 1\n1 1 1\n", [], "limits"),
        ("a.txt", b"text", ["--column", "text"], "--column does not apply"),
        ("a.txt", b"text", ["--stop-words", "absent"], "--stop-words absent"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_one_line_that_names_the_cause(tmp_path, refusal, name, content, options, message):
    (tmp_path / name).write_bytes(content)
    assert message in refusal(tmp_path / name, *options)
