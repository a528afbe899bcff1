"""How a file is to be read and its words filtered."""

from dataclasses import dataclass
from pathlib import Path

FORMATS = (
    *("txt", "csv", "tsv", "jsonl", "json", "xlsx", "xls", "ods", "parquet"),
    *("ris", "pubmed", "wos", "bibtex", "mm", "ldac", "uci", "dtm"),
)


@dataclass(frozen=True)
class FileOptions:
    """How a file is to be read. Whatever is left out is told from the file; see docs/files.md."""

    format: str | None = None
    encoding: str | None = None
    columns: tuple[str, ...] = ()
    sheet: str | None = None
    dictionary: Path | None = None


@dataclass(frozen=True)
class ReadOptions:
    """One field for each option; `gensim-rg suggest --help` explains them."""

    source: str | None = None
    file_format: str | None = None
    encoding: str = "utf-8"
    columns: tuple[str, ...] = ()
    sheet: str | None = None
    dictionary: Path | None = None
    tokenized: bool = False
    stop_words: tuple[str, ...] = ()
    min_df: int | None = None
    max_df: float | None = None
    max_words: int | None = None
