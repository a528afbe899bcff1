"""The corpora of the accuracy benchmark, each with the range that counts as right."""

import functools
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse, stats

from gensim_rg.inputs.corpus import Corpus, as_corpus, compact

from ..corpora import read_labelled, read_raw
from ..planted import Planted, plant, plant_classes, plant_pairs, shuffle_tokens
from . import debian

# Corpora that share documents or a publisher form one family, and are left out of the tuning together.
FAMILIES = {
    "20ng": "20ng", "agnews4": "agnews", "bbc5": "bbc", "bbcsport5": "bbc", "brown15": "brown",
    "googlenews152": "googlenews", "lenta10": "lenta", "livedoor9": "livedoor", "ohsumed23": "ohsumed",
    "r8": "reuters", "r52": "reuters", "stackoverflow20": "stackoverflow", "tr41": "trec",
    "wiki63": "wikipedia", "wikischools": "wikipedia",
}  # fmt: skip
RAW_FAMILIES = {
    "amazon_products": "amazon", "arxiv_abstracts": "arxiv", "banking77": "banking77",
    "bills_summaries": "congress", "bills_titles": "congress", "congress_titles": "congress",
    "csldcp_zh": "csldcp", "cuisines": "cuisines", "dblp": "dblp", "dbpedia14": "dbpedia14",
    "huffpost": "huffpost", "hwu64": "hwu64", "masakha_am": "masakha", "masakha_fr": "masakha",
    "masakha_ha": "masakha", "masakha_sw": "masakha", "sib200_ru": "sib200",
    "stackexchange_titles": "stackexchange", "symptom2disease": "symptom2disease",
    "thucnews_zh": "chinese headlines", "tnews_zh": "chinese headlines", "wikitext_paragraphs": "wikipedia",
}  # fmt: skip
RAW_LADDERS = {  # the numbers of classes, and the most documents from each class
    "arxiv_abstracts": ((3,), (130,)),
    "banking77": ((4, 10, 30), (40, 200)),
    "bills_titles": ((4, 10, 30), (40, 200)),
    "congress_titles": ((4, 9), (300,)),
    "csldcp_zh": ((4, 10, 30), (30, 90)),
    "dbpedia14": ((3, 7), (40, 150)),
    "huffpost": ((4, 12), (150, 500)),
    "hwu64": ((4, 10, 30), (40, 200)),
    "masakha_ha": ((3,), (150,)),
    "stackexchange_titles": ((5, 15, 45), (130,)),
    "symptom2disease": ((4, 10), (50,)),
    "thucnews_zh": ((3, 6), (150, 1000)),
    "tnews_zh": ((4, 8), (300,)),
    "wikitext_paragraphs": ((4, 12, 36), (100,)),
}
_SCORED_AT_THE_COARSE_LEVEL = {"bills_summaries"}  # its fine classes have about ten documents
LADDER_CLASSES = {
    "20ng": (3, 4, 6, 8, 12, 16),
    "stackoverflow20": (3, 4, 6, 8, 12, 16),
    "googlenews152": (3, 5, 8, 13, 20, 30, 45),
    "wikischools": (3, 5, 8, 13, 20, 30, 45),
    "ohsumed23": (4, 10),
    "r52": (5, 15),
    "lenta10": (3, 6),
    "livedoor9": (3, 6),
}
LADDER_CLASS_SIZES = {  # at most this many documents from each class
    "20ng": (80, 400),
    "stackoverflow20": (150, 1000),
    "googlenews152": (40, 500),
    "wikischools": (20, 100),
    "ohsumed23": (60, 300),
    "r52": (50, 200),
    "lenta10": (100, 450),
    "livedoor9": (60, 300),
}
_DEBIAN_LADDER_CLASSES, _DEBIAN_CLASS_SIZE = (3, 6, 14, 28), 300
_SMALLEST_CLASS = 20
_MIN_DOCUMENTS_PER_WORD = 3


@dataclass(frozen=True)
class Sample:
    """Raw texts, token lists or counts, with their labels. An answer in any of the `ranges` is right."""

    documents: Any
    labels: np.ndarray
    ranges: list[tuple[float, float]]

    @property
    def num_tokens(self) -> int:
        """For token lists."""
        return sum(map(len, self.documents))

    def texts(self) -> list[list[str]]:
        """Token lists, for a sample that is not raw text."""
        is_counts = sparse.issparse(self.documents)
        return Planted(self.documents, self.labels).texts() if is_counts else self.documents


@dataclass(frozen=True)
class Case:
    name: str
    group: str
    family: str
    load: Callable[[], Sample]


@functools.lru_cache(maxsize=2)
def _read(folder: Path, name: str) -> tuple[Corpus, np.ndarray, list[list[str]]]:
    labels, texts = read_labelled(folder, name)
    return as_corpus(texts), np.unique(labels, return_inverse=True)[1], texts


