"""The merge tree, with each leaf labelled by its words."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ...runtime.canvas import INK, axes_or_new, topics_axis
from ...runtime.fonts import label, plain_text
from ..topics import top_words
from ..tree import TopicTree

if TYPE_CHECKING:
    from ..suggestion import Suggestion


def plot_tree(suggestion: "Suggestion", ax: Axes | None, num_topics: int | None, num_words: int) -> Axes:
    """See `Suggestion.plot_tree`.

    Topics are refitted at each size, so finer leaves do not add up to a suggested topic and are not
    coloured as if they did.
    """
    tree, suggested = suggestion.tree, suggestion.num_topics
    cut = suggestion._cut(num_topics)
    num_leaves = len(cut.nodes)
    shares, words = cut.counts.sum(axis=1) / cut.counts.sum(), top_words(cut, num_words)
    digits, labels = len(str(num_leaves - 1)), {}
    for topic, node in enumerate(cut.nodes.tolist()):
        given = suggestion.given_names.get(node)
        text = (f"{label(given)}: " if given else "") + ", ".join(map(label, words[topic]))
        labels[node] = f"{topic:\u2007>{digits}}  {shares[topic]:\u2007>5.1%}  {text}"
    ax = axes_or_new(ax, (9.0, 0.9 + 0.21 * max(num_leaves, 6)))

    leaves = _leaf_order(tree, num_leaves)
    ax.add_collection(LineCollection(list(_branches(tree, leaves).values()), colors="C0", linewidths=1.4))
    if suggested < num_leaves:
        ax.axvline(suggested, color=INK, linestyle="--", linewidth=1)
    topics_axis(ax)
    ax.set(xlim=(0.9, num_leaves + 0.5), ylim=(num_leaves - 0.4, -0.6))
    ax.spines["left"].set_visible(False)
    ax.yaxis.tick_right()
    ax.tick_params(axis="y", length=0)
    texts = [labels[node] for node in leaves]
    ax.set_yticks(np.arange(num_leaves), texts, fontsize="small", **plain_text(texts))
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
