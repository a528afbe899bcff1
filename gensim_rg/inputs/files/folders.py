"""A folder of text files, with one document in each."""

import os
from collections.abc import Iterator
from pathlib import Path

from ..streams import MAX_CELL, check_cell
from .rows import Row, Table, TextRows
from .source import Source, suffix_of

_TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".rst"}


def folder_rows(folder: Source) -> TextRows:
    """The text files in a folder and below it, in order of name. Each has its own encoding."""
    paths = sorted(_visible_files(folder.path))
    sources = [Source(path, str(path), folder.given_encoding) for path in paths if _is_text(path)]
    kinds = ", ".join(sorted(filter(None, _TEXT_SUFFIXES)))
    if not sources:
        raise ValueError(f"{folder.name} holds no text files ({kinds}). For a table, name the file itself.")
    notes = []
    if len(sources) < len(paths):
        notes.append(f"Files left out because they are not {kinds}: {len(paths) - len(sources):,}.")
    if not folder.given_encoding and (others := [each for each in sources if each.encoding != "utf-8"]):
        notes.append(
            f"Files that are not UTF-8: {len(others):,}, such as {others[0].name} ({others[0].encoding})."
        )

    def rows() -> Iterator[Row]:
        for source in sources:
            with source.text() as stream:
                text = stream.read(MAX_CELL + 1)
            check_cell(len(text), source.name)
            yield source.path.relative_to(folder.path).as_posix(), text.removeprefix("\ufeff")

    return TextRows(
        folder.name, Table(["file", "text"], rows), ("text",), notes, [each.path for each in sources]
    )


def _visible_files(folder: Path) -> Iterator[Path]:
    """Links are followed, but no folder is entered twice."""

    def fail(error: OSError) -> None:
        raise error

    seen = set()
    for parent, subfolders, names in os.walk(folder, onerror=fail, followlinks=True):
        if (real := Path(parent).resolve()) in seen or real in folder.resolve().parents:
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from filter(Path.is_file, (Path(parent, name) for name in names if not name.startswith(".")))


def _is_text(path: Path) -> bool:
    suffix = suffix_of(path.name)
    return suffix in _TEXT_SUFFIXES or suffix[1:].isdigit()  # as in report.001