def _subset(folder: Path, name: str, rows: np.ndarray | None = None) -> Sample:
    """A whole corpus, or some of its documents without the words that are then rare."""
    corpus, labels, texts = _read(folder, name)
    min_documents, rows = (1, np.arange(len(labels))) if rows is None else (_MIN_DOCUMENTS_PER_WORD, rows)
    rows = rows[np.random.default_rng(0).permutation(len(rows))]  # the files are sorted by class
    counts = corpus.counts[rows]
    columns = np.flatnonzero(np.bincount(counts.indices) >= min_documents)
    words = {corpus.vocabulary[column] for column in columns}
    kept = [[word for word in texts[row] if word in words] for row in rows]
    return Sample(kept, labels[rows], [_right_range(labels[rows])])


def _right_range(labels: np.ndarray) -> tuple[float, float]:
    """From the effective number of classes to their count."""
    sizes = np.unique(labels, return_counts=True)[1]
    return round(float(np.exp(stats.entropy(sizes))), 6), len(sizes)


def _some_classes(labels: np.ndarray, num_classes: int, class_size: int) -> np.ndarray:
    rng = np.random.default_rng([0, num_classes, class_size])
    classes = rng.choice(np.flatnonzero(np.bincount(labels) >= _SMALLEST_CLASS), num_classes, replace=False)
    return np.concatenate([rng.permutation(np.flatnonzero(labels == c))[:class_size] for c in classes])


def _ladder(folder: Path, name: str, num_classes: int, class_size: int) -> Sample:
    return _subset(folder, name, _some_classes(_read(folder, name)[1], num_classes, class_size))


def raw_sample(folder: Path, name: str, num_rows: int | None = None) -> Sample:
    """A corpus of raw text, or its first rows. Where labels have two levels, either is right."""
    labels, texts = (column[:num_rows] for column in read_raw(folder, name))
    fine, coarse = np.array(labels), np.array([label.split("/")[0] for label in labels])
    scored = coarse if name in _SCORED_AT_THE_COARSE_LEVEL else fine
    return Sample(texts, scored, sorted({_right_range(fine), _right_range(coarse)}))


def _raw_ladder(folder: Path, name: str, num_classes: int, class_size: int) -> Sample:
    whole = raw_sample(folder, name)
    rows = _some_classes(np.unique(whole.labels, return_inverse=True)[1], num_classes, class_size)
    return Sample(
        [whole.documents[row] for row in rows], whole.labels[rows], [_right_range(whole.labels[rows])]
    )


def _of_planted(corpus: Planted, num_topics: int) -> Sample:
    return Sample(compact(corpus.counts), corpus.labels, [(num_topics, num_topics)])


def _planted(num_topics: int, **settings: float) -> Sample:
    return _of_planted(plant(num_topics, seed=num_topics, **settings), num_topics)


def _classes(sizes: np.ndarray, *shape: int) -> Sample:
    return _of_planted(plant_classes(sizes, *shape, seed=len(sizes)), len(sizes))


def _pairs(sizes: np.ndarray, second_share: float) -> Sample:
    return _of_planted(plant_pairs(sizes, 5000, 60, 4000, second_share, seed=len(sizes)), len(sizes))


def _shuffled(load: Callable[[], Sample]) -> Sample:
    sample = load()
    return Sample(compact(shuffle_tokens(as_corpus(sample.documents).counts)), sample.labels, [(1, 1)])


