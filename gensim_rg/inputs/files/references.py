"""Exports of bibliographic databases: one document for each record, made of its title and abstract."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from .columns import COLUMN_OPTION, column_index
from .records import Record
from .rows import Table, TextRows
from .source import Source

# These formats differ only in how a tag is written, and in the tag that opens a record.
_TAGGED = {
    "ris": (re.compile(r"([A-Z][A-Z0-9])\s+[-–](?:\s+|$)(.*)"), "TY"),
    "pubmed": (re.compile(r"([A-Z]{2,4})\s*[-–](?:\s+|$)(.*)"), "PMID"),
    "wos": (re.compile(r"([A-Z][A-Z0-9])(?:\s+|$)(.*)"), "PT"),
    "endnote": (re.compile(r"(%\S)(?:\s+|$)(.*)"), "%0"),
}
_END_TAGS = ("ER", "EF")
_TITLES, _ABSTRACTS = ("TI", "T1", "%T", "title"), ("AB", "N2", "%X", "abstract")


def reference_rows(source: Source, file_format: str, wanted: Sequence[str]) -> TextRows:
    if file_format == "bibtex":
        records = cache(partial(_bibtex_records, source))
    else:
        records = partial(_tagged_records, source, file_format)  # type: ignore[assignment]
    keys = list({key: None for record in records() for key in record})
    if not keys:
        raise ValueError(f"Found no {file_format} records in {source.name}. Name its format= (--format).")
    table = Table(keys, lambda: ([record.get(key, "") for key in keys] for record in records()))
    if wanted:
        return TextRows(
            source.name, table, tuple(keys[column_index(each, keys, source.name)] for each in wanted)
        )
    if not (chosen := tuple(key for key in (*_TITLES, *_ABSTRACTS) if key in keys)):
        raise ValueError(f"{source.name} has no titles or abstracts. Name a field with {COLUMN_OPTION}.")
    note = f"Took the text of each record from {' and '.join(chosen)}; {COLUMN_OPTION} names other fields."
    return TextRows(source.name, table, chosen, [note])


def _tagged_records(source: Source, file_format: str) -> Iterator[Record]:
    pattern, first_tag = _TAGGED[file_format]
    record: Record = {}
    tag = ""
    for line in filter(None, map(str.rstrip, source.lines())):
        if not (match := pattern.match(line)):
            if record:
                record[tag] += f" {line.strip()}"
            continue
        tag, value = match.groups()
        if record and tag in (first_tag, *_END_TAGS):
            yield _without_repeats(record)
            record = {}
        if record or tag == first_tag:
            record[tag] = f"{record[tag]}; {value}" if tag in record else value
    if record:
        yield _without_repeats(record)


def _without_repeats(record: Record) -> Record:
    """Some programs write a title or an abstract under both of its tags."""
    for tag, other in (_TITLES[:2], _ABSTRACTS[:2]):
        if other in record and record[other] == record.get(tag):
            del record[other]
    return record


def _bibtex_records(source: Source) -> list[Record]:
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
        if isinstance(block, ParsingFailedBlock):  # a repeated key or field does no harm
            line, block = block.start_line or 0, block.ignore_error_block  # type: ignore[assignment]
            if block is None:
                raise ValueError(
                    f"The entry at line {line + 1} of {source.name} is not valid BibTeX. Check its braces."
                )
        if isinstance(block, Entry):
            fields = {field.key.lower(): plain(str(field.value)) for field in block.fields}
            records.append({"citation key": block.key, "entry type": block.entry_type} | fields)
    return records
