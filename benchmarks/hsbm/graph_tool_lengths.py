"""A reference length for the tests, run by graph-tool's own interpreter: `python graph_tool_lengths.py`.

Draws a small corpus of nested topics, has graph-tool fit it, and prints counts, groups and length as JSON.
"""

import json

import graph_tool.all as gt
import numpy as np
from graph_tool_fit import fit_options


def nested_counts() -> np.ndarray:
    """60 documents on 12 unequal topics; each also borrows from the 3 other topics of its theme."""
    rng = np.random.default_rng(0)
    documents, words = rng.integers(12, size=(60, 1)), rng.integers(12, size=50)
    return rng.poisson(6 * (documents == words) + 0.8 * (documents // 4 == words // 4) + 0.02)


def main() -> None:
    counts, levels = nested_counts(), []
    graph, options = fit_options(*counts.nonzero(), counts[counts > 0])
    gt.seed_rng(1)
    np.random.seed(0)  # noqa: NPY002 - graph-tool also draws from the global state
    state = gt.minimize_nested_blockmodel_dl(graph, state_args=options)
    for depth in range(len(state.levels)):
        groups = state.project_level(depth).get_blocks().a
        levels.append([side.tolist() for side in np.split(groups, [len(counts)])])
        if len(set(groups)) == 2:
            break
    source = f"graph-tool {gt.__version__.split()[0]}, run by benchmarks/hsbm/graph_tool_lengths.py"
    fit = {"source": source, "description_length": state.entropy(), "levels": levels}
    print(json.dumps(fit | {"counts": counts.tolist()}, separators=(",", ":")))


if __name__ == "__main__":
    main()
