"""Checks on the arguments of the bundled LDA models."""

import numbers
from typing import Any

_PRIOR_RANGE = (1e-8, 1e8)  # keeps the kernels' products within float32


def read_prior(name: str, value: Any, *, may_be_zero: bool = False) -> float:
    """A symmetric Dirichlet prior, as a float."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be one number, not {value!r}.")
    low, high = _PRIOR_RANGE
    if not (low <= float(value) <= high or (may_be_zero and value == 0)):
        allowed = "0 or positive" if may_be_zero else "positive"
        raise ValueError(f"{name} must be {allowed}, from {low:g} to {high:g}, not {value}.")
    return float(value)


def check_document_cells(num_documents: int, num_topics: int, limit: int, *, bytes_each: int) -> None:
    """Refuse a documents x topics table past the limit, with the memory that it would need."""
    if (cells := num_documents * num_topics) > limit:
        raise ValueError(
            f"{num_documents:,} documents x {num_topics:,} topics would need about "
            f"{cells * bytes_each / 1e9:,.1f} GB of memory. The limit is {limit:,} cells: "
            "use fewer topics, or a sample of the documents."
        )
