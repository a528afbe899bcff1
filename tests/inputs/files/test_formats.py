"""One corpus in every text format and dress must be read as the same documents."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import sys
import zipfile
from pathlib import Path

import pytest

from .samples import HEADER, RECORDS, ROWS, STORIES, as_csv, as_lines, read, write

FILES = {
    "lines.txt": "\n".join(STORIES),
    "blank-end.txt": "\n".join(STORIES) + "\n \n\n",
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
def test_same_texts_plain_compressed_and_from_windows(tmp_path, name):
    assert read(write(tmp_path, name, FILES[name])) == STORIES
    assert read(write(tmp_path, name, FILES[name].replace("\n", "\r\n"), "utf-8-sig")) == STORIES
    assert read(write(tmp_path, name, FILES[name], "utf-16")) == STORIES
    for suffix, packer in {"gz": gzip, "bz2": bz2, "xz": lzma}.items():
        assert read(write(tmp_path, f"{name}.{suffix}", packer.compress(FILES[name].encode()))) == STORIES


@pytest.mark.parametrize("name", ["title.csv", "records.jsonl"])
def test_columns_are_reported_named_and_joined(tmp_path, name):
    path, notes = write(tmp_path, name, FILES[name]), []
    read(path, notes)
    assert "'story'" in notes[-1].lower()
    assert read(path, columns=("section",)) == [row[1] for row in ROWS]
    assert read(path, columns=("Section", "Story")) == [f"{row[1]} {row[2]}" for row in ROWS]


@pytest.mark.parametrize("name", ["commas.csv", "no-header.csv"])
def test_column_by_number(tmp_path, name):
    assert read(write(tmp_path, name, FILES[name]), columns=("3",)) == STORIES


def test_standard_input(monkeypatch):
    for name, options in [("lines.txt", {}), ("title.csv", {"format": "csv"})]:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(FILES[name].encode()))))
        assert read("-", **options) == STORIES


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs process substitution")
def test_named_pipe():
    reading, writing = os.pipe()
    os.write(writing, FILES["commas.csv"].encode())
    os.close(writing)
    with os.fdopen(reading):
        assert read(f"/dev/fd/{reading}", columns=("Story",)) == STORIES


@pytest.mark.parametrize("name", [name for name in FILES if not name.startswith(("one-column", "strings"))])
def test_the_content_tells_the_format_under_any_name(tmp_path, name):
    assert read(write(tmp_path, "export.txt", FILES[name])) == STORIES


@pytest.mark.parametrize(
    "lines",
    [
        [f"the first clause of line {i}, and then the second clause" for i in range(9)],
        [f"Well, this is line {i} of the talk" for i in range(9)],
        [f"\tan indented paragraph with number {i}" for i in range(9)],
        ["bread\tdough\tyeast", "mast\tsail\tkeel", "moon\tstar\tcomet"] * 3,
        [*(f"Today, the baker {i} bakes 1,5 loaves" for i in range(4)), '"Why" he asked, twice'],
        ["[Music] plays in the hall", '{"not json'],
        ["@anna {wrote} this, a = b", "and this too"],
    ],
)
def test_lines_of_prose_or_tokens_are_not_taken_for_another_format(tmp_path, lines):
    assert read(write(tmp_path, "a.txt", "\n".join(lines))) == [" ".join(line.split()) for line in lines]


def test_blank_lines_keep_their_places(tmp_path):
    assert read(write(tmp_path, "a.txt", "\none\n \ntwo\n\n")) == ["", "one", "", "two"]


def test_a_zip_of_one_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data/a.csv", FILES["one-column.csv"])
        archive.writestr("__MACOSX/data/._a.csv", b"\0")
    assert read(tmp_path / "a.zip") == STORIES
    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.writestr("b.csv", "")
    with pytest.raises(ValueError, match="holds 2 files"):
        read(tmp_path / "a.zip")


def test_a_path_is_never_a_url(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="no file or folder"):
        read("example://bucket/a.csv")
    (tmp_path / "example:/bucket").mkdir(parents=True)
    write(tmp_path / "example:/bucket", "a.csv", FILES["commas.csv"])
    assert read("example://bucket/a.csv") == STORIES


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("latin.txt", "café au lait".encode("cp1252"), {"encoding": "utf-8"}, "not utf-8 text.*--encoding"),
        ("wide.txt", "some text".encode("utf-16-le"), {"encoding": "utf-8"}, "NUL.*--encoding"),
        ("photo", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, {}, "not look like text"),
        ("a.txt", "text", {"encoding": "klingon"}, "klingon is unknown"),
        ("a.txt", "text", {"encoding": "hex"}, "hex is unknown"),
        ("a.txt", "text", {"format": "doc"}, "must be one of txt"),
        ("cut.txt.gz", gzip.compress(b"some words\n" * 99)[:-9], {}, "cut short"),
        ("cut.txt.bz2", bz2.compress(b"some words\n" * 99)[:-9], {}, "cut short"),
        ("numbers.csv", "1,2\n3,4\n", {}, "no column of text"),
        ("labels.csv", "id,kind,story\n" + "1,town news,\n2,sea,\n" * 20, {}, "no column of text"),
        ("labels.tsv", "kind\tstory\n" + "north\t\nsouth\t\n" * 20, {}, "no column of text"),
        ("a.csv", FILES["commas.csv"], {"columns": ("body",)}, "'Section', 'Story'"),
        ("a.jsonl", FILES["records.jsonl"], {"columns": ("body",)}, "'Section', 'Story'"),
        ("a.csv", FILES["commas.csv"] + "7,sea,bare, comma,1\n", {}, "Line 8"),
        ("a.csv", FILES["commas.csv"] + '7,sea,"unclosed,1\n8,sea,b,1\n', {}, "line 8"),
        ("a.jsonl", '{"text": "fine"}\n{"text": \n', {}, "Line 2"),
        ("a.json", '[\n"fine",\n"bad",\n]', {}, "not valid JSON.*at line"),
        ("a.jsonl", "{}\n", {}, "no column of text"),
        ("a.xlsx", "PK junk", {}, "not a readable workbook"),
        ("a.xlsx", "junk", {}, "not a readable workbook"),
        ("a.pdf", "%PDF", {}, "Cannot read .pdf"),
        ("a.txt", "text", {"format": "txt", "columns": ("text",)}, r"column\) does not apply"),
        ("a.csv", "text", {"sheet": "One"}, r"sheet\) does not apply"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_bad_files_get_a_message_that_names_the_cause(tmp_path, name, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(write(tmp_path, name, content), **options)


@pytest.mark.parametrize(
    ("start", "record"),
    [
        ("", "%0 Journal Article\n%A Lee, A\n%T {}\n%D 2020\n\n"),
        ("% remark\n" * 15, "@misc{{k,\n title={{{}}}\n}}\n"),
    ],
    ids=["endnote", "bibtex below comments"],
)
def test_more_exports_named_txt(tmp_path, start, record):
    assert read(write(tmp_path, "a.txt", start + "".join(map(record.format, STORIES)))) == STORIES