def _with_copies(load: Callable[[], Sample], share: float) -> Sample:
    """This share of the documents again, every other copy with a word in front, as in a retweet."""
    sample = load()
    texts = sample.texts()
    rows = np.random.default_rng(0).integers(len(texts) // 10, size=round(share * len(texts)))
    copies = [["rt"] * (number % 2) + texts[row] for number, row in enumerate(rows)]
    return Sample(texts + copies, np.append(sample.labels, sample.labels[rows]), sample.ranges)


def real_cases(folder: Path) -> Iterator[Case]:
    """The labelled corpora, raw and tokenised, and ladders: random subsets of their classes."""
    for name, family in RAW_FAMILIES.items():
        yield Case(name, "raw", family, functools.partial(raw_sample, folder, name))
    for name, family in FAMILIES.items():
        yield Case(name, "tokenised", family, functools.partial(_subset, folder, name))
    for name, (class_counts, class_sizes) in RAW_LADDERS.items():
        for num_classes, size in itertools.product(class_counts, class_sizes):
            load = functools.partial(_raw_ladder, folder, name, num_classes, size)
            yield Case(f"{name}-{num_classes}x{size}", "raw ladder", RAW_FAMILIES[name], load)
    for name, class_counts in LADDER_CLASSES.items():
        for num_classes, size in itertools.product(class_counts, LADDER_CLASS_SIZES[name]):
            load = functools.partial(_ladder, folder, name, num_classes, size)
            yield Case(f"{name}-{num_classes}x{size}", "tokenised ladder", FAMILIES[name], load)


def debian_cases() -> Iterator[Case]:
    """Corpora that were made after the method was designed, most with very unequal classes, and ladders."""
    folder = debian.corpora_folder()
    for name in debian.SOURCES:
        family, num_labels = name.split("_")[0], len(set(read_raw(folder, name)[0]))
        yield Case(name, "Debian", family, functools.partial(raw_sample, folder, name))
        for num_classes in _DEBIAN_LADDER_CLASSES:
            if num_classes < num_labels - 1:
                load = functools.partial(_raw_ladder, folder, name, num_classes, _DEBIAN_CLASS_SIZE)
                yield Case(f"{name}-{num_classes}x{_DEBIAN_CLASS_SIZE}", "Debian ladder", family, load)


def planted_cases() -> Iterator[Case]:
    """Well-separated topics up to 40 and up to 150, then harder kinds, unequal sizes, copies, mixtures."""

    def case(group: str, num_topics: int, **settings: float) -> Case:
        name = "-".join([f"planted{num_topics}", *(f"{key}{value}" for key, value in settings.items())])
        return Case(name, group, "planted", functools.partial(_planted, num_topics, **settings))

    for num_topics in (2, 3, 5, 10, 20, 40):
        size = max(600, 50 * num_topics)
        for variation in (
            {},
            {"filler": 0.4},
            {"filler": 0.35, "filler_varies": True},
            {"skew": 0.7},
            {"burstiness": 0.4},
            {"alpha": 0.1},
        ):
            yield case("separated", num_topics, num_documents=size, **variation)
    yield case("separated", 3, num_documents=60, length=200)
    yield case("separated", 8, num_documents=200, length=1500, filler=0.3)
    yield case("separated", 6, num_documents=3000, length=8)
    yield case("separated", 25, num_documents=20_000, length=8)
    for num_topics in (60, 80, 100, 150):
        for variation in ({}, {"filler": 0.3}):
            yield case(
                "many", num_topics, num_documents=40 * num_topics, length=60, num_words=5000, **variation
            )
    for num_topics in (5, 12, 30):
        yield case("hard", num_topics, num_documents=1500, correlation=0.25)
        yield case("hard", num_topics, num_documents=1500, skew=1.2, filler=0.3, burstiness=0.3)
        yield case("hard", num_topics, num_documents=1500, alpha=0.5, eta=0.1)
        yield case("hard", num_topics, num_documents=4000, length=8, filler=0.4)
    for num_topics, themes in ((12, 3), (20, 4), (30, 5)):
        yield case("nested", num_topics, num_documents=2000, themes=themes)
    yield case("long tail", 100, num_documents=20_000, length=60, num_words=5000, skew=1.0)
    for num_topics, *shape in ((100, 20_000, 50, 5000), (100, 20_000, 20, 10_000), (30, 5000, 40, 3000)):
        load = functools.partial(_classes, 1 / np.arange(1, num_topics + 1), *shape)
        yield Case(f"tail{num_topics}-length{shape[1]}", "long tail", "planted", load)
    for share, num_topics, num_documents in ((90, 6, 1000), (94, 4, 2000), (97, 4, 5000), (95, 2, 600)):
        sizes = np.array([share] + [(100 - share) / (num_topics - 1)] * (num_topics - 1))
        load = functools.partial(_classes, sizes, num_documents, 40, 2000)
        yield Case(f"dominant{share}", "dominant", "planted", load)
    for num_topics, share in ((3, 3.0), (10, 1.0), (20, 0.05)):
        load = functools.partial(_with_copies, case("copies", num_topics, length=30).load, share)
        yield Case(f"planted{num_topics}-copies{share}", "copies", "planted", load)
    for num_topics, alpha, skew in itertools.product((8, 35), (0.15, 0.6), (0, 1)):
        yield case("mixed", num_topics, num_documents=5000, length=120, alpha=alpha, skew=skew, filler=0.2)
    kinds = {"even": np.ones(7), "dominant": np.array([75] + [5] * 5), "steep": np.arange(1, 46) ** -1.5}
    for (kind, sizes), share in itertools.product(kinds.items(), (0.2, 0.4)):
        yield Case(f"pairs-{kind}{share}", "mixed", "planted", functools.partial(_pairs, sizes, share))


def null_cases(folder: Path) -> Iterator[Case]:
    """Real and planted corpora with their tokens shuffled, and some of those with copies."""
    sources = [case for case in real_cases(folder) if case.group == "tokenised"] + list(planted_cases())[
        :63:10
    ]
    for number, case in enumerate(sources):
        load = functools.partial(_shuffled, case.load)
        yield Case(f"shuffled-{case.name}", "shuffled", case.family, load)
        if case.name in ("agnews4", "bbc5", "bbcsport5", "stackoverflow20") or number >= 20:
            for share in (0.05, 1.0):
                copied = functools.partial(_with_copies, load, share)
                yield Case(
                    f"shuffled-{case.name}-copies{share}", "shuffled, with copies", case.family, copied
                )
