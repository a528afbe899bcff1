"""The lists of words that options name: built-in ones, files, or the words themselves."""

import os
import re
from functools import cache
from pathlib import Path

from ..files.source import open_source
from .closed_classes import CLOSED_CLASSES
from .options import Words
from .words import fold, plain_words


@cache
def built_in_lists() -> dict[str, frozenset[str]]:
    """By language code: our closed classes, or else the broad list of the stopwordsiso package."""
    import stopwordsiso

    broad = sorted(stopwordsiso.langs() - CLOSED_CLASSES.keys())
    return {code: frozenset(words.split()) for code, words in CLOSED_CLASSES.items()} | {
        code: frozenset(word for word in map(fold, stopwordsiso.stopwords(code)) if not word.isdigit())
        for code in broad
    }


def is_list_name(name: object) -> bool:
    return name in ("auto", "none") or name in built_in_lists()


def stop_lists(stop_words: Words) -> tuple[set[str], set[str]]:
    """The names of the lists that `stop_words` asks for, and all their words but those of "auto"."""
    is_one = isinstance(stop_words, str | os.PathLike)
    items = [stop_words] if isinstance(stop_words, str | os.PathLike) else list(stop_words)
    if not is_one and any(isinstance(item, str) and not is_list_name(item) for item in items):
        return {"given"}, given_words(items)
    names = {str(item) for item in items if is_list_name(item)}
    files = [Path(item) for item in items if not is_list_name(item)]
    for file in files:
        if not file.exists():
            codes = " ".join(sorted(built_in_lists()))
            raise ValueError(f"The stop words {str(file)!r} are not a file, none, auto or one of: {codes}.")
    words = given_words(files).union(*(built_in_lists().get(name, ()) for name in names))
    return (names | {"given"} if files else names or {"none"}), words


def given_words(words: Words) -> set[str]:
    """The words in files and strings, between commas or spaces. In a file, # starts a comment."""
    found: list[str] = []
    for item in [words] if isinstance(words, str | os.PathLike) else words:
        if isinstance(item, os.PathLike) or (item is words and os.path.isfile(item)):  # noqa: PTH113 (any str)
            with open_source(os.fspath(item)) as source:
                item = re.sub(r'#.*|[;"]', " ", "".join(source.lines()))
        found += fold(item).replace(",", " ").split()
    # The text's "didn't" has become "didn", so contractions are split in the same way.
    return {*found, *(part for word in found if "'" in word for part in plain_words(word))}
