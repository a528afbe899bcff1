"""The search for a number: run the flow, measure it at every size, and start higher if need be."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...runtime.arrays import Floats, Integers, Sparse
from ...runtime.parallel import side_by_side
from ...runtime.progress import progress
from .agreement import adjusted_rand, cohesion, concentration, shared_documents
from .flow import Flow, Level, ladder
from .modes import CLEAR_GAP, Modes, slow_modes
from .neighbours import nearest
from .replication import STABLE, Replication, mostly_stable
from .support import Evidence, peak
from .tuning import FOR_EMBEDDINGS, TUNED, Tuning
from .vectors import Vectors

_FEWEST_RUNS, _MOST_RUNS, _DENSE_RUNS = 8, 16, 4
_DOCUMENTS_FOR_RUNS = 160_000  # more runs steady the answer, and in a small corpus they cost little
_FIRST_LARGEST, _MOST_TOPICS = 200, 1000
# A gap shows only with some modes beyond it. With the spare ones, those of the first flow fill four panels.
_MODES_PER_TOPIC = 1.16
_DOCUMENTS_PER_TOPIC = 3
_ISOLATED = 0.68  # an eigenvalue this high is still a separate group of documents
_FEWEST_SOURCES = 4  # with fewer, topics can only be asked to come back in other passages
_NEAR_THE_TOP, _NEAR_IF_ISOLATED = 0.8, 0.5
_FINER_SIZES, _FEWEST_PARTS = 5, 3  # how far a gap's topics are divided, and into how many


class Graph(NamedTuple):
    """The links between neighbours, and how well a labelling keeps neighbours together."""

    links: Sparse
    cohesion: Callable[[Integers], float]


@dataclass(frozen=True, eq=False)
class Search:
    """`evidence` is of the pooled topics, and `by_model` of each model's own runs."""

    flow: Flow
    replication: Replication
    evidence: Evidence
    by_model: list[Evidence]
    tuning: Tuning

    @property
    def is_undersized(self) -> bool:
        """Whether the answer is so near the largest size tried that there may be more topics."""
        support = self.evidence.support(self.tuning)
        near = _NEAR_IF_ISOLATED if self.flow.modes.values[len(support) - 1] >= _ISOLATED else _NEAR_THE_TOP
        # Spreading pulls the peak of a score that rises to the end back from it, so the height counts too.
        return bool(max(peak(support) / len(support), support[-1] / support.max()) > near)

    def with_gaps(self, gaps: Floats) -> "Search":
        evidence, *by_model = (replace(each, gaps=gaps) for each in (self.evidence, *self.by_model))
        return replace(self, evidence=evidence, by_model=by_model)

    def stability(self, size: int) -> Floats:
        return self.replication.stability(self.flow.at(size).pooled, size)

    def without_outer_gap(self) -> "Search":
        """A gap does not decide if it only sets something apart, such as templates, from text of many topics.

        Far finer sizes do not count, since topics of one word each replicate there in any short text.
        """
        gaps, size = self.evidence.gaps, peak(self.evidence.support(self.tuning))
        finer = [each for each in self.evidence.sizes.tolist() if size < each <= _FINER_SIZES * (size + 2)]
        if gaps[size - 1] > CLEAR_GAP and any(self._one_topic_divides(size, each) for each in finer):
            return self.with_gaps(np.minimum(gaps, CLEAR_GAP))
        return self

    def _one_topic_divides(self, size: int, finer: int) -> bool:
        """Whether one topic has several parts that replicate, and the others few. Footers divide them all."""
        stability = self.stability(finer)
        shared = shared_documents(self.flow.at(finer).pooled, self.flow.at(size).pooled, (finer, size))
        further = np.maximum(np.bincount(shared.argmax(axis=1), stability > STABLE, size) - 1, 0)
        return mostly_stable(stability) and further.max() >= max(_FEWEST_PARTS - 1, 0.75 * further.sum())

    def finest(self, largest: int, also: Sequence[int] = ()) -> int:
        """The largest size up to this, measured or in `also`, at which most topics replicate; else 1."""
        falling = sorted([*self.evidence.sizes[self.evidence.sizes <= largest].tolist(), *also], reverse=True)
        return next((size for size in falling if mostly_stable(self.stability(size))), 1)


