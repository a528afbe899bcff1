"""Writing a file whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_path(destination: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path of the same name; on success, move it and its side files into place.

    A file that is replaced keeps its permissions, and a new side file takes those of the main one.
    """
    target = Path(destination).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {destination}: its folder does not exist.")
    if target.is_dir():
        raise IsADirectoryError(f"Cannot write {destination}: it is a folder.")
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=target.parent) as scratch:
        yield Path(scratch, target.name)
        for written in sorted(Path(scratch).iterdir(), key=lambda path: path.name == target.name):
            with written.open("rb+") as stream:
                os.fsync(stream.fileno())
            final = target.with_name(written.name)
            if former := next(filter(Path.is_file, (final, target)), None):
                shutil.copymode(former, written)
            written.replace(final)
