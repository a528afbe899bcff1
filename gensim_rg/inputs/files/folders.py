"""A folder of text files, with one document in each."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..streams import MAX_CELL, check_cell
from .rows import Row, Table, TextRows
from .source import Source, suffix_of

_TEXT_SUFFIX, _KINDS = re.compile(r"\.(te?xt|md|rst|\d+)"), ".md, .rst, .text, .txt"


def folder_rows(folder: Source) -> TextRows:
    """The text files in a folder and below it, in order of name. Each has its own encoding."""
    paths = sorted(_visible_files(folder.path, {*folder.path.resolve().parents}))
    folder.paths += filter(_is_text, paths)
    sources = [Source(path, str(path), folder.given_encoding) for path in folder.paths]
    if not sources:
        raise ValueError(f"{folder.name} holds no text files ({_KINDS}). For a table, name the file itself.")
    if len(sources) < len(paths):
        folder.notes.append(f"Files left out because they are not {_KINDS}: {len(paths) - len(sources):,}.")
    if not folder.given_encoding and (others := [each for each in sources if each.encoding != "utf-8"]):
        folder.notes.append(
            f"Files that are not UTF-8: {len(others):,}, such as {others[0].name} ({others[0].encoding})."
        )

    def rows() -> Iterator[Row]:
        for source in sources:
            with source.text() as stream:
                text = stream.read(MAX_CELL + 1)
            check_cell(len(text), source.name)
            yield source.path.relative_to(folder.path).as_posix(), text.removeprefix("\ufeff")

    return TextRows(folder, Table(["file", "text"], rows), [1])


def _visible_files(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Links are followed, but no folder is entered twice."""
    seen.add(folder.resolve())
    for path in sorted(each for each in folder.iterdir() if not each.name.startswith(".")):
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in seen:
            yield from _visible_files(path, seen)


def _is_text(path: Path) -> bool:
    """An empty file with no suffix is a marker, such as Spark's _SUCCESS."""
    suffix = suffix_of(path.name)
    return bool(_TEXT_SUFFIX.fullmatch(suffix) if suffix else path.stat().st_size)
