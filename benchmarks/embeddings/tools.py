"""Each tool with its defaults, from documents and vectors to labels."""

import numpy as np

from gensim_rg.engine.coupling.vectors import nearest_topics, topic_sums, unit_rows

from ..accuracy.ours import match, quietly_suggest
from .vectors import Encoded

OURS, PEERS = "gensim_rg", ("BERTopic", "EVoC")


def _ours(texts: list[str], vectors: np.ndarray | None) -> tuple[np.ndarray, dict]:
    found = quietly_suggest(corpus=texts, embeddings=vectors)
    facts = {
        "answer": found.num_topics,
        "interval": found.interval,
        "is_clear": found.is_clear,
        "found": found,
    }
    return found.labels(), facts | found.record.get("embeddings", {})


def _words(texts: list[str], vectors: np.ndarray) -> tuple[np.ndarray, dict]:
    return _ours(texts, None)


def _bertopic(texts: list[str], vectors: np.ndarray) -> tuple[np.ndarray, dict]:
    from bertopic import BERTopic

    np.random.seed(0)  # noqa: NPY002 (UMAP's default draws from it)
    return np.array(BERTopic().fit_transform(texts, vectors)[0]), {}


def _evoc(texts: list[str], vectors: np.ndarray) -> tuple[np.ndarray, dict]:
    from evoc import EVoC

    return EVoC(random_state=0).fit_predict(vectors), {}


TOOLS = {OURS: _ours, "words only": _words, "BERTopic": _bertopic, "EVoC": _evoc}


def evidence(sample: Encoded) -> dict:
    found = quietly_suggest(corpus=sample.documents, embeddings=sample.vectors)
    return {"evidence": {name: each.tolist() for name, each in vars(found.evidence).items()}}


def run(tool: str, left_out: dict[str, tuple], sample: Encoded) -> dict:
    """Our labels are also scored at the size in `left_out`, if it has this corpus."""
    labels, facts = TOOLS[tool](sample.documents, sample.vectors.copy())
    found = facts.pop("found", None)
    if tool in PEERS:
        facts["filled"] = match(sample, _filled(labels, sample.vectors))
    elif tool == OURS and sample.name in left_out:
        other, interval = left_out[sample.name]
        scores = match(sample, found.labels(min(other, found.tree.size)))
        facts["left out"] = scores | {"answer": other, "interval": interval}
    outliers = float((labels < 0).mean())
    return {"answer": max(int(labels.max()) + 1, 1), "outliers": outliers, **match(sample, labels), **facts}


def _filled(labels: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Each outlier goes to the nearest centroid."""
    if labels.max() < 0:
        return labels
    points = unit_rows(vectors)
    sums = topic_sums(points, labels + 1, labels.max() + 2)[1:]
    return np.where(labels < 0, nearest_topics(points, sums)[0], labels)
