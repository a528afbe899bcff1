"""The process in which a tomotopy file is loaded: CLASS MODEL_FILE ANSWER_FILE."""

import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tomotopy

from .adapter import adapt
from .solution import TopicSolution

_BASE_BYTES = 4 << 30  # holds the counters of the largest model that we accept
_BYTES_PER_FILE_BYTE = 20


@contextmanager
def _memory_limit(num_bytes: int) -> Iterator[None]:
    """A damaged size field can make tomotopy fill the machine's memory. Only Linux enforces a limit."""
    if sys.platform != "linux":
        yield
        return
    import resource

    before = resource.getrlimit(resource.RLIMIT_DATA)
    if before[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (num_bytes, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_DATA, before)


def _read(class_name: str, path: str) -> TopicSolution | str:
    """The model's solution, or the reason why it has none."""
    with _memory_limit(_BASE_BYTES + _BYTES_PER_FILE_BYTE * Path(path).stat().st_size):
        model = getattr(tomotopy, class_name).load(path)
    try:
        return adapt(model)
    except ValueError as error:
        return str(error)


if __name__ == "__main__":
    Path(sys.argv[3]).write_bytes(pickle.dumps(_read(sys.argv[1], sys.argv[2])))
