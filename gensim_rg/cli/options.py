"""What `gensim-rg suggest` was asked to do."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal


@dataclass(frozen=True)
class SuggestOptions:
    """The command's own options, and in `corpus` those that go to `suggest` as they are."""

    source: str | None
    corpus: dict[str, Any]
    models: tuple[Path, ...] = ()
    as_json: bool = False
    report: Path | None = None
    save_model: Path | None = None
    save: Path | None = None
    criterion: Literal["coupling", "renyi"] = "coupling"
    start_topics: int | None = None
    block_model: bool = False
    seed: int = 0

    @classmethod
    def of(cls, given: dict[str, Any]) -> "SuggestOptions":
        own = {each.name for each in fields(cls)}
        corpus = {name: value for name, value in given.items() if name not in own and value}
        if language := corpus.pop("lemma_language", None):
            corpus["lemmas"] = language
        return cls(corpus=corpus, **{name: value for name, value in given.items() if name in own})
