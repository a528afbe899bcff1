"""A list that moves to a temporary file as it grows, so that a stream can be read again."""

import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")
_BYTES_IN_MEMORY = 100_000_000


class Spool(Generic[Item]):
    """Any number of passes may run at once. The file has no name, and goes with the object."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115 (closed by the finalizer)
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._offsets = [0]
        for item in items:
            self.append(item)

    def append(self, item: Item) -> None:
        with self._lock:
            self._file.seek(self._offsets[-1])
            pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
            self._offsets.append(self._file.tell())

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __iter__(self) -> Iterator[Item]:
        for offset in self._offsets[:-1]:
            with self._lock:
                self._file.seek(offset)
                item = pickle.load(self._file)
            yield item

    def __reduce__(self) -> tuple[Any, ...]:
        return Spool, (list(self),)
