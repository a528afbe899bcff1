"""The cells of a sheet of an Excel or OpenDocument workbook."""

import io
import pickle
import re
import subprocess
import sys
import zipfile
import zlib
from collections import deque
from pathlib import Path

from ..streams import MAX_UNPACKED, checked_blocks
from . import sheet_process
from .columns import by_column, prose_score
from .rows import Row
from .source import Source, seekable_path
from .tables import sample_rows


def sheet_rows(source: Source, wanted: str | None, notes: list[str]) -> list[Row]:
    """The named sheet, or else the visible one with most prose. Formulas give their saved values."""
    with seekable_path(source) as path:
        if source.first_bytes.startswith(b"PK"):
            _check_parts(path, source.name)
        sheets = _read_sheets(path, source.name, wanted)
    choices = {name: rows for name, rows in sheets.items() if rows is not None}
    if not choices:
        lack = f"sheet {wanted!r}" if wanted else "visible sheet"
        raise ValueError(
            f"{source.name} has no {lack}. Give sheet= (--sheet) one of {', '.join(map(repr, sheets))}."
        )
    if len(choices) == 1:
        return choices.popitem()[1]
    best = max(choices, key=lambda name: _sheet_score(choices[name]))
    notes.append(f"Read the sheet {best!r}, one of {len(choices)}; sheet= (--sheet) names another.")
    return choices[best]


def _sheet_score(rows: list[Row]) -> float:
    """The number of rows counts too, so that a page of remarks does not beat a table."""
    sample = sample_rows(rows)
    return float(max(map(prose_score, by_column(sample)), default=0) * len(sample) ** 0.5)


def _check_parts(path: Path, name: str) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".bin"))]
            if sum(part.file_size for part in parts) > MAX_UNPACKED:
                raise ValueError(
                    f"{name} unpacks to over {MAX_UNPACKED / 1e9:g} GB, the limit for a workbook. "
                    "Save it as CSV."
                )
            for part in parts:
                with archive.open(part) as stream:
                    deque(checked_blocks(stream, name, b"<"), maxlen=0)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise _unreadable(name, str(error)) from None


def _read_sheets(path: Path, name: str, wanted: str | None) -> dict[str, list[Row] | None]:
    # -P keeps this folder's modules from hiding those of the standard library.
    command = [sys.executable, "-P", sheet_process.__file__, str(path), wanted or ""]
    child = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    complaint = child.stderr.decode(errors="replace").strip()
    if child.returncode < 0 or re.search("MemoryError|memory alloc|Cell limit", complaint):
        raise ValueError(
            f"{name} needs over {sheet_process.MAX_MEMORY / 1e9:g} GB of memory, the limit for a workbook. "
            "Delete any stray cell far from the table, or save the sheet as CSV."
        )
    if child.returncode:
        raise _unreadable(name, complaint.rpartition("\n")[2].partition(": ")[2])
    sheets: dict[str, list[Row] | None] = {}
    messages = io.BytesIO(child.stdout)
    while messages.tell() < len(child.stdout):
        sheet, rows = pickle.load(messages)
        if (known := sheets.setdefault(sheet, rows)) is not rows and known is not None:
            known.extend(rows)
    return sheets


def _unreadable(name: str, cause: str) -> ValueError:
    return ValueError(f"{name} is not a readable workbook ({cause}). Save it again as xlsx or CSV.")
