"""What the commands share: collecting remarks, and printing the outcome."""

import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import click

from ..results.suggestion import Suggestion
from ..results.summary import corpus_notes
from ..results.topics import top_words
from ..runtime.warning import TopicWarning

_WORDS_SHOWN = 8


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
    on_input = suggestion.rows.origin.notes if suggestion.rows else []
    for note in dict.fromkeys([*on_input, *notes, *corpus_notes(suggestion.record) * as_json]):
        if as_json or note not in in_result:
            click.echo(note, err=True)
    click.echo(json.dumps(suggestion.to_dict()) if as_json else f"{suggestion}{_topic_lines(suggestion)}")


def _topic_lines(suggestion: Suggestion) -> str:
    if suggestion.num_topics == 1:
        return ""
    topics = top_words(suggestion.tree.cut(suggestion.num_topics), _WORDS_SHOWN)
    return "\n" + "".join(f"\n{number:3}  {' '.join(words)}" for number, words in enumerate(topics))
