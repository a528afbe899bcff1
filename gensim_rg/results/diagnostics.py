"""The table of diagnostics, with a row for each size of the flow."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from pandas import DataFrame

from ..engine.coupling.flow import ladder
from ..engine.coupling.replication import STABLE
from ..engine.diagnostics.held_out import HeldOut
from ..engine.diagnostics.top_words import coherence, exclusivity
from ..engine.labelling import LEAST_SALIENCE
from ..inputs.corpus import Corpus
from ..runtime.parallel import run_slices
from ..runtime.progress import progress
from ..runtime.seeds import stream
from ..runtime.warning import warn
from .topics import top_words
from .tree import TopicTree

if TYPE_CHECKING:
    from .suggestion import Suggestion

NUM_WORDS = 10
_COLUMNS = ["num_topics", "held_out_likelihood", "coherence", "npmi", "exclusivity", "replicating"]
_measured: "WeakKeyDictionary[TopicTree, dict[Corpus | None, DataFrame]]" = WeakKeyDictionary()


def diagnostics(suggestion: "Suggestion") -> DataFrame:
    """See `Suggestion.diagnostics`."""
    frame = diagnostics_frame(suggestion)
    if frame.attrs["lacks"]:
        warn(frame.attrs["lacks"])
    return frame


def diagnostics_frame(suggestion: "Suggestion") -> DataFrame:
    """The same without a warning. `attrs["lacks"]` says why columns are empty, if any are."""
    known = _measured.setdefault(suggestion.tree, {})
    if suggestion.corpus not in known:
        known[suggestion.corpus] = _measure(suggestion.tree, suggestion.corpus, suggestion.num_topics)
    return known[suggestion.corpus].copy()


def _measure(tree: TopicTree, sample: Corpus | None, suggested: int) -> DataFrame:
    sizes = {len(stage.nodes) for stage in tree.stages}
    if len(sizes) == 1:  # no flow ran, and the topics are sums along the merges
        sizes |= {*ladder(tree.size), suggested}
    held_out = sample and HeldOut(sample, tree.salience < LEAST_SALIENCE, stream(0, "held out"))
    position = {word: i for i, word in enumerate(tree.vocabulary)}

    def measure(size: int) -> tuple[float, ...]:
        cut = tree.cut(size)
        top = [np.array([position[word] for word in words], np.int64) for words in top_words(cut, NUM_WORDS)]
        likelihood = held_out.likelihood(cut.counts) if held_out else np.nan
        coherences = coherence(sample, top) if sample else (np.nan, np.nan)
        replicating = np.nan if cut.stability is None else (cut.stability > STABLE).mean()
        bar.update()
        return size, likelihood, *coherences, exclusivity(cut.counts, top), replicating

    with progress("Measuring each size", total=len(sizes)) as bar:
        rows = run_slices(measure, sorted(sizes, reverse=True))[::-1]
    frame = DataFrame(rows, columns=_COLUMNS)
    frame.attrs["lacks"] = _lacks(frame, sample)
    return frame


def _lacks(frame: DataFrame, sample: Corpus | None) -> str:
    reasons = []
    if sample is None:
        reasons.append(
            "Held-out likelihood and coherence need the documents, and this result holds none, as no saved "
            "one does. Call diagnostics() on the result of suggest(corpus=...)."
        )
    elif frame["held_out_likelihood"].isna().all():
        reasons.append("There are too few documents to hold any out.")
    if frame["replicating"].isna().all():
        reasons.append('Replication is not measured under criterion="renyi", nor stored in version 1 files.')
    return " ".join(reasons)
