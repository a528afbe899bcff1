"""Opening a local file that may be compressed, and the limits on what it holds."""

import bz2
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

MAX_CELL = 30_000_000  # bytes in one cell, line or document: ten long novels
MAX_UNPACKED = 1_000_000_000
_MAX_RATIO = 100  # prose packs to about a quarter
_BLOCK = 1 << 16
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}


@contextmanager
def open_bytes(path: Path, name: str | None = None) -> Iterator[Any]:
    """The file's bytes, unpacked. The name is no guide: pipes have none, and MALLET gzips under any."""
    with path.open("rb") as stream:
        unpack = next(
            (opener for mark, opener in _UNPACKERS.items() if re.match(mark, stream.peek(10))), None
        )
        if unpack is None:
            yield stream
        else:
            with unpack(stream) as unpacked:
                yield io.BufferedReader(_Unpacking(unpacked, str(name or path), path.stat().st_size), _BLOCK)


def check_unpacked(size: int, packed_size: int, name: str) -> None:
    if size > max(MAX_UNPACKED, _MAX_RATIO * packed_size):
        raise ValueError(
            f"{name} unpacks to over {MAX_UNPACKED / 1e9:g} GB and over {_MAX_RATIO} times its size, which "
            "is the limit. If it is what you meant to read, unpack it first."
        )


def check_cell(size: int, name: str) -> None:
    if size > MAX_CELL:
        raise ValueError(
            f"{name} holds a cell, line or document of over {MAX_CELL / 1e6:g} MB, which is the limit. "
            "Split it into documents."
        )


def checked_blocks(stream: Any, name: str, cell_end: bytes) -> Iterator[bytes]:
    """Blocks that end with a line where they can. A long run without the pattern `cell_end` is refused."""
    find_end, run = re.compile(cell_end).search, 0
    while block := stream.read(_BLOCK) + stream.readline(_BLOCK):
        run = 0 if find_end(block) else run + len(block)
        check_cell(run, name)
        yield block


class _Unpacking(io.RawIOBase):
    """Counts what is unpacked, and names the file when that fails."""

    def __init__(self, stream: Any, name: str, packed_size: int) -> None:
        self._stream, self._name, self._packed_size, self._size = stream, name, packed_size, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self._stream.readinto(buffer)
        except (EOFError, OSError, zlib.error, lzma.LZMAError):
            raise ValueError(f"{self._name} is cut short or damaged. Copy or write it again.") from None
        self._size += size
        check_unpacked(self._size, self._packed_size, self._name)
        return size
