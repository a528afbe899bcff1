"""A grid of small plots on one figure."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure, FigureBase


def panels(
    figure: Figure | None, count: int, columns: int, size: tuple[float, float]
) -> tuple[Figure, list[Axes]]:
    """`count` axes, row by row, on the given figure or on a new pyplot one of `size` inches."""
    if figure is None:
        from matplotlib import pyplot

        figure = pyplot.figure(figsize=size, layout="constrained")
    elif not isinstance(figure, FigureBase):
        raise TypeError(f"figure must be a matplotlib Figure, not {type(figure).__name__}.")
    grid = figure.add_gridspec(-(-count // columns), columns)
    axes = [figure.add_subplot(grid[place]) for place in range(count)]
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.tick_params(labelsize="small")
    return figure, axes
