"""The rows of an xlsx workbook's sheet."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..streams import open_bytes
from .source import Source
from .tables import SAMPLE_ROWS, Row, amount_of_text, is_filled


def workbook_rows(source: Source, sheet_name: str | None, notes: list[str]) -> Iterator[Row]:
    """Stream the named sheet, or else the visible one with most text. Formulas give their saved values."""
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions that it skips
    with open_bytes(source.path) as stream:
        try:
            sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets
            named = [sheet for sheet in sheets if sheet.title.casefold() == (sheet_name or "").casefold()]
            visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
            if choices := named if sheet_name else visible:
                sheet = max(choices, key=_sampled_text) if len(choices) > 1 else choices[0]
                if len(choices) > 1:
                    notes.append(f"Read the sheet {sheet.title!r}; --sheet names another.")
                yield from _rows(sheet)
                return
        except Exception as error:  # damage shows as zip, XML, key and value errors
            raise ValueError(f"{source.name} is not a readable xlsx workbook: {error}") from None
    titles = ", ".join(repr(sheet.title) for sheet in sheets)
    raise ValueError(f"{source.name} has no sheet {sheet_name!r}. Give --sheet one of {titles}.")


def _rows(sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    for values in sheet.iter_rows(values_only=True):
        yield ["" if value is None else unescape(str(value)) for value in values]


def _sampled_text(sheet: Any) -> int:
    sample = islice(filter(is_filled, _rows(sheet)), SAMPLE_ROWS)
    return amount_of_text(cell for row in sample for cell in row)
