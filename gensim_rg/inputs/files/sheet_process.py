"""Run as a script: pickles a workbook's sheet names to standard output, and then (name, rows) in pieces.

calamine lays a sheet out in full and aborts when memory runs out, which a small file can cause with one
far cell or one much-repeated string. So it gets its own process, with a memory limit if the system has one.
"""

import pickle
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

MAX_MEMORY = 2_000_000_000


def _send_sheets(path: str, wanted: str) -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with Path(path).open("rb") as stream:
        book = CalamineWorkbook.from_filelike(stream)
    pickle.dump(book.sheet_names, sys.stdout.buffer)
    for sheet in book.sheets_metadata:
        is_visible = sheet.visible == SheetVisibleEnum.Visible
        is_read = sheet.name.strip().casefold() == wanted.strip().casefold() if wanted else is_visible
        if is_read and sheet.typ == SheetTypeEnum.WorkSheet:
            pickle.dump((sheet.name, []), sys.stdout.buffer)
            cells = book.get_sheet_by_name(sheet.name)
            margin = [None] * (cells.start or (0, 0))[1]  # so that columns keep their numbers
            rows = cells.iter_rows() if cells.start else iter(())
            while batch := [[*margin, *map(_value, row)] for row in islice(rows, 1_000)]:
                pickle.dump((sheet.name, batch), sys.stdout.buffer)


def _value(cell: Any) -> Any:
    """Workbooks store whole numbers as floats."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return None if cell == "" else cell


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):  # no such limit, or a lower one is in force
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    _send_sheets(*sys.argv[1:])
