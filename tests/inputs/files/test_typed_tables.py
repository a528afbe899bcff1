"""Workbooks and Parquet."""

import gzip
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from .samples import HEADER, RECORDS, ROWS, STORIES, as_csv, read, read_table, write


def save_book(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    data = [["Stories of the week"], [], HEADER, *ROWS[:3], [], *ROWS[3:]]
    hidden = [[f"{story} {i}"] for story in STORIES for i in range(9)]
    path = save_book(
        tmp_path / "a.xlsx", {"Cover": [["A cover sheet"]], "Empty": [], "Data": data, "Hidden": hidden}
    )
    assert read(path) == STORIES
    assert read(path, sheet="cover") == ["A cover sheet"]
    assert read(write(tmp_path, "a.gz", gzip.compress(path.read_bytes()))) == STORIES
    with pytest.raises(ValueError, match="no sheet 'Nope'.*'Data'"):
        read(path, sheet="Nope")


def test_cells_keep_their_types_and_columns_their_numbers(tmp_path):
    rows = [[None, "007", 5, datetime(2021, 3, 4, 5, 6), story] for story in STORIES]
    path = save_book(tmp_path / "a.xlsx", {"Data": [[], [None, "code", "stars", "when", "text"], *rows]})
    assert read_table(path).to_numpy().tolist() == rows
    assert read(path, columns=("5",)) == STORIES


def test_an_empty_cell_of_a_single_column_is_a_row(tmp_path):
    path = save_book(tmp_path / "a.xlsx", {"Data": [["text"], [STORIES[0]], [], [STORIES[1]]]})
    assert read(path) == [STORIES[0], "", STORIES[1]]


def test_strict_open_xml(tmp_path):
    usual = zipfile.ZipFile(save_book(tmp_path / "a.xlsx", {"Data": [HEADER, *ROWS]}))
    with usual, zipfile.ZipFile(tmp_path / "strict.xlsx", "w") as strict:
        for name in usual.namelist():
            part = usual.read(name).decode()
            for old, new in {
                "spreadsheetml/2006/main": "spreadsheetml/main",
                "officeDocument/2006/relationships": "officeDocument/relationships",
            }.items():
                part = part.replace(f"schemas.openxmlformats.org/{old}", f"purl.oclc.org/ooxml/{new}")
            strict.writestr(name, part)
    assert read(tmp_path / "strict.xlsx") == STORIES


def test_open_document(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in [HEADER, *ROWS]
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="Data">{rows}</table:table></office:spreadsheet>',
        )
    assert read(tmp_path / "a.ods") == STORIES


def test_text_under_the_name_xls(tmp_path):
    assert read(write(tmp_path, "a.xls", as_csv([HEADER, *ROWS], delimiter="\t"), "utf-16")) == STORIES


def test_parquet_keeps_rows_and_types(tmp_path):
    pytest.importorskip("pyarrow")
    frame = pd.DataFrame([*RECORDS, {"id": 9}]).assign(
        when=pd.Timestamp("2021-03-04", tz="UTC").as_unit("ms")
    )
    frame.to_parquet(tmp_path / "data")
    assert read(tmp_path / "data") == [*STORIES, ""]
    pd.testing.assert_frame_equal(read_table(tmp_path / "data"), frame)
    pd.DataFrame({"post": [{"body": story.split()} for story in STORIES]}).to_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet", columns=("post.body",)) == STORIES
    with pytest.raises(ValueError, match="not a readable Parquet file"):
        read(write(tmp_path, "cut.parquet", (tmp_path / "data").read_bytes()[:-20]))
