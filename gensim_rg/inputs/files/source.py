"""Files as text: one file, a folder of them, or a pipe."""

import codecs
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..streams import open_bytes

_TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".rst"}


@dataclass(frozen=True)
class Source:
    """A file that can be read more than once. `name` is what the user calls it."""

    path: Path
    name: str
    encoding: str

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """The decoded lines, streamed, less a byte-order mark."""
        cure = "Name its encoding with --encoding, such as cp1252 or utf-16."
        with open_bytes(self.path) as stream:
            try:
                for line in io.TextIOWrapper(stream, _codec(self.encoding), newline=newline):
                    if "\0" in line:
                        raise ValueError(f"{self.name} holds NUL bytes, so it may not be text. {cure}")
                    yield line.removeprefix("\ufeff")
            except UnicodeError:
                raise ValueError(f"{self.name} is not {self.encoding} text. {cure}") from None


@contextmanager
def open_source(name: str, encoding: str) -> Iterator[Source]:
    """Pipes are copied to a temporary file, because tables are sampled before they are read."""
    path = Path(name)
    if name != "-" and (path.is_file() or path.is_dir()):
        yield Source(path, name, encoding)
        return
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        pipe = sys.stdin.buffer if name == "-" else stack.enter_context(path.open("rb"))
        with (copy := Path(scratch, "input")).open("wb") as stream:
            shutil.copyfileobj(pipe, stream)
        yield Source(copy, "standard input" if name == "-" else name, encoding)


def suffix_of(name: str) -> str:
    """The suffix that tells a file's format, in lower case and without .gz."""
    return Path(name.lower().removesuffix(".gz")).suffix


def folder_documents(folder: Source, notes: list[str]) -> Iterator[str]:
    """One document for each text file in a folder and below it, in order of name."""
    paths = sorted(_visible_files(folder.path))
    texts = [path for path in paths if _is_text_suffix(suffix_of(path.name))]
    kinds = ", ".join(sorted(filter(None, _TEXT_SUFFIXES)))
    if not texts:
        raise ValueError(f"{folder.name} holds no text files ({kinds}). For a table, name the file itself.")
    if len(texts) < len(paths):
        notes.append(f"Files left out because they are not {kinds}: {len(paths) - len(texts):,}.")
    for path in texts:
        yield "".join(Source(path, str(path), folder.encoding).lines())


def _visible_files(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for parent, subfolders, names in os.walk(folder, onerror=fail):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        yield from filter(Path.is_file, (Path(parent, name) for name in names if not name.startswith(".")))


def _is_text_suffix(suffix: str) -> bool:
    return suffix in _TEXT_SUFFIXES or suffix[1:].isdigit()  # as in report.001


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except LookupError:
        raise ValueError(f"--encoding {encoding} is unknown. Try utf-8, cp1252 or utf-16.") from None
