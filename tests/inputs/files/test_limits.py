"""Files past a limit are refused. The limits are lowered here, so that the files can be small."""

import bz2
import gzip
import json
import sys
import zipfile

import openpyxl
import pandas as pd
import pytest

from gensim_rg.inputs import streams

from .samples import read, write

LONG = "word " * 100_000


@pytest.fixture
def low_limits(monkeypatch):
    monkeypatch.setattr(streams, "MAX_CELL", 200_000)
    monkeypatch.setattr(streams, "MAX_UNPACKED", 2_000_000)


def test_a_long_cell_within_the_limit(tmp_path):
    assert read(write(tmp_path, "book.csv", f"id,text\n1,{LONG * 9}")) == [(LONG * 9).strip()]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress])
def test_a_file_that_unpacks_too_far(tmp_path, low_limits, pack):
    with pytest.raises(ValueError, match="unpacks to over"):
        read(write(tmp_path, "a.txt", pack(b"some words\n" * 200_000)))


def test_a_zip_that_unpacks_too_far(tmp_path, low_limits):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", "some words\n" * 200_000)
    with pytest.raises(ValueError, match="unpacks to over"):
        read(tmp_path / "a.zip")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", LONG),
        ("a.csv", f"id,text\n1,{LONG}"),
        ("a.csv", 'id,text\n1,"{}"'.format(LONG.replace(" ", "\n"))),
        ("a.json", json.dumps([LONG])),
        ("a.jsonl", json.dumps({"text": LONG.replace(" ", '"')})),
    ],
    ids=lambda value: value[:9],
)
def test_an_enormous_cell(tmp_path, low_limits, name, content):
    with pytest.raises(ValueError, match="cell, line or document of over"):
        read(write(tmp_path, name, content))


def test_an_enormous_file_in_a_folder(tmp_path, low_limits):
    write(tmp_path, "a.txt", LONG.replace(" ", "\n"))
    with pytest.raises(ValueError, match="a.txt holds a cell, line or document of over"):
        read(tmp_path)


def test_a_long_json_line_of_short_texts_is_no_cell(tmp_path, low_limits):
    assert len(read(write(tmp_path, "a.json", json.dumps([f"text {i}" for i in range(40_000)])))) == 40_000


def test_an_enormous_cell_in_a_workbook(tmp_path, low_limits):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", f"<sst><si><t>{LONG}</t></si></sst>")
    with pytest.raises(ValueError, match="cell, line or document of over"):
        read(tmp_path / "a.xlsx")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory limit")
def test_a_cell_in_the_far_corner_of_a_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "text"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(ValueError, match="stray cell"):
        read(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    ("texts", "message"),
    [([LONG, *"abcdefg"], "document of over"), ([LONG[:50_000]] * 500, "unpacks to over")],
)
def test_parquet_limits(tmp_path, low_limits, texts, message):
    pytest.importorskip("pyarrow")
    pd.DataFrame({"text": texts}).to_parquet(tmp_path / "a.parquet")
    with pytest.raises(ValueError, match=message):
        read(tmp_path / "a.parquet", columns=("text",))
