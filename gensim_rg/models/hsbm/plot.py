"""One level of the block model as a picture."""

import numpy as np
from matplotlib import colors, ticker
from matplotlib.axes import Axes

from ...runtime.canvas import axes_or_new
from ...runtime.fonts import label, plain_text
from .level import HsbmLevel

_MAX_LABELLED = 40
_WORDS_SHOWN = 3
_MAX_FACTOR = 8


def plot_level(level: HsbmLevel, ax: Axes | None) -> Axes:
    """A topics x clusters heat map of how much more than the whole corpus each cluster uses each topic."""
    is_labelled = level.num_topics <= _MAX_LABELLED
    ax = axes_or_new(ax, (8, 2.5 + 0.18 * level.num_topics if is_labelled else 6))
    sizes = level.counts.sum(axis=1)
    factors = np.maximum(level.cluster_mixtures / (sizes / sizes.sum()), 1 / _MAX_FACTOR)
    scale = colors.LogNorm(1 / _MAX_FACTOR, _MAX_FACTOR)
    image = ax.imshow(factors.T, aspect="auto", cmap="RdBu_r", norm=scale)
    bar = ax.figure.colorbar(image, ax=ax, label="use of the topic, against the whole corpus")
    bar.set_ticks([1 / _MAX_FACTOR, 1, _MAX_FACTOR], labels=[f"≤ 1/{_MAX_FACTOR}", "1", f"≥ {_MAX_FACTOR}"])
    bar.minorticks_off()
    ax.set(xlabel="document cluster", ylabel="topic")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    if is_labelled:
        topics = level.show_topics(-1, _WORDS_SHOWN, formatted=False)
        names = [f"{', '.join(label(word) for word, _ in words)}  {topic}" for topic, words in topics]
        ax.set_yticks(range(len(names)), names, fontsize="small", **plain_text(names))
    return ax
