"""How text is to be cleaned."""

import numbers
import os
from collections.abc import Collection
from dataclasses import dataclass

from ...runtime.limits import whole_number

Words = str | os.PathLike[str] | Collection[str | os.PathLike[str]]


@dataclass(frozen=True)
class CleaningOptions:
    """One field for each option; docs/text.md explains them."""

    tokenized: bool = False
    stop_words: Words | None = None
    drop_words: Words = ()
    keep_words: Words = ()
    min_df: int | None = None
    max_df: float | None = None
    max_words: int | None = None
    lemmas: bool | str = False
    phrases: bool = False

    def __post_init__(self) -> None:
        for name in ("min_df", "max_words"):
            if getattr(self, name) is not None:
                whole_number(name, getattr(self, name), 1)
        if self.max_df is not None and not (isinstance(self.max_df, numbers.Real) and 0 < self.max_df <= 1):
            raise ValueError(f"max_df is a share of the documents, above 0 and up to 1, not {self.max_df!r}.")
