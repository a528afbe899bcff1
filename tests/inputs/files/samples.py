"""One small corpus, and ways to write and read it."""

import csv
import io
import json

import pandas as pd

from gensim_rg.inputs.files.options import FileOptions
from gensim_rg.inputs.files.reading import open_documents

STORIES = [
    "The baker kneads dough, shapes it; then he bakes bread",
    'She said "hoist the sail" and the boat left the harbour',
    "Café crème, bread and butter are served at dawn",
    "Wind fills the sail while gulls follow the boat",
    "Хлеб и соль, as the baker says to every guest",
    "null NA nan are ordinary words in this story",
]
HEADER = ["id", "Section", "Story", "score"]
ROWS = [[i, ["town news", "sea"][i % 2], story, f"{i},5"] for i, story in enumerate(STORIES)]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def read(path, notes=None, **options):
    """The texts, with single spaces. Every reading also checks that the tables have the same rows."""
    with open_documents(path, FileOptions(**options)) as rows:
        texts = [" ".join(text.split()) for batch in rows.texts() for text in batch]
        assert sum(map(len, rows.tables())) == len(texts)
        if notes is not None:
            notes.extend(rows.source.notes)
    return texts


def read_table(path, **options):
    with open_documents(path, FileOptions(**options)) as rows:
        return pd.concat(rows.tables())


def as_csv(rows, **dialect):
    csv.writer(stream := io.StringIO(), **{"lineterminator": "\n"} | dialect).writerows(rows)
    return stream.getvalue()


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def write(folder, name, content, encoding="utf-8"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return folder / name
