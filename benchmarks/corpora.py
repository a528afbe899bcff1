"""Labelled corpora: gzip files with one `label<TAB>tokens` document a line."""

import gzip
from pathlib import Path


def read_labelled(folder: Path, name: str) -> tuple[list[str], list[list[str]]]:
    """The labels and the token lists of one corpus."""
    with gzip.open(Path(folder, f"{name}.tsv.gz"), "rt", encoding="utf-8") as lines:
        rows = [line.rstrip("\n").split("\t", 1) for line in lines]
    return [label for label, _ in rows], [text.split() for _, text in rows]


def read_raw(folder: Path, name: str) -> tuple[list[str], list[str]]:
    """The labels and the untouched texts of one corpus in the folder's `raw`."""
    with gzip.open(Path(folder, "raw", f"{name}.tsv.gz"), "rt", encoding="utf-8", newline="\n") as lines:
        rows = [line.rstrip("\n").split("\t", 1) for line in lines]
    return [label for label, _ in rows], [text for _, text in rows]
