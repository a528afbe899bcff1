"""A suggestion in words: a short table and a plain sentence."""

from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .suggestion import Suggestion

REMOVED_WORDS_SHOWN = 12
UNCLEAR = "There is no clear number: "  # how the warning that gives the reason begins


def sentence(suggestion: "Suggestion") -> str:
    """The answer."""
    if suggestion.num_topics == 1:
        if "embeddings" in suggestion.record:
            return "No topics were found: the embeddings lie no closer together than they would by chance."
        return "No topics were found: words share documents no more than they would by chance."
    low, high = suggestion.interval
    size, finest = suggestion.num_topics, suggestion.finest
    text = (
        f"Use {size} topics" if suggestion.is_clear else f"No clear number: the best guess is {size} topics"
    )
    if suggestion.criterion == "renyi":
        text = f"The entropy minimum is at {size} topics"
    if finest is not None:
        text += f"; up to {finest} replicate" if finest > 1 else "; at no size do most replicate"
    text += "." if low == high else f" (plausible range {low} to {high})."
    if suggestion.scales:
        text += f" The text also divides well into {' or '.join(map(str, suggestion.scales))}."
    return text


def notes(suggestion: "Suggestion") -> list[str]:
    """Further evidence, and how much of the corpus was used."""
    lines = []
    if levels := suggestion.block_model_levels:
        sizes = "; ".join(f"{topics} topics, {clusters} document clusters" for topics, clusters in levels)
        lines.append(f"Independent evidence from the block model's levels: {sizes}.")
    if tail := suggestion.record.get("tail"):
        grown, size = tail["grown"], suggestion.num_topics
        lines.append(
            f"The first {tail['flow_topics']} topics left some documents unexplained, so "
            f"{'all' if grown == size else f'{grown} of the'} {size} come{'s' * (grown == 1)} "
            "from a search for rarer ones."
        )
    return lines + _embedding_notes(suggestion) + corpus_notes(suggestion.record) + format_notes(suggestion)


def format_notes(suggestion: "Suggestion") -> list[str]:
    """What a result from an old file does not hold."""
    return [f"Saved in an older format, which lacks: {'; '.join(suggestion.lacks)}."] * bool(suggestion.lacks)


def _embedding_notes(suggestion: "Suggestion") -> list[str]:
    used = suggestion.record.get("embeddings")
    if used is None:
        advice = (
            "If the texts are short, embeddings may show topics that words do not: try "
            'embeddings="all-MiniLM-L6-v2" (--embeddings), or a multilingual encoder.'
        )
        is_unanswered = not suggestion.is_clear or suggestion.num_topics == 1
        return [advice] * (is_unanswered and "unused_embeddings" not in suggestion.record)
    if suggestion.num_topics == 1:
        return []
    return [
        f"Labels come from embeddings. Words alone, which are all that an exported model has, give "
        f"{used['words_agreement']:.0%} of these documents the same topic."
    ]


def corpus_notes(record: dict[str, Any]) -> list[str]:
    """What became of the rows and of the commonest words."""
    lines = [_rows_sentence(record)] if "rows" in record else []
    used, total = record.get("documents_used"), record.get("documents")
    if used != total:
        lines.append(
            f"The main topics were chosen on a seeded sample of {used:,} of the {total:,} documents."
        )
    if passages := record.get("passages"):
        lines.append(
            f"The documents are few and long, so topics were found in {passages:,} passages of them."
        )
    cleaning = record.get("cleaning", {})
    if removed := cleaning.get("removed"):
        languages = f" (function words: {', '.join(cleaning['languages'])})" if cleaning["languages"] else ""
        lines.append(f"The commonest words removed{languages}: {' '.join(removed[:REMOVED_WORDS_SHOWN])}.")
    if cleaning.get("is_raw") and "given" in cleaning["stop_words"] and "auto" not in cleaning["stop_words"]:
        lines.append(
            "Your stop words replaced the default list; drop_words= (--drop-words) adds to it instead."
        )
    return lines


def _rows_sentence(record: dict[str, Any]) -> str:
    text = f"Read {record['rows']:,} row{'s' * (record['rows'] != 1)}"
    if columns := record.get("columns"):
        text += f" of {' and '.join(map(repr, columns))}"
    parts = []
    if empty := record["rows_without_words"]:
        parts.append(f"{empty:,} without usable words")
    if copies := record["copies"]:
        parts.append(f"{copies:,} {'copy' if copies == 1 else 'copies'} (repeated text counts once)")
    return f"{text}: {', and '.join(parts)}." if parts else f"{text}."


def table(suggestion: "Suggestion") -> list[tuple[str, ...]]:
    """A header and one row for each model."""
    header: list[tuple[str, ...]] = [("model", "live topics", "entropy minimum", "suggested T", "range")]
    return header + [
        (
            name,
            str(estimate.curve.num_topics[0]),
            str(estimate.curve.minimum),
            str(estimate.num_topics),
            "{}-{}".format(*estimate.interval),
        )
        for name, estimate in suggestion.estimates.items()
    ]


def as_text(suggestion: "Suggestion", on_input: Sequence[str] = ()) -> str:
    rows = table(suggestion)
    name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([name.ljust(name_width), *map(str.rjust, cells, widths)]) for name, *cells in rows]
    return "\n".join([*_paragraphs(suggestion), *on_input, "", *lines])


def as_html(suggestion: "Suggestion", on_input: Sequence[str]) -> str:
    header, *rows = table(suggestion)
    body = "".join(
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for tag, row in [("th", header), *(("td", row) for row in rows)]
    )
    paragraphs = [*_paragraphs(suggestion), *on_input]
    return "".join(f"<p>{escape(text)}</p>" for text in paragraphs) + f"<table>{body}</table>"


def _paragraphs(suggestion: "Suggestion") -> list[str]:
    return [sentence(suggestion), *(f"Warning: {text}" for text in suggestion.warnings), *notes(suggestion)]
