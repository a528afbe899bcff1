"""What a command was asked to do."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal


@dataclass(frozen=True)
class OutputOptions:
    """What to print and write."""

    as_json: bool = False
    num_topics: int | None = None
    names: dict[int, str] = field(default_factory=dict)
    examples: bool = False
    by: tuple[str, ...] = ()
    period: str | None = None
    date_format: str | None = None
    labels: Path | None = None
    report: Path | None = None
    save_model: Path | None = None
    save: Path | None = None

    @property
    def compares(self) -> bool:
        return bool(self.by or self.period or self.date_format)


@dataclass(frozen=True)
class SuggestOptions:
    """The command's own options, and in `corpus` those that go to `suggest` as they are."""

    source: str | None
    corpus: dict[str, Any]
    wanted: OutputOptions
    models: tuple[Path, ...] = ()
    criterion: Literal["coupling", "renyi"] = "coupling"
    start_topics: int | None = None
    block_model: bool = False
    seed: int = 0

    @classmethod
    def of(cls, given: dict[str, Any]) -> "SuggestOptions":
        outputs, others = split(given, OutputOptions)
        own, corpus = split(others, cls)
        if language := corpus.pop("lemma_language", None):
            corpus["lemmas"] = language
        return cls(own.pop("source", None), corpus, OutputOptions(**outputs), **own)


def split(given: dict[str, Any], kind: type) -> tuple[dict[str, Any], dict[str, Any]]:
    """Of the options that were set: those that are fields of a dataclass, and the others."""
    names = {each.name for each in fields(kind)}
    filled = {name: value for name, value in given.items() if value or (name, value) == ("tokenized", False)}
    return {n: v for n, v in filled.items() if n in names}, {
        n: v for n, v in filled.items() if n not in names
    }
