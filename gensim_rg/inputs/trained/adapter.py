"""Finding the adapter for a trained model."""

import functools
import os
from abc import ABC, abstractmethod
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import numpy as np

from .solution import TopicSolution

_PATH_ENTRY = "os.PathLike"


class Adapter(ABC):
    """Reads one kind of trained model, without changing it.

    Register a subclass in the entry-point group `gensim_rg.adapters`, named after the model's
    top-level package and class, such as `gensim.LdaModel`.
    """

    def __init__(self, model: Any) -> None:
        self.model = model

    @abstractmethod
    def solution(self) -> TopicSolution:
        """The model's topics, or a ValueError that says why it has none."""


def adapt(model: Any) -> TopicSolution:
    """Extract Phi, priors, counters and vocabulary from a trained model.

    A path is read as a MALLET state file. Nothing is ever unpickled: load other saved models yourself.

    Examples
    --------
    >>> from gensim.models import LdaModel
    >>> from gensim.test.utils import common_corpus, common_dictionary
    >>> solution = rg.adapt(LdaModel(common_corpus, 2, common_dictionary, random_state=0))
    >>> solution.phi.shape, solution.merge, solution.vocabulary[:2]
    ((2, 12), 'vlda', ('computer', 'human'))
    """
    if isinstance(model, TopicSolution):
        return model
    if isinstance(model, np.ndarray):
        return TopicSolution.from_phi(model)
    adapter: Adapter = _find_entry_point(type(model)).load()(model)
    return adapter.solution()


def package_of(kind: type) -> str:
    """The top-level package that defines a class."""
    return kind.__module__.partition(".")[0]


@functools.cache
def _registered() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="gensim_rg.adapters")}


def _find_entry_point(model_class: type) -> EntryPoint:
    """Match by name, so that no library is imported.

    A user's subclass is read like its parent. A library's own subclass needs its own entry, because
    it often stores something else under the same attributes.
    """
    registered = _registered()
    if issubclass(model_class, str | os.PathLike):
        return registered[_PATH_ENTRY]
    libraries = {name.partition(".")[0] for name in registered}
    for kind in model_class.__mro__:
        if (name := f"{package_of(kind)}.{kind.__name__}") in registered:
            return registered[name]
        if package_of(kind) in libraries:
            break
    raise TypeError(
        f"Cannot read topics from a {package_of(model_class)}.{model_class.__name__}. Supported: "
        f"{_supported(package_of(model_class))}. For another source of non-negative topics, pass "
        "TopicSolution.from_phi(topics). Documents go in corpus=."
    )


def _supported(package: str) -> str:
    """The readable classes of one library, or else the readable libraries."""
    names = sorted(_registered().keys() - {_PATH_ENTRY})
    if siblings := [name for name in names if name.startswith(f"{package}.")]:
        return ", ".join(siblings)
    libraries = dict.fromkeys(name.partition(".")[0] for name in names)
    return f"models of {', '.join(libraries)}, and the path of a MALLET state file"
