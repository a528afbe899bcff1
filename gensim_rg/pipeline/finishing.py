"""The model at the chosen size, settled for longer and counted over every document."""

import numpy as np

from ..engine.coupling.flow import Flow
from ..engine.coupling.weighted_corpus import WeightedCorpus
from ..engine.em import Factors
from ..engine.tree import Stage, stage_at
from ..inputs.sampling import SampledCorpus
from ..inputs.vocabulary import words_or_ids
from ..results.tree import TopicTree
from ..runtime.progress import progress

_SETTLING_STEPS = 30
_FOLDING_STEPS = 5


def finish(flow: Flow, num_topics: int, weighted: WeightedCorpus, documents: SampledCorpus) -> TopicTree:
    """The tree with a stage of exactly `num_topics`."""
    cut = stage_at(flow.linkage, flow.stages, num_topics)
    factors = weighted.settle(weighted.start(cut.counts.T.toarray()), None, _SETTLING_STEPS)
    stage = weighted.stage(factors, cut.nodes)
    if documents.is_sampled:
        topics = stage.counts.T.toarray() + np.float32(1 / num_topics)  # lets words outside the sample in
        counts = np.zeros(topics.shape)
        for chunk in progress("Counting all documents", documents.chunks(), documents.num_chunks):
            folded = Factors(chunk, topics).fold_in(_FOLDING_STEPS)
            folded.update_words()
            counts += folded.word_counts
        stage = Stage.from_dense(cut.nodes, counts, stage.alpha)
    stages = [other for other in flow.stages if len(other.nodes) != num_topics] + [stage]
    stages.sort(key=lambda each: -len(each.nodes))
    vocabulary = words_or_ids(documents.sample.vocabulary, documents.sample.num_words)
    return TopicTree(flow.linkage, flow.leaves, tuple(stages), vocabulary, documents.num_documents)
