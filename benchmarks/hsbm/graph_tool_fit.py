"""One graph-tool fit, run by graph-tool's own interpreter: `python graph_tool_fit.py CELLS.npy SEED`.

CELLS holds three rows: document, word and count. Prints one JSON object.
"""

import json
import sys
import time

import graph_tool.all as gt
import numpy as np


def fit_options(documents: np.ndarray, words: np.ndarray, counts: np.ndarray) -> tuple[gt.Graph, dict]:
    """The bipartite graph, and the options that the authors' tool gives to its fit."""
    num_documents = documents.max() + 1
    graph = gt.Graph(directed=False)
    graph.add_edge_list(np.column_stack([documents, words + num_documents]))
    side = graph.new_vp("int", vals=np.arange(graph.num_vertices()) >= num_documents)
    return graph, {"clabel": side, "pclabel": side, "eweight": graph.new_ep("int", vals=counts)}


def main() -> None:
    (documents, words, counts), seed = np.load(sys.argv[1]), int(sys.argv[2])
    graph, options = fit_options(documents, words, counts)
    gt.openmp_set_num_threads(1)
    gt.seed_rng(seed + 1)  # 0 would ask for a random seed
    np.random.seed(seed)  # noqa: NPY002 - graph-tool also draws from the global state

    started = time.perf_counter()
    state = gt.minimize_nested_blockmodel_dl(graph, state_args=options)
    seconds = time.perf_counter() - started

    finest = state.levels[0].get_blocks().a
    groups = [len(set(part)) for part in np.split(finest, [documents.max() + 1])]
    print(json.dumps({"length": state.entropy(), "seconds": seconds, "groups": groups}))


if __name__ == "__main__":
    main()