def search(
    vectors: Vectors,
    starts: Sequence[Integers],
    rng: np.random.Generator,
    graph: Graph | None = None,
    sources: Integers | None = None,
) -> Search:
    """Renormalize each of `starts`, which give the documents' main topics in one model each.

    Embeddings bring their own `graph`. Where `vectors` are passages, `sources` gives the document of each.
    """
    if graph is None:
        neighbours = nearest(vectors)
        graph = Graph(neighbours.links(), partial(cohesion, neighbours=neighbours))
    links, num_documents = graph.links, vectors.shape[0]
    sources = _numbered(np.arange(num_documents) if sources is None else sources)
    limit = max(2, min(_MOST_TOPICS, num_documents // _DOCUMENTS_PER_TOPIC))
    largest = min(_FIRST_LARGEST, limit)
    while True:
        modes = slow_modes(vectors, links, min(round(_MODES_PER_TOPIC * largest) + 8, num_documents), rng)
        if largest == limit or modes.values[largest - 1] < _ISOLATED:
            found = _measure(vectors, graph, sources, modes, starts, largest, rng)
            if largest == limit or not found.is_undersized:
                return found
        largest = min(2 * largest, limit)


def _numbered(sources: Integers) -> Integers:
    """From 0 in order of appearance, so that the order of the user's rows plays no part."""
    _, first, distinct = np.unique(sources, return_index=True, return_inverse=True)
    return first.argsort().argsort()[distinct] if len(first) >= _FEWEST_SOURCES else np.arange(len(sources))


def _measure(
    vectors: Vectors,
    graph: Graph,
    sources: Integers,
    modes: Modes,
    starts: Sequence[Integers],
    largest: int,
    rng: np.random.Generator,
) -> Search:
    gaps = modes.gaps()[:largest]
    clearest = [index + 1 for index in np.argsort(-gaps)[:3].tolist() if gaps[index] >= CLEAR_GAP]
    sizes = ladder(largest, clearest)
    num_runs, tuning = _DENSE_RUNS, FOR_EMBEDDINGS
    if sparse.issparse(vectors):
        num_runs, tuning = min(max(_DOCUMENTS_FOR_RUNS // len(sources), _FEWEST_RUNS), _MOST_RUNS), TUNED
    flow = Flow(modes, list(starts) * -(-num_runs // len(starts)), rng)

    def measure_flow() -> list[list[tuple[float, ...]]]:
        return [
            _measures(flow.at(size), size, len(starts), graph) for size in progress("Renormalizing", sizes)
        ]

    def measure_halves() -> tuple[Replication, list[float]]:
        replication = Replication(vectors, graph.links, sources, len(modes.values), rng)
        return replication, replication.agreement(sizes)

    rows, replicated = side_by_side(measure_flow, measure_halves)
    replication, halves = replicated
    evidence, *by_model = (
        Evidence(np.array(sizes[::-1]), cohesions, np.array(halves[::-1]), runs, imbalance, gaps)
        for cohesions, runs, imbalance in np.array(rows[::-1]).transpose(1, 2, 0)
    )
    return Search(flow, replication, evidence, by_model, tuning)


def _measures(level: Level, size: int, num_models: int, graph: Graph) -> list[tuple[float, ...]]:
    """Cohesion, agreement between runs and imbalance: of the pooled topics, then of a run from each model."""
    between_runs = adjusted_rand(level.runs, size)
    return [
        (graph.cohesion(labels), between_runs, size * concentration(labels))
        for labels in (level.pooled, *level.runs[:num_models])
    ]
