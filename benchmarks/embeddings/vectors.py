"""The corpora, and a folder that keeps their vectors as NAME.npy."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from gensim_rg.runtime.atomic import atomic_path

from ..accuracy.cases import FAMILIES, RAW_FAMILIES, Case, Sample, _right_range, _some_classes, raw_sample
from ..corpora import read_labelled

ENGLISH = (
    "amazon_products", "arxiv_abstracts", "banking77", "bills_titles", "congress_titles", "dblp", "dbpedia14",
    "huffpost", "hwu64", "stackexchange_titles", "symptom2disease", "wikitext_paragraphs",
)  # fmt: skip
OTHERS = (
    "csldcp_zh", "masakha_am", "masakha_fr", "masakha_ha", "masakha_sw", "sib200_ru", "thucnews_zh",
    "tnews_zh",
)  # fmt: skip
TOKENISED = {  # fewer of the longer texts, which are slow to encode
    "20ng": 3000, "agnews4": 8000, "bbc5": 800, "googlenews152": 5000, "ohsumed23": 1500, "r8": 1500,
    "stackoverflow20": 20_000,
}  # fmt: skip
_FOR_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
GROUPS = {  # the corpora with how many of their rows are used, and their encoder
    "english": (dict.fromkeys(ENGLISH, 5000), _FOR_ENGLISH),
    "others": (dict.fromkeys(OTHERS, 2000), "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"),
    "tokenised": (TOKENISED, _FOR_ENGLISH),
}
LADDERS = {  # the numbers of classes in further cases for the fit
    "amazon_products": (6, 20), "arxiv_abstracts": (3,), "banking77": (5, 20), "bills_titles": (4, 12),
    "congress_titles": (6,), "dbpedia14": (3, 7), "huffpost": (4, 12), "hwu64": (4, 10, 30),
    "stackexchange_titles": (5, 15, 45), "symptom2disease": (4, 10), "wikitext_paragraphs": (4, 12, 36),
}  # fmt: skip
_LADDER_CLASS_SIZE = 200


@dataclass(frozen=True)
class Encoded(Sample):
    vectors: np.ndarray
    name: str = ""


def cases(corpora: Path, folder: Path, group: str) -> list[Case]:
    (sizes, encoder), families = GROUPS[group], FAMILIES | RAW_FAMILIES
    return [
        Case(name, group, families[name], partial(_encoded, corpora, folder, name, encoder, size))
        for name, size in sizes.items()
    ]


def ladders(whole: list[Case]) -> list[Case]:
    return [
        Case(f"{case.name}-{size}", "ladder", case.family, partial(_some, case, size))
        for case in whole
        for size in LADDERS.get(case.name, ())
    ]


def _some(case: Case, num_classes: int) -> Encoded:
    whole = case.load()
    rows = _some_classes(np.unique(whole.labels, return_inverse=True)[1], num_classes, _LADDER_CLASS_SIZE)
    labels = whole.labels[rows]
    return Encoded(
        [whole.documents[row] for row in rows], labels, [_right_range(labels)], whole.vectors[rows]
    )


def _encoded(corpora: Path, folder: Path, name: str, encoder: str, num_rows: int) -> Encoded:
    read = _joined_tokens if name in TOKENISED else raw_sample
    sample, path = read(corpora, name, num_rows), folder / f"{name}.npy"
    if not path.exists():
        from sentence_transformers import SentenceTransformer

        folder.mkdir(parents=True, exist_ok=True)
        with atomic_path(path) as scratch:
            np.save(scratch, SentenceTransformer(encoder).encode(sample.documents))
    return Encoded(**vars(sample), vectors=np.load(path), name=name)


def _joined_tokens(corpora: Path, name: str, num_rows: int) -> Sample:
    labels, texts = read_labelled(corpora, name)
    rows = np.random.default_rng(0).permutation(len(texts))[:num_rows]  # the files are sorted by class
    classes = np.array(labels)[rows]
    return Sample([" ".join(texts[row]) for row in rows], classes, [_right_range(classes)])


def enlarged(parts: list[Encoded], size: int) -> Encoded:
    """For timing only: each document joins two of one class, and has their mean vector."""
    rng = np.random.default_rng(0)
    texts, vectors = (
        [text for part in parts for text in part.documents],
        np.vstack([p.vectors for p in parts]),
    )
    labels = np.concatenate([np.char.add(f"{number}/", part.labels) for number, part in enumerate(parts)])
    _, classes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    first = rng.integers(len(texts), size=size)
    own = classes[first]
    second = np.argsort(classes)[(sizes.cumsum() - sizes)[own] + rng.integers(sizes[own])]
    joined = [f"{texts[a]} {texts[b]}" for a, b in zip(first, second, strict=True)]
    return Encoded(joined, labels[first], [(len(sizes), len(sizes))], (vectors[first] + vectors[second]) / 2)
