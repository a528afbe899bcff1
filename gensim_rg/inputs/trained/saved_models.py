"""Loading the files named by --model. The library itself never unpickles a path."""

from pathlib import Path
from typing import Any

from ..streams import open_bytes
from .adapter import adapt
from .solution import TopicSolution
from .tomotopy_files import FIELD_MARK, load_tomotopy

PICKLE_MARK = b"\x80"


def load_solution(path: Path) -> TopicSolution:
    """Read a gensim model, a tomotopy model or a MALLET state, told apart by their first bytes."""
    with open_bytes(path) as stream:
        start = stream.read(16)
    if start.startswith(b"#doc "):
        return adapt(path)
    if FIELD_MARK in start:
        return load_tomotopy(path)
    if start.startswith((PICKLE_MARK, b"BZh")):
        return adapt(load_gensim(path))
    raise ValueError(f"{path} is not a saved gensim or tomotopy model, nor a MALLET state file.")


def load_gensim(path: Path) -> Any:
    """Unpickle a saved gensim object, with the side files that only its own class knows to read."""
    from gensim import utils

    name = str(path.absolute())  # gensim would take some relative names for URLs
    try:
        saved = utils.unpickle(name)
        is_whole = not isinstance(saved, utils.SaveLoad) or getattr(saved, "state", None) is not None
        return saved if is_whole else type(saved).load(name)
    except Exception as error:  # a damaged pickle can raise anything
        raise ValueError(f"Cannot load {path}, which is damaged or lacks a side file: {error}") from None
