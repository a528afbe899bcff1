"""The default criterion: from models and documents to a verdict, by the coupling flow."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from ..engine.coupling.hierarchy import best_matches, link_levels
from ..engine.coupling.modes import CLEAR_GAP
from ..engine.coupling.rank import Rank, find_rank
from ..engine.coupling.search import search
from ..engine.coupling.significance import SIGNIFICANT, topic_signal
from ..engine.coupling.vectors import word_vectors
from ..engine.coupling.weighting import as_counts, faded
from ..engine.coupling.word_counts import WordCounter
from ..engine.embeddings.links import joint_graph
from ..engine.embeddings.space import centred, distinct_rows, has_topics
from ..engine.labelling import salience_in
from ..engine.tail.growth import most_topics
from ..engine.tree import Stage
from ..inputs.corpus import Corpus
from ..inputs.sampling import SampledCorpus
from ..inputs.spelling import spelling
from ..inputs.trained.alignment import word_counts_on
from ..inputs.trained.solution import TopicSolution
from ..inputs.vocabulary import words_or_ids
from ..results.curve import Curve
from ..results.suggestion import Estimate
from ..results.summary import UNCLEAR
from ..results.tree import TopicTree
from ..runtime.arrays import Floats, Integers, Mask
from ..runtime.parallel import run_slices, side_by_side
from ..runtime.seeds import stream
from .by_rank import by_rank, has_rare_topics
from .by_vectors import weighed_embeddings, with_classifier
from .choice import Choice
from .verdict import Verdict, disagreement, summed_tree
from .whole_corpus import Level, all_documents, recounted, with_tail

_FEW_DOCUMENTS, _FEWEST_DOCUMENTS = 30, 4
_STAGE_STEPS, _ANSWER_STEPS = 2, 10


def by_coupling(
    solutions: dict[str, TopicSolution], curves: dict[str, Curve], documents: SampledCorpus, seed: int
) -> Verdict:
    """Renormalize all the models on the shared sample, pool their topics, and score every size."""
    sample, ignored = documents.sample, documents.function_words
    embeddings, word_weight = weighed_embeddings(documents, seed)
    has_any, vectors = side_by_side(
        lambda: _has_topics(documents, embeddings, stream(seed, "significance")),
        lambda: word_vectors(
            as_counts(sample).counts, ignored, sample.vocabulary and spelling(sample.vocabulary)
        ),
    )
    # The others share nothing with any document, or repeat a vector.
    linked = np.flatnonzero(np.diff(vectors.indptr)) if embeddings is None else distinct_rows(embeddings)
    used = Corpus(sample.counts[linked])

    @cache
    def seek_rank() -> Rank | None:
        return find_rank(faded(used, ignored).counts, stream(seed, "rank")) if embeddings is None else None

    if len(linked) < _FEWEST_DOCUMENTS or not (has_any or has_rare_topics(seek_rank(), used, ignored)):
        return _no_topics(solutions, curves, documents, embeddings)
    counter = WordCounter(used, ignored)
    starts = {name: _start(each, counter, documents, linked) for name, each in solutions.items()}
    points = vectors[linked] if embeddings is None else centred(embeddings[linked])
    graph = None if embeddings is None else joint_graph(points, vectors[linked], word_weight)
    sources = documents.sample_rows[linked]
    found, rank = side_by_side(
        lambda: search(points, list(starts.values()), stream(seed, "flow"), graph, sources), seek_rank
    )

    def level_at(size: int) -> Level:
        return Level(found.flow.at(size).pooled, found.stability(size), counter)

    record: dict[str, Any] = {"runs": len(found.flow.at(2).runs)}
    ranked = rank and by_rank(found, rank, curves, used, ignored, stream(seed, "mixtures"))
    if ranked:
        found, choice, chosen = ranked
        record["rank"] = chosen.size
    else:
        found = found.without_outer_gap()
        choice = Choice.of(found, curves)
        chosen = level_at(choice.num_topics)
        if embeddings is None and found.evidence.gaps[chosen.size - 1] >= CLEAR_GAP:
            # Topics this far apart keep their subjects under free EM.
            chosen = replace(chosen, labels=counter.by_likelihood(chosen.labels))
    sampled_size = chosen.size
    with all_documents(documents, used.counts) as shards:
        if embeddings is None and not documents.num_passages:
            chosen = with_tail(chosen, used.counts, documents, shards, stream(seed, "tail"))
        most = min(chosen.size + chosen.num_unseen, most_topics(sample.num_words))
        if chosen.num_grown:
            choice = choice.moved_to(found, chosen.size, chosen.stability, chosen.is_regrouped, most)
            record["tail"] = {"flow_topics": sampled_size, "grown": chosen.num_grown}
        elif not ranked:
            choice = choice.reaching(min(most, len(choice.support)))
        source = max(solutions, key=lambda name: len(solutions[name].live))
        live = solutions[source].live
        sizes = choice.sizes_to_keep(found.evidence.sizes, min(len(live), len(linked)), sampled_size)
        levels = [chosen if size == chosen.size else level_at(size) for size in sizes]
        if chosen.is_regrouped:
            levels = [chosen.split_by(level) if level.size > chosen.size else level for level in levels]
        labels = [level.labels[: len(linked)] for level in levels]
        linkage, nodes = link_levels(found.flow.modes, sizes, labels)
        # Topics distinct enough to be regrouped settle at once, and the recount takes them further.
        refined = None if chosen.is_regrouped and documents.is_sampled else chosen
        stages = run_slices(lambda job: _stage(*job, refined), list(zip(levels, nodes, strict=True)))
        place = sizes.index(chosen.size)
        if documents.is_sampled:
            is_mixed = bool(ranked) and not chosen.num_grown
            stages[place] = recounted(stages[place], shards, documents.usage.cfs, is_mixed=is_mixed)
    tree = TopicTree(
        linkage,
        live[best_matches(labels[0], starts[source], (sizes[0], len(live)))],
        tuple(stages),
        words_or_ids(sample.vocabulary, sample.num_words),
        documents.num_documents,
        word_salience=_salience(stages[0], stages[place], ignored),
    )
    if embeddings is not None:
        tree = with_classifier(tree, embeddings[linked], labels, place)
    unclear = choice.why_unclear(chosen.stability)
    warnings = [UNCLEAR + unclear] if unclear else []
    if chosen.size >= most_topics(sample.num_words) if chosen.num_grown else found.is_undersized:
        warnings.append(
            f"The corpus allows no more than {len(choice.support)} topics, so there may be more topics."
        )
    return Verdict(
        **vars(choice),
        tree=tree,
        tree_source=source,
        warnings=warnings + disagreement(choice.estimates),
        is_clear=not unclear,
        evidence=found.evidence,
        record=record,
    )


def _stage(level: Level, nodes: Integers, refined: Level | None) -> Stage:
    steps = _ANSWER_STEPS if level is refined else _STAGE_STEPS
    return level.counter.stage(level.labels, nodes, level.stability, steps)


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


def _salience(leaves: Stage, chosen: Stage, ignored: Mask) -> Floats:
    """Most leaves can be pieces of one dominant topic, so the chosen topics have a say too, as equals."""
    rates = sparse.diags_array(1 / np.maximum(chosen.counts.sum(axis=1), 1e-9)) @ chosen.counts
    return np.asarray(np.maximum(*run_slices(salience_in, [leaves.counts, rates])) * ~ignored)
