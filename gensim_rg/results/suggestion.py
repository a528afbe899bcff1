"""Suggestion: the answer, with the evidence behind it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..engine.coupling.support import Evidence
from ..inputs.corpus import Corpus
from ..runtime.arrays import Floats, Integers
from ..runtime.outputs import check_outputs
from ..runtime.seeds import RandomState, as_seed
from . import labels, summary
from .curve import Curve
from .names import topic_names, with_new_names
from .topics import topic_records, topics_frame
from .tree import Cut, TopicTree

if TYPE_CHECKING:
    from gensim.models import LdaModel
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from ..inputs.rows import Rows
    from .labelled.table import LabelsWritten


@dataclass(frozen=True, eq=False)
class Estimate:
    """What one model says.

    Attributes
    ----------
    num_topics, interval : this model's own suggestion and its range, inclusive.
    curve : the published renormalization by local entropy; `curve.minimum` is the entropy minimum.
    support : element T - 1 is the weight of evidence for T topics; sums to 1. None under "renyi".
    """

    num_topics: int
    interval: tuple[int, int]
    curve: Curve
    support: Floats | None = field(repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class Suggestion:
    """The number of topics agreed across models.

    Attributes
    ----------
    num_topics : 1 means that no topics were found.
    interval : (low, high), inclusive.
    finest : the largest size at which most topics replicate. None under "renyi" and from version 1 files.
    is_clear : False if `num_topics` is only a best guess; `warnings` then says why.
    evidence : what was measured at each size, from which `support` follows.
    scales : other well-supported numbers of topics, in increasing order.
    estimates : each model's own answer, by name.
    criterion : "coupling" or "renyi".
    support : the support of the models' pooled topics, laid out like `Estimate.support`.
    tree : the merge tree and its topics, from which exports are cut.
    tree_source : the name of the model to whose topics the leaves of `tree` are matched.
    block_model_levels : (topics, document clusters) at each level of a block model, finest first.
    warnings : the warnings that were raised.
    record : versions, seed, settings and corpus size, as JSON values.
    corpus : the sample of distinct documents or passages on which topics were chosen. It is never saved.
    rows : every input row, in order. They are never saved.
    given_names : the names given through `renamed`, by node of `linkage`.
    chosen_size : the size given to `cut_at`, if any.
    lacks : what the file that it was loaded from is too old to hold.
    file_name : the file or folder in which the topics were found, without the folders above it, or "".
    saved_scores : words x topics, with which a loaded result measures prevalence as the live one did.
    is_applied : whether `rows` came through `applied_to`, so that `record` does not describe them.
    """

    num_topics: int
    interval: tuple[int, int]
    scales: tuple[int, ...]
    estimates: dict[str, Estimate]
    criterion: str
    support: Floats | None
    tree: TopicTree
    tree_source: str
    block_model_levels: tuple[tuple[int, int], ...]
    warnings: tuple[str, ...]
    record: dict[str, Any]
    corpus: Corpus | None = None
    rows: "Rows | None" = None
    finest: int | None = None
    is_clear: bool = True
    evidence: Evidence | None = None
    given_names: dict[int, str] = field(default_factory=dict)
    chosen_size: int | None = None
    lacks: tuple[str, ...] = ()
    file_name: str = ""
    saved_scores: Floats | None = None
    is_applied: bool = False

    @property
    def linkage(self) -> Floats:
        """The merge tree in SciPy's format. Leaf i is matched to topic `tree.leaves[i]` of `tree_source`."""
        return self.tree.linkage.copy()

    def topics(self, num_topics: int | None = None, num_words: int = 10) -> "DataFrame":
        """The topics at the suggested size or any other, largest first and numbered as in the exports.

        The columns are the top `words`, the `share` and number of `tokens`, the `stability` from 0 to 1
        (above 0.5, the topic comes back in other documents), the `parents` (the source
        model's topics that merged into this one), the `node` in `linkage`, the `name`, and the
        `distinctive` words, which other topics seldom use.
        """
        return topics_frame(self._cut(num_topics), self.names(num_topics), num_words)

    def cut_at(self, num_topics: int) -> "Suggestion":
        """A copy whose tables, labels and exports have this size unless given another; also once saved.

        Its `num_topics` remains the suggested number.
        """
        return replace(self, chosen_size=len(self._cut(num_topics).nodes))

    def names(self, num_topics: int | None = None) -> list[str]:
        """Each topic's name: the one given through `renamed`, or else a few of its words. All differ."""
        return topic_names(self._cut(num_topics), self.given_names)

    def renamed(self, names: Any, num_topics: int | None = None) -> "Suggestion":
        """A copy whose topics have these names, in every table and file made from it.

        `names` maps topic numbers or present names to new names, or lists one for each topic. A name holds
        at every size at which its topic has neither split nor merged.
        """
        return replace(self, given_names=with_new_names(self._cut(num_topics), self.given_names, names))

    def examples(self, num_topics: int | None = None, num_examples: int = 3) -> "DataFrame":
        """Each topic's most typical documents, best first and without copies.

        The columns are `topic`, `name`, `row` (the position in the input), `probability` and `text`.
        """
        from .examples import examples_frame

        return examples_frame(self._cut(num_topics), self.names(num_topics), self._own_rows(), num_examples)

    def labels(self, num_topics: int | None = None) -> Integers:
        """The main topic of every input row, in order, or -1 where a row has no word to judge by."""
        return labels.main_topics(self._cut(num_topics), self._own_rows())

    def document_topics(self, num_topics: int | None = None) -> Floats:
        """Input rows x topics shares. A row sums to 1, or holds zeros if its label is -1."""
        return labels.all_mixtures(self._cut(num_topics), self._own_rows())

    def transform(self, documents: Any, num_topics: int | None = None, **file_options: Any) -> Floats:
        """`document_topics` for new documents, in any form that `suggest` takes; also after `load`.

        Topics that were found in embeddings use the recorded encoder, or take `embeddings=` and
        `embedding_cache=` as `suggest` does. So does `applied_to`.
        """
        return labels.all_mixtures(self._cut(num_topics), self._read(documents, **file_options))

    def applied_to(self, documents: Any, **file_options: Any) -> "Suggestion":
        """A copy with the same topics, whose labels, examples and prevalence are of these documents."""
        return replace(self, rows=self._read(documents, **file_options), is_applied=True)

    def save_labels(self, path: str | os.PathLike[str], num_topics: int | None = None) -> "LabelsWritten":
        """Write every input row with all its columns, and its `topic`, `name` and `probability`.

        The path ends in .csv, .tsv, .xlsx or .parquet. What is returned prints as an account of the rows.
        """
        from .labelled.writing import save_labels

        return save_labels(
            self._cut(num_topics), self.names(num_topics), self._own_rows(), self._output(path)
        )

    def prevalence(
        self, by: Any, num_topics: int | None = None, *, bins: Any = None, date_format: str | None = None
    ) -> "DataFrame":
        """Each topic's share by group, rating or date, with a row for each `group` and `topic`.

        `by` names a column of the corpus's table, or holds one value for each input row. The other columns
        are the topic's `name`, its mean `share` of the group's documents, the 95% interval from `low` to
        `high`, and the group's numbers of `documents` and of `unassigned` rows. Missing values come last.

        `bins` is "hour", "day", "week", "month", "quarter" or "year" for dates, and a count or a list of
        edges for numbers. `date_format`, such as "%d/%m/%Y", says how to read dates.
        """
        from .prevalence.table import prevalence_frame

        return prevalence_frame(self, by, num_topics, bins, date_format)

    def diagnostics(self) -> "DataFrame":
        """Measures of the topics at each size of the flow, in which higher is always better.

        The columns are `num_topics`, the `held_out_likelihood` in nats per word, the `coherence` (UMass),
        `npmi` and `exclusivity` of ten top words, and the share of topics that are `replicating`. Those
        that cannot be measured, as after `load`, hold NaN, and a warning says why.
        """
        from .diagnostics import diagnostics

        return diagnostics(self)

    def curves(self) -> "DataFrame":
        """Every model's curve and support, with a row for each model and number of topics."""
        from .curves_table import curves_frame

        return curves_frame(self.estimates)

    def to_gensim(self, num_topics: int | None = None, *, random_state: RandomState = 0) -> "LdaModel":
        """An ordinary gensim LdaModel with fitted priors, at the suggested size or any other.

        Its `id2word.doc2bow` prepares new documents. `random_state` seeds its later inference.
        """
        from .exports.gensim_model import to_gensim

        return to_gensim(
            self._cut(num_topics), self.tree.num_documents, as_seed(random_state), self.tree.usage
        )

    def to_tomotopy(
        self, num_topics: int | None = None, corpus: Any = None, *, random_state: RandomState = 0
    ) -> Any:
        """A tomotopy LDAModel whose topics approximate those of `to_gensim`.

        tomotopy keeps topics only as assignments in documents. Without `corpus` the model holds stand-in
        documents drawn from the topics, which is enough for `infer`. Pass the real ones, in any form that
        `suggest` takes, to read `docs`, measure coherence or train further.
        """
        from .exports.tomotopy_model import to_tomotopy
        from .new_documents import read_words

        cut = self._cut(num_topics)
        own = None if corpus is None else read_words(corpus, cut.vocabulary, self.record, {}).whole()
        return to_tomotopy(cut, own, as_seed(random_state))

    def plot(self, ax: "Axes | None" = None, *, quantity: str = "entropy") -> "Axes":
        """Draw every model's curve and minimum, with the support above them and the consensus band.

        `quantity` is as in `Curve.plot`. Returns the axes of the curves.
        """
        from .plots.evidence import plot_evidence

        return plot_evidence(self, ax, quantity)

    def plot_tree(
        self, ax: "Axes | None" = None, *, num_topics: int | None = None, num_words: int = 5
    ) -> "Axes":
        """Draw the merges from `num_topics` topics down to one. Returns the axes.

        The leaves are the rows of `topics(num_topics)`, with the same numbers, shares and words.
        """
        from .plots.tree import plot_tree

        return plot_tree(self, ax, num_topics, num_words)

    def plot_prevalence(
        self,
        by: Any,
        num_topics: int | None = None,
        *,
        topics: Sequence[int] | None = None,
        figure: "Figure | None" = None,
        **grouping: Any,
    ) -> "Figure":
        """Draw `prevalence`, with a panel for each of `topics` or else of the 60 largest."""
        from .plots.prevalence import plot_prevalence

        return plot_prevalence(self.prevalence(by, num_topics, **grouping), topics, figure)

    def plot_diagnostics(self, figure: "Figure | None" = None) -> "Figure":
        """Draw `diagnostics` in four panels, with the suggested number and its range."""
        from .plots.diagnostics import plot_diagnostics

        return plot_diagnostics(self, figure)

    def save_report(
        self,
        path: str | os.PathLike[str],
        num_topics: int | None = None,
        *,
        by: Any = (),
        examples: bool = False,
    ) -> None:
        """Write one offline HTML page: the answer, the topics, a tree to explore, diagnostics and methods.

        It holds no documents and nothing from other columns, unless asked. `by` adds `prevalence` for one
        column name or array, or for a list of them. `examples` quotes each topic's typical documents.
        """
        from .report.page import save_report

        save_report(self, self._output(path), num_topics, by, examples)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write everything but the documents to exactly this path, for `gensim_rg.load`."""
        from .archive.writing import save

        save(self, self._output(path))

    def to_dict(self, num_topics: int | None = None) -> dict[str, Any]:
        """The answer as JSON values, with the `topics` at the suggested size or any other."""
        return {
            "num_topics": self.num_topics,
            "interval": list(self.interval),
            "finest": self.finest,
            "is_clear": self.is_clear,
            "scales": list(self.scales),
            "criterion": self.criterion,
            "estimates": {
                name: {
                    "num_topics": estimate.num_topics,
                    "interval": list(estimate.interval),
                    "entropy_minimum": estimate.curve.minimum,
                    "live_topics": int(estimate.curve.num_topics[0]),
                }
                for name, estimate in self.estimates.items()
            },
            "block_model_levels": [list(level) for level in self.block_model_levels],
            "warnings": list(self.warnings),
            "record": self.record,
            "lacks": list(self.lacks),
            "topics": topic_records(self._cut(num_topics), self.names(num_topics)),
        }

    @property
    def _input_notes(self) -> list[str]:
        """What was decided in reading the file, such as its encoding."""
        return [] if self.rows is None else self.rows.origin.notes

    def _output(self, path: str | os.PathLike[str]) -> Path:
        """A path that can be written, and is no part of the corpus."""
        target = Path(path).expanduser()
        check_outputs([target], [] if self.rows is None else [Path(self.rows.origin.name)])
        return target

    def _own_rows(self) -> "Rows":
        if self.rows is None:
            raise ValueError(
                "This result holds no documents, as no saved one does. Pass them to applied_to()."
            )
        return self.rows

    def _read(self, documents: Any, **file_options: Any) -> "Rows":
        """New documents in any form that `suggest` takes, cleaned as recorded, in the topics' vocabulary."""
        from .new_documents import read_as_recorded

        return read_as_recorded(documents, self.tree.vocabulary, self.record, **file_options)

    def _cut(self, num_topics: int | None) -> Cut:
        return self.tree.cut((self.chosen_size or self.num_topics) if num_topics is None else num_topics)

    def __repr__(self) -> str:
        return summary.as_text(self, self._input_notes)

    def _repr_html_(self) -> str:
        return summary.as_html(self, self._input_notes)
