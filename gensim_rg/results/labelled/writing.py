"""Choosing the format by the file's name, and writing it whole or not at all."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from ...inputs.rows import Rows
from ...runtime.atomic import atomic_path
from ..tree import Cut
from .delimited import write_delimited
from .table import LabelledTable, LabelsWritten


def save_labels(cut: Cut, names: list[str], rows: Rows, target: Path) -> LabelsWritten:
    """See `Suggestion.save_labels`."""
    write = writer_for(target)
    table = LabelledTable(cut, names, rows)
    with atomic_path(target) as scratch:
        return table.written(write(table, scratch))


def writer_for(path: Path) -> Callable[[LabelledTable, Path], list[str]]:
    """Refuses a format that cannot be written. A writer returns notes for the user."""
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        return partial(write_delimited, separator="," if suffix == ".csv" else "\t")
    if suffix == ".xlsx":
        from .workbook import write_workbook

        return write_workbook
    if suffix != ".parquet":
        raise ValueError(f"Cannot tell the format of {path}. End its name in .csv, .tsv, .xlsx or .parquet.")
    if find_spec("pyarrow") is None:
        raise ValueError(f"Writing {path} needs pyarrow: pip install 'gensim-rg[parquet]'.")
    from .parquet import write_parquet

    return write_parquet
