"""The first screen: how many topics, how sure and why, for a reader who is no statistician."""

from typing import TYPE_CHECKING, Literal

import numpy as np

from ...engine.coupling.modes import CLEAR_GAP
from ...engine.coupling.replication import STABLE
from ..summary import UNCLEAR
from .charts import Chart, SizeAxis, ValueAxis, line
from .diagnostics import entropy_chart

if TYPE_CHECKING:
    from ..suggestion import Suggestion


def method_of(suggestion: "Suggestion") -> Literal["coupling", "earlier", "renyi"]:
    """Version 1 files name the same criterion for an earlier method, which did not measure replication."""
    if suggestion.criterion == "renyi":
        return "renyi"
    return "earlier" if suggestion.finest is None else "coupling"


def headline(suggestion: "Suggestion") -> str:
    size = suggestion.num_topics
    if size == 1:
        return "No topics were found"
    if method_of(suggestion) == "renyi":
        return f"The entropy is lowest at {size} topics"
    if not suggestion.is_clear:
        return f"No clear number: the best guess is {size} topics"
    return f"These documents divide best into {size} topics"


def facts(suggestion: "Suggestion") -> list[tuple[str, str]]:
    """Questions that a reader has, with their answers."""
    if suggestion.num_topics == 1:
        what = "embeddings lie" if "embeddings" in suggestion.record else "words appear"
        return [
            ("Why?", f"Counting repeated text once, {what} together no more than by chance."),
            ("What next?", "Check that the right text was read. More documents, or longer ones, may help."),
        ]
    found = [("How sure?", _how_sure(suggestion)), ("Why?", _why(suggestion))]
    if others := _other_sizes(suggestion):
        found.append(("More or less detail?", others))
    return found


def cautions(suggestion: "Suggestion") -> list[str]:
    """The warnings, but for the one that "How sure?" gives."""
    return [text for text in suggestion.warnings if not text.startswith(UNCLEAR)]


def picture(suggestion: "Suggestion") -> Chart | None:
    """What the answer was read from, with the answer and its range marked."""
    size, (low, high), support = suggestion.num_topics, suggestion.interval, suggestion.support
    if size == 1:
        return None
    if method_of(suggestion) == "renyi":
        return entropy_chart(suggestion)
    axis = SizeAxis(2, max(high, suggestion.tree.size if support is None else len(support)))
    shaded = "" if low == high else f" The shaded range, {low} to {high}, is plausible too."
    if support is None or method_of(suggestion) == "earlier":  # whose answer was not the support's peak
        chart = axis.chart("The answer and its range", size, f"The line is the answer.{shaded}")
    else:
        chart = axis.chart("Evidence for each number of topics", size, f"The peak is the answer.{shaded}")
        xs = axis.place(np.arange(2, len(support) + 1))
        ys = ValueAxis(np.array([0, support.max()])).place(support[1:])
        chart.y_ticks = [(0, "best"), (50, "half"), (100, "none")]
        chart.lines = [line(xs, ys)]
        chart.dots = [(xs[size - 2], ys[size - 2])]
    if low < high:
        left, right = axis.place([low, high])
        chart.band = left, right
    return chart


def _how_sure(suggestion: "Suggestion") -> str:
    size, (low, high), method = suggestion.num_topics, suggestion.interval, method_of(suggestion)
    if method == "renyi":
        spread = "" if low == high else f"The models' lowest points run from {low} to {high}. "
        return f"{spread}This measure hardly follows the real number of topics, so it is only a rough guide."
    spread = (
        "No other number comes close." if low == high else f"Any number from {low} to {high} is plausible."
    )
    stability = suggestion.tree.cut(size).stability
    if method == "earlier" or stability is None:
        return (
            f"{spread} This result was saved by an earlier version, which did not test the topics' stability."
        )
    count = int((stability > STABLE).sum())
    subject = {0: f"none of the {size} topics", size: "both topics" if size == 2 else f"all {size} topics"}
    repeated = (
        "When separate halves of the documents were analysed, "
        f"{subject.get(count, f'{count} of the {size} topics')} came back in each."
    )
    if suggestion.is_clear:
        return f"{spread} {repeated}"
    reasons = [text.removeprefix(UNCLEAR) for text in suggestion.warnings if text.startswith(UNCLEAR)]
    reason = " ".join(reasons) or spread
    further = repeated if (suggestion.finest or 1) >= size else spread * (low < high)
    return f"Not sure: {reason} {further}".rstrip()


def _why(suggestion: "Suggestion") -> str:
    size, evidence = suggestion.num_topics, suggestion.evidence
    if method_of(suggestion) == "renyi":
        return (
            "Topics were merged two at a time. Entropy, a measure of how thinly they spread over the "
            f"words, was lowest around {size}."
        )
    if evidence is None:
        return (
            "Each number was scored by how well its topics keep similar documents together, and "
            f"{size} lies closest, on the whole, to the numbers that scored well."
        )
    tail = suggestion.record.get("tail")
    size = tail["flow_topics"] if tail else size
    text = (
        "Good topics keep similar documents together, come back when the analysis is repeated, and are not "
        f"too uneven in size. From 2 to {evidence.sizes[-1]} topics, {size} does best on these tests overall."
    )
    if "rank" in suggestion.record:
        text = f"The documents mix {size} sets of words, and what those leave over looks like chance."
    elif evidence.gaps[size - 1] >= CLEAR_GAP:
        text += f" The documents also fall into {size} markedly separate groups."
    if tail:
        text += f" But those leave further groups of documents unexplained, making {suggestion.num_topics}."
    return text


def _other_sizes(suggestion: "Suggestion") -> str:
    sentences = []
    if suggestion.scales:
        sentences.append(f"The documents also divide well into {' or '.join(map(str, suggestion.scales))}.")
    if (suggestion.finest or 0) > suggestion.num_topics:
        sentences.append(f"You can go as fine as {suggestion.finest} topics, and most still come back.")
    elif 1 < (suggestion.finest or 0) < suggestion.num_topics:
        sentences.append(f"With {suggestion.finest} topics, most come back.")
    return " ".join(sentences)
