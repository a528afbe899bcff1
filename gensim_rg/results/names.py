"""Short names for topics: made from their words, or given by the user."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from os.path import commonprefix
from typing import Any

from .topics import ranked_words
from .tree import Cut

_NAME_WORDS, _CANDIDATES = 3, 12
_RELEVANCE = 0.5  # between the frequent and the distinctive words
_LONGEST_WORD, _LONGEST_NAME = 30, 200
_FORMULA_SIGNS = "=+-@"  # a table of topics is often opened in a spreadsheet
_SHORTEST_STEM, _LONGEST_ENDING = 4, 3


def topic_names(cut: Cut, given: Mapping[int, str]) -> list[str]:
    """A different name for each topic. `given` holds the user's own, by node of the tree."""
    ranked = ranked_words(cut, _CANDIDATES, _RELEVANCE)
    choices = [
        _unlike([_one_line(word).lstrip(_FORMULA_SIGNS) or repr(word) for word in words]) for words in ranked
    ]
    leads = Counter(frozenset(words[:_NAME_WORDS]) for words in choices)
    names: list[str] = []
    taken = {given[node].casefold() for node in cut.nodes.tolist() if node in given}
    for topic, (node, words) in enumerate(zip(cut.nodes.tolist(), choices, strict=True)):
        length = _NAME_WORDS + (leads[frozenset(words[:_NAME_WORDS])] > 1)
        name = ", ".join(word[:_LONGEST_WORD] for word in words[:length]) or "no words"
        while name.casefold() in taken:
            name += f" ({topic})"
        names.append(given.get(node, name))
        taken.add(names[-1].casefold())
    return _numbered_if_repeated(names)


def with_new_names(cut: Cut, given: Mapping[int, str], names: Any) -> dict[int, str]:
    """`given`, updated as `Suggestion.renamed` describes."""
    current = topic_names(cut, given)
    if isinstance(names, str) or not hasattr(names, "__iter__"):
        raise TypeError('Give the names as {0: "Delivery", ...}, or as a list with one for each topic.')
    if not hasattr(names, "items"):
        if len(names := list(names)) != len(current):
            raise ValueError(
                f"There are {len(current)} topics and {len(names)} names. Give one for each, or a "
                'mapping such as {0: "Delivery"}.'
            )
        names = dict(enumerate(names))
    numbers = {key: topic for topic, name in enumerate(current) for key in (topic, name)}
    updated = dict(given)
    for key, name in names.items():
        if key not in numbers:
            raise ValueError(f"There is no topic {key!r}. Give its name, or 0 to {len(current) - 1}.")
        if not isinstance(name, str):
            raise TypeError(f"The name of topic {key!r} must be text, not {name!r}.")
        if not 0 < len(name := _one_line(name)) <= _LONGEST_NAME:
            raise ValueError(f"The name of topic {key!r} must have 1 to {_LONGEST_NAME} characters.")
        updated[int(cut.nodes[numbers[key]])] = name
    holders = defaultdict(list)
    for topic, node in enumerate(cut.nodes.tolist()):
        if node in updated:
            holders[updated[node]].append(topic)
    for name, topics in holders.items():
        if len(topics) > 1:
            raise ValueError(f"Topics {topics[0]} and {topics[1]} are both named {name!r}. Name them apart.")
    return updated


def _one_line(text: str) -> str:
    """Also without the control characters and broken surrogates that tables cannot hold."""
    return re.sub(r"[\s\x00-\x1f\ud800-\udfff]+", " ", text).strip()


def _numbered_if_repeated(names: list[str]) -> list[str]:
    """Names that were given at different sizes may meet at a third."""
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} ({topic})" for topic, name in enumerate(names)]


def _unlike(words: list[str]) -> list[str]:
    """Without those that repeat an earlier word with another ending."""

    def are_alike(first: str, second: str) -> bool:
        stem = commonprefix([first, second])
        if first == f"{second}s" or second == f"{first}s":
            return True
        is_word = first.isalpha() and second.isalpha()
        return is_word and len(stem) >= max(_SHORTEST_STEM, max(len(first), len(second)) - _LONGEST_ENDING)

    kept: list[str] = []
    for word in words:
        if not any(are_alike(word, earlier) for earlier in kept):
            kept.append(word)
    return kept
