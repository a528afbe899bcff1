"""The charts for a reviewer: what was measured at each size, and the entropy curves."""

from typing import TYPE_CHECKING

import numpy as np

from ...engine.coupling.modes import CLEAR_GAP
from ...runtime.arrays import Floats, Integers
from ..diagnostics import diagnostics_frame
from .charts import Chart, SizeAxis, ValueAxis, line

if TYPE_CHECKING:
    from ..suggestion import Suggestion

_MEASURES = {
    "held_out_likelihood": ("Held-out likelihood", "How well topics predict unseen words, in nats a word."),
    "coherence": ("Coherence", "How often a topic's top words share documents (UMass)."),
    "exclusivity": ("Exclusivity", "How far a topic's top words are its own."),
    "replicating": ("Stable topics", "The share of topics that come back in separate halves."),
}


def score_charts(suggestion: "Suggestion") -> list[Chart]:
    """The measurements from which the support follows."""
    if (evidence := suggestion.evidence) is None:
        return []
    sizes, every = evidence.sizes, np.arange(2, len(evidence.gaps) + 1)
    measures = [
        ("Cohesion", "How well topics keep similar documents together.", sizes, evidence.cohesion),
        ("Agreement of halves", "How alike the topics of separate halves are.", sizes, evidence.halves),
        ("Agreement of runs", "How alike the topics of repeated runs are.", sizes, evidence.runs),
        ("Balance", "1 if all topics hold equally many documents.", sizes, 1 / evidence.imbalance),
    ]
    note = f"A spike of {CLEAR_GAP:g} or more marks well separated groups."
    marked = suggestion.record.get("tail", {}).get("flow_topics", suggestion.num_topics)
    gap = _by_size("Spectral gap", note, every, evidence.gaps[1:], marked, CLEAR_GAP)
    return [*(_by_size(*measure, marked) for measure in measures), gap]


def topic_charts(suggestion: "Suggestion") -> list[Chart]:
    """The columns of `Suggestion.diagnostics` that could be measured."""
    table = diagnostics_frame(suggestion)
    sizes = table["num_topics"].to_numpy()
    return [
        _by_size(title, note, sizes, table[column].to_numpy(float), suggestion.num_topics)
        for column, (title, note) in _MEASURES.items()
        if table[column].notna().any()
    ]


def entropy_chart(suggestion: "Suggestion") -> Chart:
    """Every model's curve, in the order of `estimates`, with a dot at its minimum."""
    curves = [estimate.curve for estimate in suggestion.estimates.values()]
    sizes = SizeAxis(2, max(int(curve.num_topics.max()) for curve in curves))
    values = ValueAxis.holding(np.concatenate([curve.entropy for curve in curves]))
    note = "A line for each model, with a dot at its lowest point."
    if suggestion.criterion != "renyi":
        note += " It is for comparison, and played no part in the answer."
    chart = sizes.chart("Rényi entropy", suggestion.num_topics, note)
    chart.y_ticks = values.labels()
    for curve in curves:
        xs, ys, least = sizes.place(curve.num_topics), values.place(curve.entropy), curve.entropy.argmin()
        chart.lines.append(line(xs, ys))
        chart.dots.append((xs[least], ys[least]))
    return chart


def _by_size(title: str, note: str, sizes: Integers, values: Floats, marked: int, *in_view: float) -> Chart:
    across, up = SizeAxis(int(sizes.min()), int(sizes.max())), ValueAxis.holding(np.append(values, in_view))
    chart = across.chart(title, marked, note)
    chart.y_ticks, chart.lines = up.labels(), [line(across.place(sizes), up.place(values))]
    return chart
