"""What the commands share: checking where they will write, and printing the outcome."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ..results.suggestion import Suggestion
from ..results.topics import top_words
from ..runtime.warning import TopicWarning

_WORDS_SHOWN = 8


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None] = ()) -> None:
    """Fail before the work is done, and never write over an input or another output."""
    taken = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        target = path.resolve()
        if target in taken:
            raise ValueError(f"Will not write {path}: this command already uses that file. Name another.")
        if target.exists() and not target.is_file():
            raise ValueError(f"Cannot write {path}: it is not an ordinary file.")
        if not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
            raise ValueError(f"Cannot write {path}: its folder does not exist or is read-only.")
        taken.add(target)


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """A list for remarks, which also takes warnings. They wait for the result, so an error stands alone."""
    notes: list[str] = []
    with warnings.catch_warnings():
        warnings.simplefilter("always", TopicWarning)
        warnings.showwarning = lambda message, *_, **__: notes.append(f"Warning: {message}")
        yield notes


def print_outcome(suggestion: Suggestion, notes: list[str], as_json: bool) -> None:
    """Remarks on stderr, then the result, which shows its own warnings, on stdout."""
    in_result = {f"Warning: {message}" for message in suggestion.warnings}
    for note in dict.fromkeys(notes):
        if as_json or note not in in_result:
            click.echo(note, err=True)
    click.echo(json.dumps(suggestion.to_dict()) if as_json else f"{suggestion}{_topic_lines(suggestion)}")


def _topic_lines(suggestion: Suggestion) -> str:
    if suggestion.num_topics == 1:
        return ""
    topics = top_words(suggestion.tree.cut(suggestion.num_topics), _WORDS_SHOWN)
    return "\n" + "".join(f"\n{number:3}  {' '.join(words)}" for number, words in enumerate(topics))
