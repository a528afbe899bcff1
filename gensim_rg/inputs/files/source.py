"""A local file or a pipe, as bytes and as text.

chardet names encodings, because charset-normalizer reads Windows text with one £ or é as cp1250 or cp932.
smart_open would fetch a path that looks like a URL, and tells compression by a name, which pipes lack.
"""

import codecs
import io
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ..streams import check_unpacked, checked_blocks, open_bytes

ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
STRAY_BYTES = "gensim_rg.cp1252"  # UTF-8 often holds a few bytes that were pasted in on Windows

_ENCODING_SAMPLE = 200_000  # bytes
_HEAD_LINES, _HEAD_CHARACTERS = 2_000, 2_000_000
_LEAST_FOR_RARE_ENCODINGS = 50  # bytes outside ASCII; with fewer, Windows text is often taken for Mac or DOS
_MOST_NULS = 0.05  # as a share of the text; fixed-width exports leave a few
_NAME_ENCODING = "Name its encoding with encoding= (--encoding), such as cp1252 or utf-16."


def _as_cp1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(STRAY_BYTES, _as_cp1252)


@dataclass
class Source:
    """A file that can be read more than once. `name` is what the user calls it."""

    path: Path
    name: str
    given_encoding: str | None = None
    notes: list[str] = field(default_factory=list)  # what was decided about it
    paths: list[Path] = field(default_factory=list)  # the user's files that were read

    @cached_property
    def first_bytes(self) -> bytes:
        with open_bytes(self.path, self.name) as stream:
            return bytes(stream.read(512))

    @cached_property
    def encoding(self) -> str:
        """Found in one quick pass that also applies the limits, before anything is parsed."""
        start, sample = self.first_bytes, b""
        is_json = start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (b"[", b"{")
        with open_bytes(self.path, self.name) as stream:
            for block in checked_blocks(stream, self.name, rb'\n|"(?<=[^\\]")' if is_json else rb"[\r\n]"):
                if len(sample) < _ENCODING_SAMPLE and not block.isascii():  # ASCII says nothing
                    sample += b"".join(line for line in block.splitlines(True) if not line.isascii())
        # UTF-16, UTF-32 and binary files show in the first bytes.
        is_wide = start[:2] in (b"\xff\xfe", b"\xfe\xff") or start.count(0) > _MOST_NULS * len(start)
        foreign = list(filter(_is_foreign, lines := sample.splitlines(True)))
        if self.given_encoding or not (is_wide or 2 * len(foreign) > len(lines)):
            return self.given_encoding or "utf-8"  # chardet takes one stray byte as proof against it
        import chardet

        sample = start if is_wide else b"".join(foreign)
        is_ample = len(sample) - len(sample.decode("ascii", "ignore")) >= _LEAST_FOR_RARE_ENCODINGS
        era = chardet.EncodingEra.ALL if is_ample else chardet.EncodingEra.MODERN_WEB
        found = chardet.detect(sample, encoding_era=era, max_bytes=len(sample), prefer_superset=True)[
            "encoding"
        ]
        if found is None:
            raise ValueError(f"{self.name} does not look like text. Save it as text or CSV. {_NAME_ENCODING}")
        if "utf" not in (found := codecs.lookup(found).name):
            self.notes.append(f"Read {self.name} as {found}; encoding= (--encoding) names another.")
        return found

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
        is_lenient = self.encoding in ("utf-8", "cp1252") and not self.given_encoding
        with open_bytes(self.path, self.name) as stream:
            try:
                text = io.TextIOWrapper(stream, self.encoding, STRAY_BYTES if is_lenient else None, newline)
            except LookupError:
                raise ValueError(f"The encoding {self.encoding} is unknown. {_NAME_ENCODING}") from None
            try:
                yield text
            except UnicodeError:
                raise ValueError(f"{self.name} is not {self.encoding} text. {_NAME_ENCODING}") from None

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """The decoded lines, streamed, less the byte-order marks that joined files have anywhere."""
        with self.text(newline) as text:
            for line in text:
                yield line.removeprefix("\ufeff")

    def seekable_path(self, stack: ExitStack) -> Path:
        """The path of the unpacked file, for libraries that jump about in it."""
        with open_bytes(self.path, self.name) as stream:
            return self.path if stream.seekable() else _temporary_copy(stream, stack)


@contextmanager
def open_source(name: str, encoding: str | None = None) -> Iterator[Source]:
    """A pipe is copied to a temporary file, because a source is read more than once."""
    path = Path(name).expanduser()
    paths = [] if name == "-" or path.is_dir() else [path]
    with ExitStack() as stack:
        if name == "-":
            path, name = _temporary_copy(sys.stdin.buffer, stack), "standard input"
        elif not path.exists():
            raise ValueError(f"There is no file or folder {name[:200]!r}. Give the path of a local one.")
        elif not (path.is_file() or path.is_dir()):
            path = _temporary_copy(stack.enter_context(path.open("rb")), stack)
        elif path.suffix.lower() == ".zip" and path.is_file():
            path, name = _only_member(path, name, stack)
        yield Source(path, name, encoding, paths=paths)


def suffix_of(name: str) -> str:
    """The suffix that tells a file's format, in lower case and without that of its compression."""
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


def _temporary_copy(stream: Any, stack: ExitStack) -> Path:
    with (copy := Path(stack.enter_context(tempfile.TemporaryDirectory()), "input")).open("wb") as target:
        shutil.copyfileobj(stream, target)
    return copy


def _only_member(path: Path, name: str, stack: ExitStack) -> tuple[Path, str]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [each for each in archive.infolist() if not re.search(r"/$|(^|/)\.", each.filename)]
            if len(members) != 1:
                raise ValueError(f"{name} holds {len(members)} files. Unpack it, and name a file or folder.")
            check_unpacked(members[0].file_size, path.stat().st_size, name)
            with archive.open(members[0]) as stream:
                return _temporary_copy(stream, stack), f"{name}/{members[0].filename}"
    except ZIP_FAULTS as error:
        raise ValueError(f"Cannot unpack {name}: {error}") from None


def _is_foreign(line: bytes) -> bool:
    """Whether the bytes that are not UTF-8 outnumber the characters that are, ASCII aside."""
    text = line.decode("utf-8", "ignore")
    return len(line) - len(text.encode()) > len(text) - len(text.encode("ascii", "ignore"))
