"""Documents from JSON: records with a text field, bare strings, or lists of tokens."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from ..streams import MAX_CELL, MAX_UNPACKED
from .columns import (
    COLUMN_OPTION,
    SAMPLE_ROWS,
    chosen_rows,
    column_index,
    holds_prose,
    is_named_text,
    is_usual_name,
    mostly,
    plain_name,
    prose_score,
    text_columns,
)
from .rows import Table, TextRows, cell_text
from .source import Source

Record = dict[str, Any]

ARCHIVE_PREFIX = r"\Awindow\.YTD\.[\w.]+ = "  # Twitter's archive of an account is JSON after this

_MOST_WRAPPER_KEYS = 5
_WHOLE_TEXTS = [  # where a tweet's `text` is cut short
    owner + field
    for owner in ("retweeted_status.", "")
    for field in ("extended_tweet.full_text", "note_tweet.text", "full_text", "text")
]
_FIELD_NAME = re.compile("(title|description|question|answer|text|abstract)s?|summary|body|content|review")
_DETAILS = ("id", "ids", "label", "labels", "tags")  # lists that are no class of documents
_decode = json.JSONDecoder(strict=False).decode


def json_rows(source: Source, wanted: Sequence[str]) -> TextRows:
    """JSON and JSON Lines are often named as each other, so the first lines decide."""
    with source.text() as text:
        filled = list(islice(filter(str.strip, iter(lambda: text.readline(MAX_CELL), "")), 2))
        if not filled or (len(filled) > 1 and is_json(filled[0].removeprefix("\ufeff"))):
            return _record_rows(source, lambda: map(_record, _json_lines(source)), wanted)
        if sum(map(len, iter(lambda: text.read(1 << 20), ""))) > MAX_UNPACKED:
            raise ValueError(
                f"{source.name} is over {MAX_UNPACKED / 1e9:g} GB, the limit. Save it as JSON Lines."
            )
    value = _parse(re.sub(ARCHIVE_PREFIX, "", "".join(source.lines())), source.name)
    records = list(map(_record, _items(value, wanted, source.notes)))
    return _record_rows(source, lambda: records, wanted)


def is_json(text: str) -> bool:
    try:
        _decode(text)
    except (ValueError, RecursionError):
        return False
    return True


def _record_rows(source: Source, records: Callable[[], Iterable[Record]], wanted: Sequence[str]) -> TextRows:
    """Every record is seen first, since a field may appear only late in a file."""
    samples: dict[str, list[Record]] = defaultdict(list)  # the first records that fill each field
    for record in records():
        for key, value in record.items():
            if len(sample := samples[key]) < SAMPLE_ROWS and value:
                sample.append(record)
    keys = list(samples) or ["text"]
    table = Table(keys, lambda: (list(map(record.get, keys)) for record in records()))
    if wanted:
        names = [plain_name(keys[column_index(each, keys, source.name)]) for each in wanted]
        return TextRows(
            source, table, [i for name in names for i, key in enumerate(keys) if plain_name(key) == name]
        )
    if next(iter(records()), None) is None:
        return TextRows(source, table, [0])
    cells = [[cell_text(record[key]) for record in samples[key]] for key in keys]
    own = any(is_named_text(key, each) for key, each in zip(keys, cells, strict=True) if "." not in key)
    # Beside a record's own text, nested ones are someone else's: a profile, a quotation or replies.
    rivals = [[] if own and "." in key else each for key, each in zip(keys, cells, strict=True)]
    found = text_columns(rivals, keys, source.name)
    best = keys[found[0]]

    def stands_in(key: str, values: list[str]) -> bool:
        """Whether records that lack the best field keep their text in this one."""
        lacking = [not record.get(best) for record in samples[key]]
        if is_usual_name(key):
            return (any(lacking) or len(lacking) == SAMPLE_ROWS > len(samples[best])) and holds_prose(values)
        return all(lacking) and holds_prose(values) and 2 * len(set(values)) > len(values)

    whole = (key for key in _WHOLE_TEXTS if key in keys and best in _WHOLE_TEXTS)
    others = (key for key, values in zip(keys, cells, strict=True) if stands_in(key, values))
    chosen = found if found[1:] else list(map(keys.index, dict.fromkeys((*whole, best, *others))))
    return chosen_rows(source, table, chosen, are_alternatives=len(chosen) > len(found))


def _json_lines(source: Source) -> Iterator[Any]:
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            value = _parse(line, f"Line {number} of {source.name}")
            page = value.get("data") if isinstance(value, dict) and not _own_texts(value) else value
            yield from page if page and _all(dict, page) else [value]  # an API's answers, one to a line


def _parse(text: str, place: str) -> Any:
    try:
        return _decode(text)
    except (ValueError, RecursionError) as error:
        where = f" at line {error.lineno}" if "\n" in text.strip() and hasattr(error, "lineno") else ""
        cause = f"{getattr(error, 'msg', error)}{where}"
        raise ValueError(f"{place} is not valid JSON ({cause}). Give one value, or one a line.") from None


def _items(value: Any, wanted: Sequence[str], notes: list[str]) -> list[Any]:
    """The documents in one JSON value: an array, a wrapped array, or any layout that pandas writes."""
    if not isinstance(value, dict) or not value:
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and _all(list, value.get("data")):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    inner = list(value.values())
    nested = {key: each for key, each in value.items() if isinstance(each, dict)}
    if 2 * len(nested) > len(value) and _are_columns(nested):
        index = {row: None for cells in nested.values() for row in cells}
        return [{"index": row} | {key: cells.get(row) for key, cells in nested.items()} for row in index]
    if _all(list, inner):
        if _are_classes(value, wanted):
            notes.append(f"Read the lists as classes of texts. If they are columns, give {COLUMN_OPTION}.")
            return [{"key": key, "text": text} for key, texts in value.items() for text in texts]
        if len(set(map(len, inner))) == 1 and len(inner[0]) > len(inner) and not _all(dict, inner[0]):
            return [dict(zip(value, row, strict=True)) for row in zip(*inner, strict=True)]
    arrays = {path: items for path, items in _fields(value) if isinstance(items, list) and items}
    if _all(dict, arrays.get("data")):  # an API's answer, perhaps beside the users and posts that it cites
        arrays = {"data": arrays["data"]}
    are_alike = len(value) > _MOST_WRAPPER_KEYS and len(set(map(type, inner))) == 1
    if not arrays or (are_alike and not _all(dict, inner[0])):  # each key names a document
        return [{"key": key} | _record(item) for key, item in value.items()]
    samples = {path: list(map(_record, items[:100])) for path, items in arrays.items()}
    best = max(arrays, key=lambda path: prose_score(cell_text(v) for r in samples[path] for v in r.values()))
    # Arrays of like records or of texts, such as "train" and "test", are parts of one table.
    alike = [path for path in arrays if samples[path][0].keys() == samples[best][0].keys()]
    paths = [path for path in alike if path == best or _all(dict, arrays[best]) or _holds_texts(arrays[path])]
    notes.append(f"Read the documents under {', '.join(map(repr, paths))}.")
    if len(paths) == 1:
        return list(arrays[best])
    return [{"key": path} | _record(item) for path in paths for item in arrays[path]]


def _are_columns(value: dict[str, Record]) -> bool:
    """Whether the outer keys name columns. Rows are numbered, or else outnumber the columns."""
    inner = max(value.values(), key=len)
    is_numbered = [mostly(str.isdecimal, keys, 0.6) for keys in (inner, value)]
    if is_numbered[0] != is_numbered[1]:
        return is_numbered[0]
    return (
        len(inner) > len(value)
        and all(2 * len(inner.keys() & each.keys()) > len(inner) for each in value.values())
        and not any(isinstance(each, list | dict) for each in inner.values())
    )


def _are_classes(value: dict[str, list[Any]], wanted: Sequence[str]) -> bool:
    """Whether each list holds documents, and is neither a column nor the paragraphs of a numbered one."""
    names, lengths = set(map(plain_name, value)), list(map(len, value.values()))
    has_fields = any(map(_FIELD_NAME.fullmatch, names)) or not names.isdisjoint(map(plain_name, wanted))
    are_numbered = mostly(lambda name: name[-1].isdigit(), names)
    if (has_fields and len(set(lengths)) == 1) or not names.isdisjoint(_DETAILS):
        return False
    if are_numbered and len(value) > max(_MOST_WRAPPER_KEYS, *lengths):
        return False
    are_strings = all(isinstance(item, str | None) for items in value.values() for item in items)
    return are_strings and sum(map(_holds_texts, value.values())) > max(1, len(value) / 2)


def _holds_texts(items: list[Any]) -> bool:
    return holds_prose(map(cell_text, items[:100]))


def _all(kind: type, items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(item, kind) for item in items)


def _record(value: Any) -> Record:
    if isinstance(value, list) and any(isinstance(item, int | float) for item in value):  # a row, not tokens
        return {f"column {number}": item for number, item in enumerate(value, 1)}
    if not isinstance(value, dict):
        return {"text": value}
    record = dict(_fields(value))
    # Text can come in parts: a message's formatted runs, or the turns of a thread that has no other.
    for key, items in [(key, items) for key, items in record.items() if type(items) is list]:
        if dict in (kinds := set(map(type, items))):
            parts = [text for item in items for text in (_own_texts(item) if type(item) is dict else [item])]
            if str in kinds or key == "text":
                record[key] = parts
            elif parts and not _own_texts(record):
                record[f"{key}.text"] = parts
    return record


def _own_texts(record: Record) -> list[str]:
    return [value for key, value in record.items() if isinstance(value, str) and is_usual_name(key)]


def _fields(value: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Nested fields are named as in `post.body`."""
    for key, inner in value.items():
        if isinstance(inner, dict):
            yield from _fields(inner, f"{prefix}{key}.")
        else:
            yield prefix + key, inner
