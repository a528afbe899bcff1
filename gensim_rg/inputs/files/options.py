"""How a file is to be read."""

from dataclasses import dataclass
from pathlib import Path

FORMATS = (
    *("txt", "csv", "tsv", "jsonl", "json", "xlsx", "xls", "ods", "parquet"),
    *("ris", "pubmed", "wos", "endnote", "bibtex", "mm", "ldac", "uci", "dtm"),
)


@dataclass(frozen=True)
class FileOptions:
    """How a file is to be read. Whatever is left out is told from the file; see docs/files.md."""

    format: str | None = None
    encoding: str | None = None
    columns: tuple[str, ...] = ()
    sheet: str | None = None
    dictionary: Path | None = None
