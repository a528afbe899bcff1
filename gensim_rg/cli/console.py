"""What the commands share: collecting remarks, and printing the outcome."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from ..results.suggestion import Suggestion
from ..results.summary import as_text, corpus_notes
from ..runtime.warning import TopicWarning
from .options import OutputOptions

if TYPE_CHECKING:
    from pandas import DataFrame

_WORDS_SHOWN, _EXAMPLE_LENGTH = 8, 200
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")  # a terminal would act on them


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """A list for remarks, which also takes warnings. They wait for the result, so an error stands alone."""
    notes: list[str] = []
    with warnings.catch_warnings():
        warnings.simplefilter("always", TopicWarning)
        warnings.showwarning = lambda message, *_, **__: notes.append(f"Warning: {message}")
        yield notes


def print_notes(suggestion: Suggestion, notes: list[str]) -> None:
    """What was decided about the input, and other remarks, on stderr."""
    for note in dict.fromkeys([*suggestion._input_notes, *notes]):
        click.echo(note, err=True)


def print_outcome(
    suggestion: Suggestion, notes: list[str], wanted: OutputOptions, shares: Sequence["DataFrame"] = ()
) -> None:
    """Remarks on stderr, then the result, which shows its own warnings, on stdout."""
    answer = suggestion.to_dict()
    if wanted.examples:
        examples = suggestion.examples()
        for topic in answer["topics"]:
            own = examples[examples.topic == topic["topic"]]
            topic["examples"] = own[["row", "probability", "text"]].to_dict("records")
    lines = list(_topic_lines(answer))
    if shares:
        from .groups import as_lines, as_records

        answer["prevalence"] = {table.attrs["by"]: as_records(table) for table in shares}
        lines += [line for table in shares for line in as_lines(table)]
    if wanted.as_json:
        print_notes(suggestion, [*notes, *corpus_notes(suggestion.record)])
        click.echo(json.dumps(answer))
        return
    in_result = {f"Warning: {message}" for message in suggestion.warnings}
    print_notes(suggestion, [note for note in notes if note not in in_result])
    click.echo(as_text(suggestion))
    print_lines(lines)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(_CONTROLS.sub(" ", line))


def _topic_lines(answer: dict[str, Any]) -> Iterator[str]:
    topics = answer["topics"]
    if len(topics) != answer["num_topics"]:
        yield from ("", f"As you chose, {len(topics)} topic{'s' * (len(topics) > 1)}:")
    elif len(topics) == 1:
        return
    for topic in topics:
        stability = "" if topic["stability"] is None else f", stability {topic['stability']:.2f}"
        yield ""
        yield f"{topic['topic']:3}  {topic['name']}  ({topic['share']:.0%} of words{stability})"
        yield f"     frequent     {' '.join(topic['words'][:_WORDS_SHOWN])}"
        yield f"     distinctive  {' '.join(topic['distinctive'][:_WORDS_SHOWN])}"
        for example in topic.get("examples", ()):
            text = " ".join(example["text"].split())
            yield f"     example      {text[:_EXAMPLE_LENGTH]}{'...' * (len(text) > _EXAMPLE_LENGTH)}"
