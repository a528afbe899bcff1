"""The report: one HTML file that needs no network."""

import io
import os
import warnings
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...runtime.atomic import atomic_path
from .. import summary
from ..plots import evidence as evidence_plot
from ..plots import tree as tree_plot
from ..topics import describe_all_cuts
from . import methods

if TYPE_CHECKING:
    from ..suggestion import Suggestion

_NUM_WORDS = 10


def save_report(suggestion: "Suggestion", path: str | os.PathLike[str]) -> None:
    """See `Suggestion.save_report`."""
    with atomic_path(path) as scratch:
        # A word may hold half a surrogate pair, which UTF-8 cannot; JSON reads the escape back.
        scratch.write_bytes(_render(suggestion).encode(errors="backslashreplace"))


def _render(suggestion: "Suggestion") -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    num_leaves = tree_plot.default_leaves(suggestion)
    return environment.get_template("report.html").render(
        suggestion=suggestion,
        sentence=summary.sentence(suggestion),
        notes=summary.notes(suggestion),
        table=summary.table(suggestion),
        evidence=_svg(suggestion.plot, evidence_plot.SIZE),
        tree=_svg(suggestion.plot_tree, tree_plot.figure_size(num_leaves)),
        num_leaves=num_leaves,
        methods=methods.paragraph(suggestion),
        references=methods.references(suggestion),
        record=list(_flatten(suggestion.record)),
        data=_slider_data(suggestion),
    )


def _svg(draw: Callable[[Axes], Axes], size: tuple[float, float]) -> Markup:
    """A figure whose text the browser draws, and which is the same whatever the user's style."""
    settings = {"svg.fonttype": "none", "svg.hashsalt": draw.__name__}
    stream = io.StringIO()
    with style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        warnings.filterwarnings(
            "ignore", "constrained_layout not applied"
        )  # the tight box takes in long words
        figure = Figure(size, layout="constrained")
        draw(figure.add_subplot())
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(stream, format="svg", metadata=no_metadata, bbox_inches="tight")
    document = stream.getvalue()
    return Markup(document[document.index("<svg") :])  # matplotlib has escaped the text


def _slider_data(suggestion: "Suggestion") -> dict[str, Any]:
    """Every cut, for report.js. Each word is spelled once, and topics give positions in that list."""
    tree = suggestion.tree
    positions: dict[int, int] = {}
    # Sorted here as `TopicTree.cut` sorts, so that the page numbers its topics as the exports do.
    described = sorted(describe_all_cuts(tree, _NUM_WORDS), key=lambda topic: (-topic.tokens, topic.node))
    topics = [
        [node, fewest, most, float(f"{tokens:.5g}")]
        + [positions.setdefault(word_id, len(positions)) for word_id in word_ids.tolist()]
        for node, fewest, most, tokens, word_ids in described
    ]
    return {
        "suggested": int(suggestion.num_topics),
        "support": None if suggestion.support is None else [round(float(p), 4) for p in suggestion.support],
        "leaves": tree.leaves.tolist(),
        "merges": tree.linkage[:, :2].astype(int).tolist(),
        "words": [tree.vocabulary[word_id] for word_id in positions],
        "topics": topics,
    }


def _flatten(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Nested JSON values as (name, text) rows."""
    if isinstance(value, list | tuple) and any(isinstance(item, dict | list | tuple) for item in value):
        value = dict(enumerate(value, 1))
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flatten(item, (*path, str(key)))
    else:
        items = value if isinstance(value, list | tuple) else [value]
        yield " / ".join(path), ", ".join(map(str, items))
