"""Reference lengths for the tests, run by graph-tool's interpreter: `python graph_tool_nested_overlap.py`.

Labels both ends of random tokens, nests the groups, and prints all that with graph-tool's length as JSON.
"""

import json

import graph_tool.all as gt
import numpy as np

# Tokens, nodes a side, each level's groups a side, and the share of ends that get a random group.
CASES = [
    (40, (5, 6), [(2, 3)], 0.5),
    (150, (12, 20), [(6, 8), (3, 2)], 0.2),
    (250, (20, 30), [(9, 12), (4, 5), (1, 2)], 0.05),
    (80, (10, 12), [(4, 5), (2, 2)], 0.0),
]


def scored(num_tokens: int, num_nodes: tuple, sizes: list, strays: float, rng: np.random.Generator) -> dict:
    sizes = [*sizes, (1, 1)]
    nodes = [rng.permutation(num_tokens) % count for count in num_nodes]
    groups = [
        np.where(rng.random(num_tokens) < strays, rng.integers(count, size=num_tokens), ends % count)
        for ends, count in zip(nodes, sizes[0], strict=True)
    ]
    upper = [
        [rng.permutation(items) % count for items, count in zip(below, above, strict=True)]
        for below, above in zip(sizes[:-1], sizes[1:], strict=True)
    ]
    graph = gt.Graph(directed=False)
    graph.add_edge_list(np.column_stack([nodes[0], nodes[1] + num_nodes[0]]))
    ends = graph.new_ep("vector<int64_t>")
    for edge in graph.edges():
        token = graph.edge_index[edge]
        ends[edge] = [groups[0][token], sizes[0][0] + groups[1][token]]
    halves = gt.OverlapBlockState(graph, b=ends)
    side = (halves.node_index.a >= num_nodes[0]).astype(int)
    parents = [np.concatenate([documents, words + documents.max() + 1]) for documents, words in upper]
    state = gt.NestedBlockState(
        graph,
        bs=[ends, *parents, np.arange(2)],  # its own fits also end with the two sides apart
        base_type=gt.OverlapBlockState,
        state_args={"clabel": side, "pclabel": side},
    )
    return {"nodes": nodes, "groups": groups, "upper": upper, "description_length": state.entropy()}


def main() -> None:
    rng = np.random.default_rng(0)
    source = f"graph-tool {gt.__version__.split()[0]}, run by benchmarks/hsbm/graph_tool_nested_overlap.py"
    found = {"source": source, "cases": [scored(*case, rng) for case in CASES]}
    print(json.dumps(found, separators=(",", ":"), default=np.ndarray.tolist))


if __name__ == "__main__":
    main()
