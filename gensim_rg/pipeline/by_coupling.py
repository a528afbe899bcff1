"""The default criterion: from models and documents to a verdict, by the coupling flow."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from ..engine.coupling.flow import ladder
from ..engine.coupling.hierarchy import best_matches, link_levels
from ..engine.coupling.replication import STABLE
from ..engine.coupling.search import Search, search
from ..engine.coupling.significance import SIGNIFICANT, topic_signal
from ..engine.coupling.support import answer, other_scales
from ..engine.coupling.vectors import word_vectors
from ..engine.coupling.weighting import as_counts
from ..engine.coupling.word_counts import WordCounter
from ..engine.em import Factors
from ..engine.embeddings.links import joint_graph
from ..engine.embeddings.space import centred, distinct_rows, has_topics
from ..engine.labelling import salience_in
from ..engine.tree import Stage
from ..inputs.corpus import Corpus
from ..inputs.sampling import SampledCorpus
from ..inputs.spelling import spelling
from ..inputs.trained.alignment import word_counts_on
from ..inputs.trained.solution import TopicSolution
from ..inputs.vocabulary import words_or_ids
from ..results.curve import Curve
from ..results.suggestion import Estimate
from ..results.tree import TopicTree
from ..runtime.arrays import Floats, Integers, Mask
from ..runtime.parallel import run_slices
from ..runtime.progress import progress
from ..runtime.seeds import stream
from .by_vectors import weighed_embeddings, with_classifier
from .verdict import Verdict, disagreement, summed_tree

_FEW_DOCUMENTS, _FEWEST_DOCUMENTS = 30, 4
_STAGE_STEPS, _ANSWER_STEPS, _FOLDING_STEPS = 3, 10, 5
_WIDEST_ADVICE = 6  # the interval's high end over its low end


def by_coupling(
    solutions: dict[str, TopicSolution], curves: dict[str, Curve], documents: SampledCorpus, seed: int
) -> Verdict:
    """Renormalize all the models on the shared sample, pool their topics, and score every size."""
    sample, ignored = documents.sample, documents.function_words
    embeddings, word_weight = weighed_embeddings(documents, seed)
    if not _has_topics(documents, embeddings, stream(seed, "significance")):
        return _no_topics(solutions, curves, documents, embeddings)
    vectors = word_vectors(
        as_counts(sample).counts, ignored, sample.vocabulary and spelling(sample.vocabulary)
    )
    # The others share nothing with any document, or repeat a vector.
    linked = np.flatnonzero(np.diff(vectors.indptr)) if embeddings is None else distinct_rows(embeddings)
    if len(linked) < _FEWEST_DOCUMENTS:
        return _no_topics(solutions, curves, documents, embeddings)
    counter = WordCounter(Corpus(sample.counts[linked]), ignored)
    starts = {name: _start(each, counter, documents, linked) for name, each in solutions.items()}
    points = vectors[linked] if embeddings is None else centred(embeddings[linked])
    graph = None if embeddings is None else joint_graph(points, vectors[linked], word_weight)
    found = search(points, list(starts.values()), stream(seed, "flow"), graph, documents.sample_rows[linked])

    tuning = found.tuning
    supports = dict(zip(solutions, (each.support(tuning) for each in found.by_model), strict=True))
    estimates = {name: Estimate(*answer(own, tuning), curves[name], own) for name, own in supports.items()}
    support = found.evidence.support(tuning)
    num_topics, interval = answer(support, tuning, also=[each.num_topics for each in estimates.values()])
    scales = other_scales(found.evidence, support)
    found.stability(num_topics)  # visits that size, before any other that is not on the ladder
    finest = found.finest([*found.evidence.sizes.tolist(), num_topics])

    source = max(solutions, key=lambda name: len(solutions[name].live))
    live = solutions[source].live
    needed = max(min(2 * num_topics, len(support)), interval[1], finest, *scales)
    top = min(len(live), len(linked))
    top = top if top >= needed else int(found.evidence.sizes[found.evidence.sizes >= needed][0])
    sizes = ladder(top, [num_topics, finest, *scales])
    linkage, nodes = link_levels(found.flow, sizes)
    jobs = [
        (
            found.flow.at(size).pooled,
            own,
            found.stability(size),
            _ANSWER_STEPS if size == num_topics else _STAGE_STEPS,
        )
        for size, own in zip(sizes, nodes, strict=True)
    ]
    stages = run_slices(lambda job: counter.stage(*job), jobs)
    chosen = sizes.index(num_topics)
    if documents.is_sampled:
        stages[chosen] = _recounted(stages[chosen], documents)
    tree = TopicTree(
        linkage,
        live[best_matches(found.flow.at(top).pooled, starts[source], (top, len(live)))],
        tuple(stages),
        words_or_ids(sample.vocabulary, sample.num_words),
        documents.num_documents,
        word_salience=_salience(stages[0], stages[chosen], ignored),
    )
    if embeddings is not None:
        tree = with_classifier(tree, embeddings[linked], [job[0] for job in jobs], chosen)
    unclear = _why_unclear(found, num_topics, interval, finest)
    warnings = [f"There is no clear number: {unclear}"] if unclear else []
    if found.is_undersized:
        warnings.append(f"The corpus allows no more than {len(support)} topics, so there may be more topics.")
    return Verdict(
        num_topics,
        interval,
        estimates,
        tree,
        source,
        support,
        scales,
        warnings + disagreement(estimates),
        finest=finest,
        is_clear=not unclear,
        evidence=found.evidence,
    )


def _has_topics(documents: SampledCorpus, embeddings: Floats | None, rng: np.random.Generator) -> bool:
    sample = documents.sample
    if embeddings is not None:
        distinct = distinct_rows(embeddings)
        if len(distinct) < _FEWEST_DOCUMENTS:
            raise ValueError(
                f"Only {len(distinct)} document(s) have words and a vector of their own, too few to look "
                "for topics in. Check that the embeddings differ from row to row."
            )
        return has_topics(embeddings[distinct], rng)
    only_copies = (
        documents.num_copies
        and sample.num_documents < _FEWEST_DOCUMENTS
        and sample.counts.nnz > sample.num_documents
    )
    return not only_copies and topic_signal(as_counts(sample), rng) >= SIGNIFICANT


def _start(
    solution: TopicSolution, counter: WordCounter, documents: SampledCorpus, used: Integers
) -> Integers:
    """The main topic in this model of each `used` document of the sample."""
    by_words = counter.main_topics(word_counts_on(documents.sample, solution))
    if solution.assignments is None:
        return by_words
    clusters = solution.assignments[documents.sample_rows[used]]
    return np.where(np.isin(clusters, solution.live), np.searchsorted(solution.live, clusters), by_words)


def _no_topics(
    solutions: dict[str, TopicSolution],
    curves: dict[str, Curve],
    documents: SampledCorpus,
    embeddings: Floats | None,
) -> Verdict:
    sample, (name, solution) = documents.sample, next(iter(solutions.items()))
    tree = summed_tree(solution, curves[name], word_counts_on(sample, solution), sample.vocabulary)
    if embeddings is not None:
        used = distinct_rows(embeddings)
        counter = WordCounter(Corpus(sample.counts[used]), documents.function_words)
        tree = with_classifier(tree, embeddings[used], [_start(solution, counter, documents, used)], 0)
    stages = tuple(replace(stage, stability=np.zeros(len(stage.nodes))) for stage in tree.stages)
    certain = np.ones(1)
    estimates = {name: Estimate(1, (1, 1), curve, certain) for name, curve in curves.items()}
    counted = "distinct documents (copies count once)" if documents.num_copies else "documents"
    few = [f"With only {sample.num_documents} {counted}, real topics may not stand out from chance."]
    warnings = few * (sample.num_documents < _FEW_DOCUMENTS)
    return Verdict(1, (1, 1), estimates, replace(tree, stages=stages), name, certain, (), warnings, finest=1)


def _why_unclear(found: Search, num_topics: int, interval: tuple[int, int], finest: int) -> str | None:
    """The reason, and what would help."""
    num_stable = int((found.stability(num_topics) > STABLE).sum())
    if finest < num_topics:
        return (
            f"{f'only {num_stable}' if num_stable else 'none'} of the {num_topics} topics came back in other "
            "documents. More documents or longer ones would help."
        )
    if interval[1] > _WIDEST_ADVICE * interval[0]:
        return (
            f"any number from {interval[0]} to {interval[1]} fits about as well. "
            "Read the topics at a few sizes, and choose the detail that you need."
        )
    return None


def _recounted(stage: Stage, documents: SampledCorpus) -> Stage:
    """The same topics, counted over every document."""
    topics = stage.counts.T.toarray() + np.float32(1 / len(stage.nodes))  # lets words outside the sample in
    counts = np.zeros(topics.shape)
    for chunk in progress("Counting all documents", documents.chunks(), documents.num_chunks):
        folded = Factors(chunk, topics).fold_in(_FOLDING_STEPS)
        folded.update_words()
        counts += folded.word_counts
    return Stage.from_dense(stage.nodes, counts, stage.alpha, stage.stability)


def _salience(leaves: Stage, chosen: Stage, ignored: Mask) -> Floats:
    """Most leaves can be pieces of one dominant topic, so the chosen topics have a say too, as equals."""
    rates = sparse.diags_array(1 / np.maximum(chosen.counts.sum(axis=1), 1e-9)) @ chosen.counts
    return np.asarray(np.maximum(salience_in(leaves.counts), salience_in(rates)) * ~ignored)
