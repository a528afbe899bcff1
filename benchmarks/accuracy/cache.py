"""Results on disk, one file a measurement, so that an interrupted run goes on where it stopped."""

import functools
import hashlib
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import joblib
from tqdm import tqdm

import gensim_rg
from gensim_rg.runtime.atomic import atomic_path

from .cases import Case, Sample

_FOLDER = Path(".benchmark-cache", "accuracy")
_DECIDING_CODE = (
    "engine/**/*.py",
    "inputs/**/*.py",
    "pipeline/by_*.py",
    "pipeline/choice.py",
    "pipeline/whole_corpus.py",
)


@functools.cache
def code_version() -> str:
    """A hash of the code that decides our answers, so that a change to it is measured afresh."""
    root = Path(gensim_rg.__file__).parent
    paths = sorted(path for pattern in _DECIDING_CODE for path in root.glob(pattern))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:8]


def measure(
    key: str, function: Callable[[Sample], dict], cases: Iterable[Case], jobs: int
) -> list[dict[str, Any]]:
    """`function` of each case on one thread, with the case's own facts."""
    cases, folder = list(cases), _FOLDER / key
    folder.mkdir(parents=True, exist_ok=True)
    missing = [case for case in cases if not (folder / f"{case.name}.json").exists()]
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        running = joblib.Parallel(jobs, return_as="generator")(
            joblib.delayed(_measure_one)(function, case, folder) for case in missing
        )
        list(tqdm(running, key, len(missing), disable=None))
    return [json.loads((folder / f"{case.name}.json").read_text()) for case in cases]


def _measure_one(function: Callable[[Sample], dict], case: Case, folder: Path) -> None:
    sample = case.load()
    row = function(sample) | {
        "name": case.name,
        "group": case.group,
        "family": case.family,
        "ranges": sample.ranges,
    }
    with atomic_path(folder / f"{case.name}.json") as path:
        path.write_text(json.dumps(row))
