"""The report: one HTML file that needs no network."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import jinja2

from ...engine.coupling.replication import STABLE
from ...runtime.atomic import atomic_path
from .. import summary
from . import answer, corpus, diagnostics, methods, prevalence, topics

if TYPE_CHECKING:
    from ..suggestion import Suggestion


def save_report(
    suggestion: "Suggestion", path: str | os.PathLike[str], num_topics: int | None, by: Any, examples: bool
) -> None:
    """See `Suggestion.save_report`."""
    with atomic_path(path) as scratch:
        page = _render(suggestion, num_topics, by, examples)
        # A word may hold half a surrogate pair, which UTF-8 cannot; JSON reads the escape back.
        scratch.write_bytes(page.encode(errors="backslashreplace"))


def _render(suggestion: "Suggestion", num_topics: int | None, by: Any, examples: bool) -> str:
    cut = suggestion._cut(num_topics)
    size = len(cut.nodes)
    table = topics.table(suggestion, size, examples)
    comparisons = prevalence.comparisons(suggestion, by, size)
    data = {
        "shown": size,
        "suggested": int(suggestion.num_topics),
        "interval": list(map(int, suggestion.interval)),
        "finest": suggestion.finest,
        "names": [topic.name for topic in table],
        "givenNames": suggestion.given_names,
    }
    has_topics = max(size, suggestion.num_topics) > 1
    if has_topics:
        data |= {"index": topics.word_index(cut, table), **topics.every_cut(suggestion.tree)}
    template = _environment().get_template("report.html")
    return template.render(
        suggestion=suggestion,
        size=size,
        has_topics=has_topics,
        file_name=suggestion.file_name,
        overview=corpus.overview(suggestion.record),
        applied=corpus.applied(suggestion) if comparisons or examples else "",
        headline=answer.headline(suggestion),
        facts=answer.facts(suggestion),
        cautions=answer.cautions(suggestion),
        picture=answer.picture(suggestion),
        topics=table,
        is_measured=any(len(stage.nodes) == size for stage in suggestion.tree.stages),
        stable=STABLE,
        model_size=max(int(each.curve.num_topics[0]) for each in suggestion.estimates.values()),
        comparisons=comparisons,
        account=corpus.account(suggestion.record),
        scores=diagnostics.score_charts(suggestion),
        measures=diagnostics.topic_charts(suggestion) if has_topics else [],
        entropy=diagnostics.entropy_chart(suggestion),
        estimates=summary.table(suggestion)[1:],
        methods=methods.paragraphs(suggestion, size, bool(comparisons)),
        references=methods.references(suggestion),
        record=list(_flatten(_settings(suggestion))),
        data=data,
    )


def _settings(suggestion: "Suggestion") -> dict[str, Any]:
    settings = {"criterion": suggestion.criterion} | suggestion.record
    if used := suggestion.record.get("embeddings"):
        settings["embeddings"] = used | {"encoder": methods.encoder_name(used)}
    return settings


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["percent"] = "{:.1%}".format
    return environment


def _flatten(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Nested JSON values as (name, text) rows, without the empty ones."""
    if isinstance(value, list | tuple) and any(isinstance(item, dict | list | tuple) for item in value):
        value = dict(enumerate(value, 1))
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flatten(item, (*path, str(key)))
    elif value not in (None, [], ()):
        items = value if isinstance(value, list | tuple) else [value]
        yield " / ".join(path), ", ".join(map(str, items))
