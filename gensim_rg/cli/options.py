"""What `gensim-rg suggest` was asked to do."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..inputs.files.options import ReadOptions


@dataclass(frozen=True)
class SuggestOptions(ReadOptions):
    """One field for each option; `gensim-rg suggest --help` explains them."""

    models: tuple[Path, ...] = ()
    as_json: bool = False
    report: Path | None = None
    save_model: Path | None = None
    save: Path | None = None
    criterion: Literal["coupling", "renyi"] = "coupling"
    start_topics: int | None = None
    block_model: bool = False
    seed: int = 0
