"""Loading a tomotopy file, on which tomotopy aborts or spins for ever if it is wrong or cut short."""

import mmap
import os
import pickle
import re
import struct
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from .solution import TopicSolution

FIELD_MARK = b"TPTK"
# A field: the mark, a version, its size from here on, its name's length, the fields to follow, its name.
_FIELD_HEAD = struct.Struct("<8xQ4xI")
_START_SECONDS = 30
_BYTES_PER_SECOND = 1_000_000  # far slower than any real load
_CLASS_BY_TAG = {
    b"LDA": "LDAModel",
    b"DMR": "DMRModel",
    b"CTM": "CTModel",
    b"LLDA": "LLDAModel",
    b"PLDA": "PLDAModel",
    b"SLDA": "SLDAModel",
    b"PTM": "PTModel",
    b"hLDA": "HLDAModel",
    b"DTM": "DTModel",
}
# Classes that share a tag differ in the names of their fields. The first match wins.
_CLASS_BY_FIELD = {
    "LDAModel": {b"K2": "PAModel or HPAModel", b"alphaL": "MGLDAModel", b"gamma": "HDPModel"},
    "DMRModel": {b"sigma0": "GDMRModel"},
}
_NOT_FLAT = {"PAModel or HPAModel", "MGLDAModel", "HLDAModel", "DTModel"}


def load_tomotopy(path: Path) -> TopicSolution:
    """Check the file's outline, then load it in a child process with a time limit."""
    if find_spec("tomotopy") is None:
        raise ValueError(f'{path} is a tomotopy model. Install "gensim-rg[tomotopy]" to read it.')
    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        class_name, is_cut_short = _class_name(content), _ends_among_fields(content)
    if class_name is None:
        raise ValueError(f"{path} is not a tomotopy model that can be read. If it is packed, unpack it.")
    if class_name in _NOT_FLAT:
        raise ValueError(f"{path} is a tomotopy {class_name}, which has no single flat list of topics.")
    outcome = None if is_cut_short else _load_in_child(class_name, path)
    if not isinstance(outcome, TopicSolution):
        raise ValueError(f"{path}: {outcome or 'This tomotopy file is cut short or damaged. Save it again.'}")
    return outcome


def _load_in_child(class_name: str, path: Path) -> TopicSolution | str | None:
    """The solution, the adapter's reason for refusing it, or None if tomotopy failed."""
    seconds = _START_SECONDS + path.stat().st_size / _BYTES_PER_SECOND
    environment = os.environ | {
        "OPENBLAS_NUM_THREADS": "1"
    }  # threads' buffers count against its memory limit
    with tempfile.TemporaryDirectory() as scratch:
        answer = Path(scratch, "answer")
        # -P keeps modules in the working folder from being imported.
        child = [sys.executable, "-P", "-m", f"{__package__}.tomotopy_child"]
        try:
            subprocess.run(
                [*child, class_name, path, answer],
                capture_output=True,
                timeout=seconds,
                check=True,
                env=environment,
            )
        except subprocess.SubprocessError:
            return None
        outcome: TopicSolution | str = pickle.loads(answer.read_bytes())
    return outcome


def _class_name(content: mmap.mmap) -> str | None:
    """The exact class, since tomotopy's own search aborts at the first wrong guess."""
    class_name = _CLASS_BY_TAG.get(content[:4].rstrip(b"\0"))
    for field, subclass_name in _CLASS_BY_FIELD.get(class_name or "", {}).items():
        # The head keeps a word of the vocabulary from passing for a field's name.
        if re.search(b"(?s)%b.{20}%b\0" % (FIELD_MARK, field), content):
            return subclass_name
    return class_name


def _ends_among_fields(content: mmap.mmap) -> bool:
    """Whether the last field is incomplete or announces another, which tomotopy would wait for."""
    start = content.rfind(FIELD_MARK, 0)
    if start < 0 or start + _FIELD_HEAD.size > len(content):
        return True
    size, fields_to_follow = _FIELD_HEAD.unpack_from(content, start)
    return bool(fields_to_follow or start + 8 + size > len(content))
