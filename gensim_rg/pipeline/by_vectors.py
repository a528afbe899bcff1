"""The steps that `suggest` adds when documents come with vectors, or a model comes as clusters."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..engine.coupling.vectors import topic_sums
from ..engine.embeddings.classifier import Centroids, Whitening
from ..engine.labelling import WordLabeller
from ..inputs.sampling import SampledCorpus
from ..inputs.trained.solution import TopicSolution
from ..results.labels import main_topic
from ..results.tree import TopicTree
from ..runtime.arrays import Floats, Integers
from ..runtime.parallel import run_slices

_COMPARED_DOCUMENTS = 5000


def with_classifier(tree: TopicTree, vectors: Floats, labels: Sequence[Integers], chosen: int) -> TopicTree:
    """`labels` are the documents' topics at each stage. Those of stage `chosen` set the whitening."""
    whitening = Whitening.fit(vectors, labels[chosen])
    whitened = whitening(vectors)
    stages = run_slices(
        lambda job: replace(job[0], centroids=Centroids.fit(whitened, job[1], len(job[0].nodes))),
        list(zip(tree.stages, labels, strict=True)),
    )
    return replace(tree, stages=tuple(stages), whitening=whitening)


def describe_vectors(
    tree: TopicTree, num_topics: int, documents: SampledCorpus, encoder: str | None
) -> dict[str, Any]:
    """For the record. `words_agreement` is the share of the sample that words alone label alike."""
    cut, vectors = tree.cut(num_topics), documents.sample_vectors(_COMPARED_DOCUMENTS)
    assert cut.labeller is not None
    by_vectors = main_topic(cut.labeller.mixtures(vectors))
    counts = documents.sample.counts[:_COMPARED_DOCUMENTS]
    by_words = main_topic(WordLabeller(cut.counts, cut.salience).mixtures(counts))
    agreement = (by_words == by_vectors)[by_vectors >= 0].mean()
    return {"encoder": encoder, "dimensions": vectors.shape[1], "words_agreement": round(float(agreement), 3)}


def counted_clusters(solution: TopicSolution, documents: SampledCorpus, name: str) -> TopicSolution:
    """A model that assigns whole documents, with its topics' words counted as we read them."""
    clusters, rows = solution.assignments, documents.rows
    assert clusters is not None
    if len(clusters) != len(rows):
        raise ValueError(
            f"Model {name!r} was fitted on {len(clusters):,} documents, but the corpus has {len(rows):,} "
            "rows. Pass the documents that it was fitted on, in the same order."
        )
    counts, start = np.zeros((solution.num_topics + 1, rows.num_words)), 0
    for chunk in rows.chunks():
        own = clusters[start : (start := start + chunk.num_documents)]
        counts += topic_sums(chunk.counts, own + 1, len(counts))
    counted = TopicSolution.from_counts(counts[1:], 0.0, merge="plsa", vocabulary=rows.vocabulary)
    return replace(counted, assignments=clusters)
