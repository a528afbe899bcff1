"""Checking, before any work, that the files to be written can be, and that none is an input."""

import os
import re
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None] = ()) -> None:
    """Refuse an output that is an input or another output under any name, or lies in an input folder.

    For a gensim model, read or written, list all of `gensim_files`. The input "-" is standard input.
    """
    targets = list(filter(None, outputs))
    if not targets:
        return
    taken = {_identity(path) for given in filter(None, inputs) for path in _reached_from(given)}
    for path in targets:
        target = path.resolve()
        if _identity(target) in taken:
            raise ValueError(f"Will not write {path}: this command already uses that file. Name another.")
        if target.exists() and not target.is_file():
            raise ValueError(f"Cannot write {path}: it is not an ordinary file.")
        if not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
            error = PermissionError if target.parent.is_dir() else FileNotFoundError
            raise error(f"Cannot write {path}: its folder does not exist or is read-only.")
        if _identity(target.parent) in taken:
            raise ValueError(
                f"Will not write {path}: it is inside the folder of documents, where the next run could "
                "read it as one. Name a file outside that folder."
            )
        taken.add(_identity(target))


def gensim_files(path: Path | None) -> list[Path]:
    """A saved LdaModel's file, and every side file that gensim may keep beside it."""
    if path is None:
        return []
    files: list[Path] = []
    for main in dict.fromkeys([path, path.resolve()] if path.is_symlink() else [path]):
        packing = main.suffix if main.suffix in (".gz", ".bz2") else ""
        stem, arrays = main.name.removesuffix(packing), "npz" if packing else "npy"
        state = f"{stem}.state{packing}"
        names = [state, f"{stem}.id2word{packing}"]
        names += [f"{main.name}.{array}.{arrays}" for array in ("expElogbeta", "alpha", "eta")]
        names += [f"{state}.{array}.{arrays}" for array in ("sstats", "eta")]
        files += map(main.with_name, names)
    return [path, *files]


def word_file_beside(path: Path) -> Path | None:
    """Where gensim, lda-c and the UCI collection put the words of a file of counts."""
    name = re.sub(r"\.(gz|bz2|xz)$", "", path.name)
    stem = Path(name).stem
    names = [f"{path.name}.vocab", f"{name}.vocab", f"{stem}.vocab", f"{stem}.tokens", "vocab.txt"]
    if name.startswith("docword"):
        names.insert(0, name.replace("docword", "vocab", 1))
    return next(filter(Path.is_file, map(path.with_name, names)), None)


def _reached_from(path: Path) -> Iterator[Path | int]:
    """The path, the word list that may be read with it, and everything below it, through links too."""
    if str(path) == "-":
        yield 0
        return
    yield path
    if path.is_file() and (words := word_file_beside(path)):
        yield words
    visited = set()
    for parent, folders, names in os.walk(path, followlinks=True):
        visited.add(_identity(Path(parent)))
        folders[:] = [name for name in folders if _identity(Path(parent, name)) not in visited]
        yield from (Path(parent, name) for name in folders + names)


def _identity(file: Path | int) -> Hashable:
    """The same for all the names of a file: links, and other letter cases where the system ignores them."""
    try:
        status = os.stat(file)  # noqa: PTH116 (also takes a descriptor)
    except OSError:
        return file if isinstance(file, int) else os.path.realpath(file)
    return status.st_dev, status.st_ino
