"""The merge tree, with each leaf labelled by its words."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ...engine.tree import ancestors
from ...runtime.canvas import INK, axes_or_new, topics_axis
from ...runtime.fonts import label, plain_text
from ..topics import top_words
from ..tree import TopicTree

if TYPE_CHECKING:
    from ..suggestion import Suggestion

_MOST_LEAVES_BY_DEFAULT = 60
_COLOURS = ("C0", "C1", "C2", "C3", "C4", "C5", "C6", "C9")


def default_leaves(suggestion: "Suggestion") -> int:
    """Enough topics to show what the suggested ones are made of, and few enough to read."""
    return min(max(2 * suggestion.num_topics, 8), _MOST_LEAVES_BY_DEFAULT, suggestion.tree.size)


def figure_size(num_leaves: int) -> tuple[float, float]:
    """In inches, with a line of text for each leaf."""
    return 9.0, 0.9 + 0.21 * max(num_leaves, 4)


def plot_tree(suggestion: "Suggestion", ax: Axes | None, num_topics: int | None, num_words: int) -> Axes:
    """See `Suggestion.plot_tree`."""
    tree, suggested = suggestion.tree, suggestion.num_topics
    num_leaves = default_leaves(suggestion) if num_topics is None else num_topics
    cut = tree.cut(num_leaves)
    words = dict(zip(cut.nodes.tolist(), top_words(cut, num_words), strict=True))
    shares = dict(zip(cut.nodes.tolist(), cut.counts.sum(axis=1) / cut.counts.sum(), strict=True))
    ax = axes_or_new(ax, figure_size(num_leaves))

    leaves = _leaf_order(tree, num_leaves)
    group = ancestors(tree.linkage, min(suggested, num_leaves))
    groups = dict.fromkeys(group[leaves].tolist())
    palette = {node: _COLOURS[i % len(_COLOURS)] for i, node in enumerate(groups)}

    def colour(node: int) -> str:
        return palette[group[node]] if node < len(group) else INK

    branches = _branches(tree, leaves)
    ax.add_collection(
        LineCollection(list(branches.values()), colors=list(map(colour, branches)), linewidths=1.4)
    )
    if suggested <= num_leaves:
        ax.axvline(suggested, color=INK, linestyle="--", linewidth=1)
    topics_axis(ax)
    ax.set(xlim=(0.9, num_leaves + 0.5), ylim=(num_leaves - 0.4, -0.6))
    ax.spines["left"].set_visible(False)
    labels = [f"{shares[node]:\u2007>5.1%}  {', '.join(map(label, words[node]))}" for node in leaves]
    ax.yaxis.tick_right()
    ax.tick_params(axis="y", length=0)
    ax.set_yticks(np.arange(num_leaves), labels, fontsize="small", **plain_text(labels))
    return ax


def _leaf_order(tree: TopicTree, num_leaves: int) -> list[int]:
    """The nodes of a cut, in an order in which no branches cross."""
    first_above = 2 * tree.size - num_leaves
    leaves, pending = [], [2 * tree.size - 2]
    while pending:
        if (node := pending.pop()) < first_above:
            leaves.append(node)
        else:
            pending += tree.linkage[node - tree.size, :2].astype(int).tolist()
    return leaves


def _branches(tree: TopicTree, leaves: list[int]) -> dict[int, list[tuple[float, float]]]:
    """The line from each node to its parent. A vertical line at T crosses exactly T of them."""
    place = {node: (len(leaves) + 0.5, float(row)) for row, node in enumerate(leaves)}
    branches: dict[int, list[tuple[float, float]]] = {}
    for step in range(tree.size - len(leaves), tree.size - 1):
        children = tree.linkage[step, :2].astype(int).tolist()
        x, y = tree.size - step - 0.5, sum(place[child][1] for child in children) / 2
        place[tree.size + step] = x, y
        branches |= {child: [place[child], (x, place[child][1]), (x, y)] for child in children}
    root = 2 * tree.size - 2
    return branches | {root: [place[root], (0.5, place[root][1])]}
