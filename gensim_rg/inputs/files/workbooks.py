"""The cells of a sheet of an Excel or OpenDocument workbook."""

import io
import pickle
import re
import subprocess
import sys
import zipfile
from collections import defaultdict, deque
from pathlib import Path

from ..streams import MAX_UNPACKED, checked_blocks
from . import sheet_process
from .columns import by_column, prose_score, sample_rows
from .rows import Row
from .source import ZIP_FAULTS, Source

_UNREADABLE = "{} is not a readable workbook ({}). Save it again as xlsx or CSV."


def sheet_rows(source: Source, path: Path, wanted: str | None) -> list[Row]:
    """The named sheet, or else the visible one with most prose. Formulas give their saved values."""
    if source.first_bytes.startswith(b"PK"):
        _check_parts(path, source.name)
    messages = io.BytesIO(output := _run_calamine(path, source.name, wanted))
    names, sheets = pickle.load(messages), defaultdict[str, list[Row]](list)
    while messages.tell() < len(output):
        name, rows = pickle.load(messages)
        sheets[name] += rows
    if not sheets:
        lack = f"sheet {wanted!r}" if wanted else "visible sheet"
        raise ValueError(f"{source.name} has no {lack}. Give sheet= (--sheet) one of {str(names)[1:-1]}.")
    best = max(sheets, key=lambda name: _sheet_score(sample_rows(sheets[name])))
    if len(sheets) > 1:
        source.notes.append(f"Read the sheet {best!r}, one of {len(sheets)}; sheet= (--sheet) names another.")
    return sheets[best]


def _sheet_score(sample: list[list[str]]) -> float:
    """The number of rows counts too, so that a page of remarks does not beat a table."""
    return float(max(map(prose_score, by_column(sample)), default=0) * len(sample) ** 0.5)


def _check_parts(path: Path, name: str) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = [part for part in archive.infolist() if part.filename.endswith((".xml", ".bin"))]
            if sum(part.file_size for part in parts) > MAX_UNPACKED:
                raise ValueError(
                    f"{name} unpacks to over {MAX_UNPACKED / 1e9:g} GB, the limit. Save it as CSV."
                )
            for part in parts:
                with archive.open(part) as stream:
                    deque(checked_blocks(stream, name, b"<"), maxlen=0)
    except ZIP_FAULTS as error:
        raise ValueError(_UNREADABLE.format(name, error)) from None


def _run_calamine(path: Path, name: str, wanted: str | None) -> bytes:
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
        raise ValueError(_UNREADABLE.format(name, complaint.rpartition("\n")[2].partition(": ")[2]))
    return child.stdout
