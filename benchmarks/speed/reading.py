"""Reading and cleaning a large CSV file, beside gensim's usual recipe."""

import csv
import random
import sys
import tempfile
import time
from pathlib import Path

from ..corpora import read_labelled
from .clock import process

ROWS = 1_000_000
_WORDS_PER_ROW = 20
_GRAMMAR = ("the", "of", "and", "to", "in", "is", "it", "that", "was", "for", "with", "but", "this", "I")
_ENDINGS = ("",) * 17 + (",", ".", "!")


def measure(corpora: Path, rows: int = ROWS) -> list[tuple[str, ...]]:
    """Each reader runs in a process of its own, and reports the CPU time that it took after its imports."""
    with tempfile.TemporaryDirectory() as scratch:
        write_reviews(path := Path(scratch, "reviews.csv"), corpora, rows)
        runs = {name: process(sys.executable, "-m", __name__, name, path) for name in ("gensim-rg", "gensim")}
        size = f"{rows:,} rows, {path.stat().st_size / 1e6:,.0f} MB"
    return [(name, size, f"{float(printed):.1f}", f"{peak:.2f}") for name, (_, peak, printed) in runs.items()]


def write_reviews(path: Path, corpora: Path, rows: int) -> None:
    """Stretches of film reviews with grammar and punctuation put back, and a link or handle in some."""
    words = [word for text in read_labelled(corpora, "timing_imdb")[1] for word in text]
    draw = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "stars", "review"])
        for row in range(rows):
            start = draw.randrange(len(words) - _WORDS_PER_ROW)
            parts = zip(
                draw.choices(_GRAMMAR, k=_WORDS_PER_ROW),
                words[start : start + _WORDS_PER_ROW],
                draw.choices(_ENDINGS, k=_WORDS_PER_ROW),
                strict=True,
            )
            text = " ".join(f"{grammar} {word}{ending}" for grammar, word, ending in parts).capitalize()
            extra = {0: f" https://example.org/{row}", 1: f" @user{row}", 2: " &amp; more<br>"}.get(
                row % 20, ""
            )
            writer.writerow([row, row % 5 + 1, text + extra])


def _ours(path: str) -> float:
    """All that `suggest` does before it fits: the vocabulary, every row's counts, copies and the sample."""
    from gensim_rg.inputs.documents import CorpusOptions, sample_documents

    start, options = time.process_time(), CorpusOptions()
    sample_documents(options.open(path), None, options, 0)
    return time.process_time() - start


def _gensim(path: str) -> float:
    """One streamed pass, which gives the vocabulary alone."""
    from gensim.corpora import Dictionary
    from gensim.utils import simple_preprocess

    start = time.process_time()
    with Path(path).open(encoding="utf-8", newline="") as file:
        Dictionary(simple_preprocess(row[2]) for row in csv.reader(file))
    return time.process_time() - start


if __name__ == "__main__":
    print({"gensim-rg": _ours, "gensim": _gensim}[sys.argv[1]](sys.argv[2]))
