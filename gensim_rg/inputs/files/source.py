"""A local file or a pipe, as bytes and as text."""

import codecs
import io
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..streams import check_unpacked, checked_blocks, open_bytes

_ENCODING_SAMPLE = 200_000  # bytes
_LEAST_FOR_RARE_ENCODINGS = 50  # bytes outside ASCII; with fewer, Windows text is often taken for Mac or DOS
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_HEAD_LINES, _HEAD_CHARACTERS = 2_000, 2_000_000
_MOST_NULS = 0.05  # as a share of the text; fixed-width exports leave a few
_NAME_ENCODING = "Name its encoding with encoding= (--encoding), such as cp1252 or utf-16."
_STRAY_BYTES = "gensim_rg.cp1252"


def _as_cp1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_cp1252)


@dataclass(frozen=True)
class Source:
    """A file that can be read more than once. `name` is what the user calls it."""

    path: Path
    name: str
    given_encoding: str | None = None

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @cached_property
    def first_bytes(self) -> bytes:
        with open_bytes(self.path, self.name) as stream:
            return bytes(stream.read(512))

    @cached_property
    def encoding(self) -> str:
        """Found in one quick pass that also applies the limits, before anything is parsed."""
        is_json = self.first_bytes.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (b"[", b"{")
        lines = b""
        with open_bytes(self.path, self.name) as stream:
            for block in checked_blocks(stream, self.name, rb'\n|"(?<=[^\\]")' if is_json else rb"[\r\n]"):
                if len(lines) < _ENCODING_SAMPLE and not block.isascii():
                    lines += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
        # Lines of plain ASCII say nothing, but UTF-16, UTF-32 and binary files show in the first bytes.
        start = self.first_bytes
        is_wide = start.startswith(_WIDE_MARKS) or start.count(0) > _MOST_NULS * len(start)
        return _codec(self.given_encoding or _detect(start if is_wide else lines, self.name))

    @cached_property
    def head(self) -> list[str]:
        """The first lines with their own line ends, from which the layout is told."""
        with self.text(newline="") as text:
            start = text.read(_HEAD_CHARACTERS)
        if start.count("\0") > _MOST_NULS * len(start):
            raise ValueError(f"{self.name} is full of NUL bytes, so it may not be text. {_NAME_ENCODING}")
        lines = io.StringIO(start.removeprefix("\ufeff"), newline="").readlines()
        return (lines[:-1] or lines if len(start) == _HEAD_CHARACTERS else lines)[:_HEAD_LINES]

    @contextmanager
    def text(self, newline: str | None = None) -> Iterator[Any]:
        # UTF-8 files often hold a few bytes that were pasted in on Windows.
        errors = _STRAY_BYTES if self.encoding == "utf-8" and not self.given_encoding else "strict"
        with open_bytes(self.path, self.name) as stream:
            try:
                yield io.TextIOWrapper(stream, self.encoding, errors, newline)
            except UnicodeError:
                raise ValueError(f"{self.name} is not {self.encoding} text. {_NAME_ENCODING}") from None

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """The decoded lines, streamed, less the byte-order marks that joined files have anywhere."""
        with self.text(newline) as text:
            for line in text:
                yield line.removeprefix("\ufeff")


@contextmanager
def open_source(name: str, encoding: str | None) -> Iterator[Source]:
    """A pipe is copied to a temporary file, because a source is read more than once."""
    path = Path(name).expanduser()
    with ExitStack() as stack:
        if name == "-":
            path, name = stack.enter_context(temporary_copy(sys.stdin.buffer)), "standard input"
        elif not path.exists():
            raise ValueError(f"There is no file or folder {name[:200]!r}. Give the path of a local one.")
        elif not (path.is_file() or path.is_dir()):
            path = stack.enter_context(temporary_copy(stack.enter_context(path.open("rb"))))
        elif path.suffix.lower() == ".zip" and path.is_file():
            path, name = stack.enter_context(_only_member(path, name))
        yield Source(path, name, encoding)


@contextmanager
def temporary_copy(stream: Any) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        with (copy := Path(scratch, "input")).open("wb") as target:
            shutil.copyfileobj(stream, target)
        yield copy


@contextmanager
def seekable_path(source: Source) -> Iterator[Path]:
    """The path of the unpacked file, for libraries that jump about in it."""
    with open_bytes(source.path, source.name) as stream, ExitStack() as stack:
        yield source.path if stream.seekable() else stack.enter_context(temporary_copy(stream))


def suffix_of(name: str) -> str:
    """The suffix that tells a file's format, in lower case and without that of its compression."""
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


def read_word_list(path: str | os.PathLike[str]) -> list[str]:
    """The words of a file, between spaces, commas or semicolons. `#` starts a comment."""
    with open_source(os.fspath(path), None) as source:
        return [word for line in source.lines() for word in re.findall(r'[^\s,;"]+', line.partition("#")[0])]


@contextmanager
def _only_member(path: Path, name: str) -> Iterator[tuple[Path, str]]:
    with ExitStack() as stack:
        try:
            archive = stack.enter_context(zipfile.ZipFile(path))
            members = [m for m in archive.infolist() if not re.search(r"/$|(^|/)\.", m.filename)]
            if len(members) != 1:
                raise ValueError(f"{name} holds {len(members)} files. Unpack it, and name a file or folder.")
            check_unpacked(members[0].file_size, path.stat().st_size, name)
            copy = stack.enter_context(temporary_copy(stack.enter_context(archive.open(members[0]))))
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise ValueError(f"Cannot unpack {name}: {error}") from None
        yield copy, f"{name}/{members[0].filename}"


def _detect(sample: bytes, name: str) -> str:
    text = sample.decode("utf-8", "ignore")
    num_stray, num_wide = len(sample) - len(text.encode()), len(text) - len(text.encode("ascii", "ignore"))
    if num_stray <= num_wide and text.count("\0") <= _MOST_NULS * len(text):
        return "utf-8"  # chardet would take one stray byte as proof against it, and garble all the rest
    import chardet

    era = (
        chardet.EncodingEra.ALL if num_stray >= _LEAST_FOR_RARE_ENCODINGS else chardet.EncodingEra.MODERN_WEB
    )
    encoding = chardet.detect(sample, encoding_era=era, max_bytes=len(sample), prefer_superset=True)[
        "encoding"
    ]
    if encoding is None:
        raise ValueError(
            f"{name} does not look like text. Save it as text or CSV. If it is: {_NAME_ENCODING}"
        )
    return encoding


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
    except LookupError:
        raise ValueError(
            f"encoding= (--encoding) {encoding} is unknown. Try utf-8, cp1252 or utf-16."
        ) from None
    return codecs.lookup(encoding).name
