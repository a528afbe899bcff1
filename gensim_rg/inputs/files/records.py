"""Documents from JSON: records with a text field, bare strings, or lists of tokens."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from .source import Source
from .tables import SAMPLE_ROWS, Row, plain_name, text_column


def json_lines(source: Source) -> Iterator[Any]:
    for number, line in enumerate(source.lines(), 1):
        if line.strip():
            cure = "give one document on each line, or one array of them in a .json file"
            yield _parse(line, f"Line {number} of {source.name}", cure)


def json_array(source: Source) -> Iterable[Any]:
    if not next(filter(None, map(str.strip, source.lines())), "").startswith("["):
        return json_lines(source)  # which is often named .json too
    cure = "for one value on each line, use --format jsonl"
    return list(_parse("".join(source.lines()), source.name, cure))


def record_tokens(records: Iterable[Any], wanted: Row, name: str, notes: list[str]) -> Iterator[list[str]]:
    """Each record's tokens, from the wanted fields or else the one with most text."""
    flattened = (dict(_fields(record)) for record in records)
    sample = list(islice(flattened, SAMPLE_ROWS))
    if not sample:
        return
    texts = defaultdict(list)
    for fields in sample:
        for key, value in fields.items():
            texts[key].append(" ".join(_tokens(value)))
    keys = [plain_name(key) for key in wanted]
    if missing := [key for key in keys if key not in texts]:
        known = ", ".join(map(repr, islice(texts, 30)))
        raise ValueError(f"{name} has no field {missing[0]!r}. Give --column one of {known}.")
    if not keys:
        keys = [text_column(texts, name)]
        if len(texts) > 1:
            notes.append(f"Took the text from the field {keys[0]!r}; --column names another.")
    for fields in chain(sample, flattened):
        yield [token for key in keys for token in _tokens(fields.get(key))]


def _parse(text: str, place: str, cure: str) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{place} is not valid JSON ({getattr(error, 'msg', error)}); {cure}.") from None


def _fields(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Nested fields are named as in `post.body`."""
    if not isinstance(value, dict):
        yield plain_name(path), value
        return
    for key, inner in value.items():
        yield from _fields(inner, f"{path}.{key}" if path else key)


def _tokens(value: Any) -> list[str]:
    if isinstance(value, list):
        return [token for token in value if isinstance(token, str) and token]
    return value.split() if isinstance(value, str) else []
