"""MALLET's `--output-state` file: both priors, then a line for each token."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from os.path import commonprefix
from pathlib import Path

import numpy as np
from scipy import sparse

from gensim_rg.inputs.corpus import Corpus, as_corpus, compact
from gensim_rg.inputs.streams import open_bytes
from gensim_rg.inputs.trained.adapter import Adapter
from gensim_rg.inputs.trained.solution import TopicSolution
from gensim_rg.inputs.vocabulary import read_vocabulary

_HEADER = b"#doc source pos typeindex type topic"
_ASSIGNMENT = re.compile(r"(\d+) (.*) (\d+)\n")
_UP_TO_FIRST_POSITION = re.compile(r".* (?=0 \d+ .* \d+$)")


class MalletStateAdapter(Adapter):
    """Recounts the assignments, and merges by Eq. 9. Empty documents leave no trace in the file."""

    def solution(self) -> TopicSolution:
        path = Path(self.model)
        if not os.path.isfile(path):  # noqa: PTH113 (a text may be too long for a name)
            raise ValueError(
                f"There is no file {str(path)[:200]}. Pass a trained model, or a MALLET state file's path. "
                "Documents go in corpus=."
            )
        with open_bytes(path) as stream:
            if stream.readline(2 * len(_HEADER)).rstrip() != _HEADER:
                raise ValueError(
                    f"{path} is not a MALLET state file (see its --output-state). Other saved models can run "
                    "code when read, so load them yourself, as with LdaModel.load, and pass the model. "
                    "Documents go in corpus=."
                )
            try:
                return _read_state(io.TextIOWrapper(stream, encoding="utf-8"))
            except UnicodeDecodeError:
                raise ValueError(f"{path} is not UTF-8. Run MALLET with -Dfile.encoding=UTF-8.") from None
            except ValueError as error:
                raise ValueError(f"Cannot read the MALLET state {path}: {error}") from None


def _read_state(lines: Iterator[str]) -> TopicSolution:
    alpha, beta = _prior(lines, "alpha"), _prior(lines, "beta")
    # Each distinct "id word topic" is counted as if it were a word, so it is parsed only once.
    assignments = as_corpus(_documents(lines))
    words: dict[int, str] = {}
    cells = []
    for assignment in assignments.vocabulary or ():
        parts = _ASSIGNMENT.fullmatch(assignment)
        if not parts or int(parts[3]) >= len(alpha) or words.setdefault(int(parts[1]), parts[2]) != parts[2]:
            raise ValueError(f"the line ending in {assignment.strip()!r} is damaged.")
        cells.append((int(parts[3]), int(parts[1])))
    vocabulary = read_vocabulary(words)
    topics, ids = np.array(cells).T
    counts = sparse.coo_array((assignments.frequencies, (topics, ids)), shape=(len(alpha), max(words) + 1))
    word_of_assignment = sparse.csr_array((np.ones(len(ids), np.float32), (np.arange(len(ids)), ids)))
    corpus = Corpus(compact((assignments.counts @ word_of_assignment).sorted_indices()), vocabulary)
    return TopicSolution.from_counts(
        counts, beta[0], alpha, vocabulary=vocabulary, corpus=corpus, private_ids=True
    )


def _prior(lines: Iterator[str], name: str) -> list[float]:
    label, _, values = next(lines, "").partition(" : ")
    if label != f"#{name}" or not values.split():
        raise ValueError(f"its #{name} line is missing.")
    return [float(value) for value in values.split()]


def _documents(lines: Iterable[str]) -> Iterator[list[str]]:
    """Each document's lines, less the leading "document source position"."""
    for _, group in groupby(filter(str.strip, lines), key=lambda line: line.partition(" ")[0]):
        rows = list(group)
        # Source and word may both hold spaces, but a document's first lines first differ at the position.
        if len(rows) > 1:
            start = len(commonprefix(rows[:2]))
        else:
            start = match.end() if (match := _UP_TO_FIRST_POSITION.match(rows[0])) else 0
        yield [row[start:].partition(" ")[2] for row in rows]
