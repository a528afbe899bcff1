"""Standard input and named pipes, for work that opens its source more than once."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path


@contextmanager
def rereadable(source: str) -> Iterator[str]:
    """The source itself, or a temporary copy of what a pipe holds."""
    path = Path(source)
    if source != "-" and (path.is_file() or path.is_dir()):
        yield source
        return
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "standard input" if source == "-" else path.name)
        with copy.open("wb") as target, ExitStack() as stack:
            shutil.copyfileobj(
                sys.stdin.buffer if source == "-" else stack.enter_context(path.open("rb")), target
            )
        yield str(copy)
