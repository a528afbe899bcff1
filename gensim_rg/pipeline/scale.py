"""Putting a tree on the scale of its corpus, which the exports need whatever the criterion."""

from dataclasses import replace

import numpy as np

from ..inputs.sampling import SampledCorpus
from ..inputs.trained.solution import TopicSolution
from ..inputs.vocabulary import positions_in
from ..results.tree import TopicTree


def on_corpus_scale(
    tree: TopicTree, documents: SampledCorpus | None, source: TopicSolution | None
) -> TopicTree:
    """The tree with the true numbers of documents and tokens, and each word's frequencies.

    Without `documents` they come from what the `source` model keeps, as far as it keeps them.
    """
    if documents is not None:
        return tree.describing(documents.usage)
    if source is None:
        return tree
    tree = replace(tree, num_documents=source.num_documents or tree.num_documents)
    if source.usage is None:
        return tree
    own = source.vocabulary
    usage = source.usage.of_words(positions_in(own, tree.vocabulary) if own else np.arange(source.num_words))
    if source.corpus is not None:
        return tree.describing(usage)
    # A dictionary may have seen other documents than its model, so only their mean length carries over.
    tokens = usage.cfs.sum() / max(usage.num_documents, 1) * tree.num_documents
    was_trained_on_weights = source.num_documents and tree.stages[0].counts.sum() < tokens / 2
    return replace(tree.scaled_to(tokens) if was_trained_on_weights else tree, usage=usage)
