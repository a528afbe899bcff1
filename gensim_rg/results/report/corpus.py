"""What was read, and what was left out."""

from typing import TYPE_CHECKING, Any

from ..summary import REMOVED_WORDS_SHOWN

if TYPE_CHECKING:
    from ..suggestion import Suggestion


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def applied(suggestion: "Suggestion") -> str:
    """A sentence on the rows that came through `applied_to`, which the record does not describe."""
    if (rows := suggestion.rows) is None or not suggestion.is_applied:
        return ""
    source = rows.origin.file_name or "other documents"
    return f"Any examples and shares by group come from {counted(len(rows), 'row')} of {source}."


def left_out(record: dict[str, Any]) -> str:
    """The rows that did not count, or "" if all did."""
    empty, copies = record["rows_without_words"], record["copies"]
    parts = [f"{empty:,} without usable words"] * bool(empty)
    return " and ".join(
        parts + [counted(copies, "exact or near copy", "exact or near copies")] * bool(copies)
    )


def overview(record: dict[str, Any]) -> str:
    """One line on the size of the corpus and the rows that did not count."""
    if "rows" not in record:
        return counted(record["documents"], "document") if record.get("documents") else ""
    text = counted(record["rows"], "row")
    if columns := record.get("columns"):
        text += " of " + " and ".join(f"“{column}”" for column in columns)
    text += (
        f". Left out in choosing topics: {aside}." if (aside := left_out(record)) else ". None was left out."
    )
    if record["documents_used"] < record["documents"]:
        text += f" The main topics were chosen on a random sample of {record['documents_used']:,}."
    return text


def account(record: dict[str, Any]) -> list[tuple[str, str]]:
    """From the rows that were read to the documents and words that were used."""
    labels = {
        "rows": "Rows read",
        "rows_without_words": "Left out: no usable words",
        "copies": "Left out: copies of another row",
        "documents": "Distinct documents" if "rows" in record else "Documents",
        "documents_used": "Used to choose the topics",
        "passages": "Passages that they were split into",
        "tokens": "Words counted",
        "words": "Different words",
    }
    shown = [key for key in labels if key in record and (record[key] or key != "passages")]
    lines = [(labels[key], f"{record[key]:,}") for key in shown]
    if removed := record.get("cleaning", {}).get("removed"):
        lines.append(("Commonest words removed", ", ".join(removed[:REMOVED_WORDS_SHOWN])))
    return lines
