"""Successive modelling: the slow search, with one fit for each T, that renormalization replaces."""

import json
import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, NamedTuple

import joblib
import numpy as np

from ..engine.renyi.entropy import measure
from ..inputs.corpus import Corpus
from ..inputs.tokens import Tokens
from ..inputs.trained.adapter import adapt
from ..models.families import FAMILIES
from ..results.curve import Curve
from ..runtime.atomic import atomic_path
from ..runtime.blas import limited_blas
from ..runtime.limits import check_model_size, whole_number
from ..runtime.parallel import run_jobs
from ..runtime.progress import progress
from ..runtime.seeds import RandomState, as_seed
from ..runtime.warning import warn


class _Point(NamedTuple):
    """All that a curve needs from one fit."""

    num_topics: int
    live: int
    density: float
    energy: float


# For each sweep that this process has begun and not finished: the sizes wanted, and the points so far.
_unfinished: dict[str, tuple[set[int], dict[int, _Point]]] = {}


@limited_blas()
def sweep(
    corpus: Any,
    num_topics: Iterable[int] = range(2, 101),
    model: Literal["plsa", "vlda", "glda", "gensim", "tomotopy"] = "plsa",
    *,
    id2word: Any = None,
    random_state: RandomState = 0,
    cache: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Curve:
    """Fit one model for each number of topics, in parallel, and measure its Renyi entropy.

    An interrupted sweep keeps its finished fits: repeat the call to go on. They are kept in memory,
    and also in `cache` if one is given. `joblib.parallel_config` chooses where the fits run, such as
    on a Dask cluster; that does not change the result.

    Parameters
    ----------
    corpus : in any form that `suggest` takes; read once.
    model : `PlsaModel`, `VldaModel` or `GldaModel`, which are the paper's three, or a library's LDA.
    random_state : the seed of every fit, so a point does not depend on the rest of the grid.
    cache : a folder in which each finished fit leaves a small file, for any later process to reuse.
    options : passed to the model, such as `window=0` for "glda". "gensim" makes 10 `passes` of batch
        EM and "tomotopy" 200 `iterations` unless told otherwise. Those that say how a path is read and
        text is cleaned work as in `suggest`, but "tomotopy" keeps its own `min_df`.

    Returns
    -------
    A Curve from the largest T down. Each point is measured on the fit's live topics.

    Examples
    --------
    >>> from gensim.test.utils import common_texts
    >>> rg.sweep(common_texts, num_topics=range(2, 5)).num_topics.tolist()
    [4, 3, 2]
    """
    if not isinstance(model, str) or model not in FAMILIES:
        raise ValueError(f"model must be one of {', '.join(map(repr, FAMILIES))}, not {model!r}.")
    sizes = _read_sizes(num_topics)
    seed = as_seed(random_state)
    reading, options = FAMILIES[model].split(options)
    documents = FAMILIES[model].read(corpus, id2word, reading, options)
    counts = (documents.corpus if isinstance(documents, Tokens) else documents).counts
    check_model_size(sizes[-1], counts.shape[1])

    order = documents.words if isinstance(documents, Tokens) else None
    inputs = (counts.shape, counts.indptr, counts.indices, counts.data, order, model, seed, options)
    fingerprint = joblib.hash((inputs, version("gensim-rg")))
    wanted, points = _unfinished.setdefault(fingerprint, (set(), {}))
    wanted.update(sizes)
    folder = None if cache is None else Path(cache, f"{model}-{fingerprint}")
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        for point in list(points.values()):
            _write(point, folder)
        saved = (_Point(**json.loads(path.read_bytes())) for path in folder.glob("*.json"))
        points.update({point.num_topics: point for point in saved})

    missing = [size for size in sizes if size not in points]
    fit = partial(_fit_point, model, documents, seed, options)
    try:
        with closing(run_jobs(fit, missing, holds_gil=FAMILIES[model].holds_gil, ordered=False)) as fits:
            for point in progress("Fitting each size", fits, total=len(missing)):
                points[point.num_topics] = point
                if folder:
                    _write(point, folder)
    except KeyboardInterrupt as interruption:
        done = sum(size in points for size in sizes)
        where = "" if folder else " in this process"
        interruption.add_note(f"{done} of {len(sizes)} fits are kept; repeat the call{where} to go on.")
        raise
    if wanted <= points.keys():  # a look at part of an interrupted sweep must not forget the rest
        _unfinished.pop(fingerprint, None)
    return _to_curve([points[size] for size in reversed(sizes)])


def _read_sizes(num_topics: Any) -> list[int]:
    if isinstance(num_topics, str) or not isinstance(num_topics, Iterable):
        raise TypeError(f"num_topics must list the sizes to fit, such as range(2, 51), not {num_topics!r}.")
    sizes = set()
    for value in num_topics:
        sizes.add(size := whole_number("Each of num_topics", value, 2))
        check_model_size(size, 1)
    if not sizes:
        raise ValueError("num_topics is empty; list the sizes to fit, such as range(2, 51).")
    return sorted(sizes)


def _fit_point(
    model: str, documents: Corpus | Tokens, seed: int, options: dict[str, Any], num_topics: int
) -> _Point:
    solution = adapt(FAMILIES[model].fit(documents, num_topics, seed, **options))
    density, energy = measure(solution.phi, solution.live) if len(solution.live) else (0.0, 0.0)
    return _Point(num_topics, len(solution.live), float(density), float(energy))


def _write(point: _Point, folder: Path) -> None:
    with atomic_path(folder / f"{point.num_topics}.json") as path:
        path.write_text(json.dumps(point._asdict()))


def _to_curve(points: list[_Point]) -> Curve:
    usable = [point for point in points if point.live >= 2]
    if not usable:
        raise ValueError("No fit kept two live topics, so there is no entropy to measure. Use more text.")
    if collapsed := [point.num_topics for point in reversed(points) if point.live < 2]:
        warn(f"The fits at T = {collapsed} kept fewer than two live topics, and are left out.")
    sizes, live, density, energy = map(np.array, zip(*usable, strict=True))
    return replace(Curve.from_runs(live, density, energy, "successive"), num_topics=sizes)
