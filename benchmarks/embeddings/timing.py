"""Each tool's time from texts and vectors to labels, in a new process, after a first run that compiles."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from ..accuracy.cases import Case
from ..markdown import markdown
from .tools import TOOLS
from .vectors import enlarged

SMALL, LARGE = 5000, 100_000
_JOINED = ("banking77", "congress_titles", "dblp", "huffpost", "hwu64", "stackexchange_titles")
_WARMING_ROWS = 4500  # past the size at which UMAP turns to approximate neighbours, which it compiles


def table(tools: list[str], cases: list[Case], with_large: bool) -> str:
    lines = []
    for tool in tools:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            lines += process.submit(_lines, tool, cases, with_large).result()
    return markdown(("Tool", "Documents", "Seconds", "CPU s", "The process's peak GB"), lines)


def _lines(tool: str, cases: list[Case], with_large: bool) -> list[tuple]:
    samples = [case.load() for case in cases]
    groups = {SMALL: [each for each in samples if len(each.documents) == SMALL]}
    if with_large:
        groups[LARGE] = [enlarged([each for each in samples if each.name in _JOINED], LARGE)]
    first = groups[SMALL][0]
    TOOLS[tool](first.documents[:_WARMING_ROWS], first.vectors[:_WARMING_ROWS].copy())
    lines = []
    for size, group in groups.items():
        start = _clocks()
        for sample in group:
            TOOLS[tool](sample.documents, sample.vectors)
        seconds, peak = (_clocks() - start) / len(group), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        lines.append((tool, f"{size:,}", *(f"{each:.1f}" for each in (*seconds, peak / 1e6))))
    return lines


def _clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.process_time()])
