"""Warnings about results that are legal but doubtful."""

import inspect
import warnings

_OURS = ("gensim_rg", "contextlib")  # the second wraps our entry points


class TopicWarning(UserWarning):
    """A result that deserves a second look."""


def warn(message: str) -> None:
    """Raise a TopicWarning attributed to the first caller outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__name__", "").startswith(_OURS):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, TopicWarning, stacklevel=level)
