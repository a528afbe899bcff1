"""Write docs/api.md from the docstrings: `python docs/make_api.py`."""

import dataclasses
import functools
import inspect
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gensim_rg as rg
from gensim_rg.models.hsbm.level import HsbmLevel
from gensim_rg.results.self_similarity import SelfSimilarity
from gensim_rg.results.suggestion import Estimate

RETURNED_ONLY = (Estimate, HsbmLevel, SelfSimilarity)  # users receive these, and never need their names
SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
ENTRY = re.compile(r"^([\w*, ]+) : ", re.MULTILINE)


def public_objects() -> dict[str, Any]:
    """Functions, then classes, by the name that the page gives them."""
    named = {f"rg.{name}": getattr(rg, name) for name in rg.__all__}
    ordered = sorted(named.items(), key=lambda item: (inspect.isclass(item[1]), item[0]))
    return dict(ordered) | {kind.__name__: kind for kind in RETURNED_ONLY}


def members(kind: type) -> Iterator[tuple[str, Any]]:
    """The documented methods and properties that our own classes give it."""
    ours = {name for base in kind.__mro__ if base.__module__.startswith("gensim_rg") for name in vars(base)}
    for name in sorted(name for name in ours if not name.startswith("_")):
        member = getattr(kind, name)
        is_member = inspect.isroutine(member) or isinstance(member, property | functools.cached_property)
        is_generated = name.endswith("_request")  # by scikit-learn, for its metadata routing
        if is_member and inspect.getdoc(member) and not is_generated:
            yield name, member


def signature(value: Any) -> str:
    """The parameters without their annotations; nothing for what users do not call."""
    is_result = dataclasses.is_dataclass(value) or value in RETURNED_ONLY
    if is_result or not callable(value) or (inspect.isclass(value) and issubclass(value, Exception)):
        return ""
    parameters = inspect.signature(value).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return str(inspect.Signature(plain))


def as_markdown(docstring: str) -> str:
    """Sections get bold titles, their `name : meaning` entries become lists, and examples become code."""
    summary, *sections = SECTION.split(docstring)
    blocks = [summary.strip()]
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        text = f"```pycon\n{body.strip()}\n```" if title == "Examples" else ENTRY.sub(r"- `\1`: ", body)
        blocks += [f"**{title}**", text.strip()]
    return "\n\n".join(blocks)


def entry(heading: str, name: str, value: Any) -> str:
    call = f"`{name}{parameters}`\n\n" if (parameters := signature(value)) else ""
    return f"{heading} {name}\n\n{call}{as_markdown(inspect.getdoc(value) or '')}"


def page() -> str:
    objects = public_objects()
    blocks = [
        "# API reference",
        "<!-- Generated from the docstrings by docs/make_api.py. -->",
        "Examples assume `import gensim_rg as rg`. Equation numbers are those of each method's paper.",
        ", ".join(f"[{name}](#{name.replace('.', '').lower()})" for name in objects),
    ]
    for name, value in objects.items():
        blocks.append(entry("##", name, value))
        if inspect.isclass(value):
            blocks += [entry("###", f"{value.__name__}.{each}", member) for each, member in members(value)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("api.md").write_text(page(), encoding="utf-8")
