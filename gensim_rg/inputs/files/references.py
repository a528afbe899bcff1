"""Exports of bibliographic databases: one document for each record, made of its title and abstract."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from .columns import COLUMN_OPTION, column_index
from .rows import Table, TextRows
from .source import Source

# These differ only in how a tag is written, and in the tag that opens a record. rispy reads neither PubMed
# nor EndNote, and drops a record that lacks its closing tag without a word.
TAGGED = {
    "ris": (re.compile(r"([A-Z][A-Z0-9])\s+[-–](?:\s+|$)(.*)"), "TY"),
    "pubmed": (re.compile(r"([A-Z]{2,4})\s*[-–](?:\s+|$)(.*)"), "PMID"),
    "wos": (re.compile(r"([A-Z][A-Z0-9])(?:\s+|$)(.*)"), "PT"),
    "endnote": (re.compile(r"(%\S)(?:\s+|$)(.*)"), "%0"),
}
_TEXT_TAGS = ("TI", "T1", "%T", "title", "AB", "N2", "%X", "abstract")
_SAME_AS = {"T1": "TI", "N2": "AB"}  # some programs write a text under both of its tags


def reference_rows(source: Source, file_format: str, wanted: Sequence[str]) -> TextRows:
    is_tagged = file_format in TAGGED
    records = partial(_tagged, source, *TAGGED[file_format]) if is_tagged else cache(lambda: _bibtex(source))
    if not (keys := list({key: None for record in records() for key in record})):
        raise ValueError(f"Found no {file_format} records in {source.name}. Name its format= (--format).")
    if not wanted:
        if not (wanted := [key for key in _TEXT_TAGS if key in keys]):
            raise ValueError(f"{source.name} has no titles or abstracts. Name a field with {COLUMN_OPTION}.")
        source.notes.append(f"Took the text from {' and '.join(wanted)}; {COLUMN_OPTION} names other fields.")
    table = Table(keys, lambda: ([_field(record, key) for key in keys] for record in records()))
    return TextRows(source, table, [column_index(each, keys, source.name) for each in wanted])


def _tagged(source: Source, pattern: re.Pattern[str], first_tag: str) -> Iterator[dict[str, str]]:
    record: dict[str, str] = {}
    tag = ""
    for line in filter(None, map(str.rstrip, source.lines())):
        if not (match := pattern.match(line)):
            if record:
                record[tag] += f" {line.strip()}"
            continue
        tag, value = match.groups()
        if record and tag in (first_tag, "ER", "EF"):
            yield record
            record = {}
        if record or tag == first_tag:
            record[tag] = f"{record[tag]}; {value}" if tag in record else value
    if record:
        yield record


def _field(record: dict[str, str], key: str) -> str:
    return "" if key in _SAME_AS and record.get(key) == record.get(_SAME_AS[key]) else record.get(key, "")


def _bibtex(source: Source) -> list[dict[str, str]]:
    from bibtexparser.entrypoint import parse_string
    from bibtexparser.model import Entry, ParsingFailedBlock
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # its faults are reported below
    latex_to_text = LatexNodes2Text(math_mode="verbatim").latex_to_text

    def plain(value: str) -> str:
        if "\\" in value:  # exports leave %, & and $ unescaped, and LaTeX would drop what follows a %
            value = latex_to_text(re.sub(r"(?<!\\)([%&$])", r"\\\1", value))
        return " ".join(re.sub(r'[{}]|^"|"$', "", value).split())

    records = []
    for block in parse_string("".join(source.lines())).blocks:
        # A repeated key or field does no harm, and leaves its entry.
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if entry is None:
            line = (block.start_line or 0) + 1
            raise ValueError(
                f"The entry at line {line} of {source.name} is not valid BibTeX. Check its braces."
            )
        if isinstance(entry, Entry):
            fields = {field.key.lower(): plain(str(field.value)) for field in entry.fields}
            records.append({"citation key": entry.key, "entry type": entry.entry_type} | fields)
    return records
