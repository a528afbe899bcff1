"""How raw text is to be cleaned."""

import os
from collections.abc import Collection
from dataclasses import dataclass

Words = str | os.PathLike[str] | Collection[str | os.PathLike[str]]


@dataclass(frozen=True)
class CleaningOptions:
    """One field for each option; docs/text.md explains them."""

    tokenized: bool = False
    stop_words: Words = ()
    drop_words: Words = ()
    keep_words: Words = ()
    min_df: int | None = None
    max_df: float | None = None
    max_words: int | None = None
    lemmas: bool = False
    phrases: bool = False
