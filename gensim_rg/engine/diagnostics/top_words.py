"""Whether a topic's top words belong together, and to it alone. `top` lists each topic's ids, best first."""

from collections.abc import Sequence

import numpy as np

from ...inputs.corpus import Corpus
from ...runtime.arrays import Floats, Integers
from ..coupling.weighting import with_values

_EPSILON = 1e-12  # gensim's, for words that never meet


def coherence(corpus: Corpus, top: Sequence[Integers]) -> tuple[float, float]:
    """UMass and NPMI, from the documents that words share. Each is a mean over pairs, then over topics."""
    by_topic = []
    for ids in top:
        rows = corpus.by_word[ids]
        present = with_values(rows, np.ones(rows.nnz))[np.diff(rows.indptr) > 0]
        if present.shape[0] > 1:
            together = (present @ present.T).toarray().astype(np.float64) / corpus.num_documents
            later, earlier = np.tril_indices(len(together), -1)
            joint, alone = np.log(together[later, earlier] + _EPSILON), np.log(together.diagonal())
            npmi = (alone[later] + alone[earlier] - joint) / joint
            by_topic.append([(joint - alone[earlier]).mean(), npmi.mean()])
    umass, npmi = np.mean(by_topic, axis=0) if by_topic else (np.nan, np.nan)
    return float(umass), float(npmi)


def exclusivity(topics: Floats, top: Sequence[Integers]) -> float:
    """A top word's rate in its topic over the sum of its rates in all topics, averaged as `coherence` is."""
    rates = topics / np.maximum(topics.sum(axis=1, keepdims=True), 1e-30)
    totals = rates.sum(axis=0)
    by_topic = [(own[ids] / totals[ids]).mean() for own, ids in zip(rates, top, strict=True) if len(ids)]
    return float(np.mean(by_topic)) if by_topic else np.nan
