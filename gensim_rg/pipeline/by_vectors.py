"""The steps that `suggest` adds when documents come with vectors, or a model comes as clusters."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..engine.coupling.vectors import topic_sums, word_vectors
from ..engine.coupling.weighting import as_counts
from ..engine.embeddings.classifier import Centroids, Whitening
from ..engine.embeddings.space import centred, distinct_rows, has_separate_groups, has_topics
from ..engine.embeddings.weighing import words_over_vectors
from ..engine.labelling import WordLabeller
from ..inputs.sampling import SampledCorpus
from ..inputs.trained.solution import TopicSolution
from ..results.labels import main_topic
from ..results.tree import TopicTree
from ..runtime.arrays import Floats, Integers
from ..runtime.parallel import run_slices
from ..runtime.seeds import stream

SET_ASIDE = (
    "The embeddings were not used, because they follow these texts much less well than the words do. Check "
    "that the encoder knows their language, and that vectors are in the order of the rows."
)
_COMPARED_DOCUMENTS = 5000
_WEIGHED_DOCUMENTS, _FEWEST_WEIGHED = 3000, 4
_WORDS_KNOW_MORE = 1.25  # an encoder that knows the language stays near 1 or below


def weighed_embeddings(documents: SampledCorpus, seed: int) -> tuple[Floats | None, float]:
    """The sample's vectors, unless the words clearly know more, and the weight of the words' links."""
    if documents.rows.vectors is None:
        return None, 1
    embeddings, rng = documents.sample_vectors(), stream(seed, "weighing")
    distinct = distinct_rows(embeddings)
    rows = distinct[:_WEIGHED_DOCUMENTS]
    if len(rows) < _FEWEST_WEIGHED:
        return embeddings, 0
    points = centred(embeddings[rows])
    words = word_vectors(as_counts(documents.sample).counts[rows], documents.function_words, None)
    if (ratio := words_over_vectors(points, words, rng)) < _WORDS_KNOW_MORE:
        return embeddings, ratio**0.5
    # Vectors that hold no topics, or plain groups, give an answer of their own, whatever they describe.
    is_noise = not has_topics(embeddings[distinct], stream(seed, "significance"))
    return (embeddings, 0) if is_noise or has_separate_groups(points, rng) else (None, 1)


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
    """Entries of the record. `words_agreement` is the share of the sample that words alone label alike."""
    cut, vectors = tree.cut(num_topics), documents.sample_vectors(_COMPARED_DOCUMENTS)
    source = {"encoder": encoder, "dimensions": vectors.shape[1]}
    if cut.labeller is None:
        return {"unused_embeddings": source}
    by_vectors = main_topic(cut.labeller.mixtures(vectors))
    counts = documents.sample.counts[:_COMPARED_DOCUMENTS]
    by_words = main_topic(WordLabeller(cut.counts, cut.salience).mixtures(counts))
    agreement = (by_words == by_vectors)[by_vectors >= 0].mean()
    return {"embeddings": source | {"words_agreement": round(float(agreement), 3)}}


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
