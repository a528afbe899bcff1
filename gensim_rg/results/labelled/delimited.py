"""A labelled table as CSV or TSV."""

import csv
import re
from pathlib import Path
from typing import TextIO

from .table import LabelledTable, as_text, cells

# After + - or @, only a call, a link to a program or a calculation can act. Numbers, lists and handles stay.
_CALL, _SPACED_CALL = r".*[\w.]\(", r"[a-zA-Z][\w.]*+\s++\("
_LINK = r"[-+@\s]*[\w.]+\s*\||[^|]*\|\s*'"
_CELL, _NUMBER = r"\$?[a-zA-Z]{1,3}\$?\d++", r"\d[\d.]*+(?:[eE][-+]?\d++)?+%?+"
_OPERAND, _OPERATOR = f"(?:{_CELL}|{_NUMBER})", r"[)\s]*+[-+*/^&<>=][-+=>(\s]*+"
_CALCULATION = rf"[(\s]*+(?:{_OPERAND}(?:{_OPERATOR}{_OPERAND})++|{_CELL})[)\s]*\Z"
_FORMULA = re.compile(rf"\s*(?:=.|[-+@](?:{_CALL}|{_LINK})|[-+](?:{_SPACED_CALL}|{_CALCULATION}))", re.DOTALL)


def write_delimited(table: LabelledTable, path: Path, separator: str) -> list[str]:
    # Without the byte-order mark, Excel garbles all but ASCII.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as stream:
        return print_delimited(table, stream, separator)


def print_delimited(table: LabelledTable, stream: TextIO, separator: str = ",") -> list[str]:
    """CSV has no types, so only an apostrophe can keep a spreadsheet from running a cell."""
    num_marked = 0

    def inert(cell: object) -> str:
        nonlocal num_marked
        text = cell if type(cell) is str else as_text(cell)
        if not _FORMULA.match(text):
            return text
        num_marked += 1
        return f"'{text}"

    writer = csv.writer(stream, delimiter=separator)
    writer.writerow(map(inert, table.header))
    for columns in table.batches():
        writer.writerows(zip(*(map(inert, cells(column)) for column in columns), strict=True))
    note = (
        f"Put an apostrophe before {num_marked:,} cell(s) that a spreadsheet would run as a formula; "
        ".xlsx and .parquet need none."
    )
    return [note] if num_marked else []
