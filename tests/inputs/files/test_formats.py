"""One corpus in every text format and dress must be read as the same documents."""

import bz2
import csv
import gzip
import io
import json
import lzma
import os
import sys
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
