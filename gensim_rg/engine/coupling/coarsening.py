"""One step of the flow: which topics dissolve, and which merge."""

from dataclasses import dataclass

import numpy as np
from scipy.special import rel_entr

from ...runtime.arrays import Floats, Integers
from .word_pairs import coupling, without

_WORD_SHARE = 0.05  # of the links, so that a topic which leads no document still has a closest one


@dataclass(frozen=True)
class Coarsening:
    """(kept topic, emptied topic) pairs in order, and each old topic's new index (-1 if dissolved)."""

    pairs: list[tuple[int, int]]
    destination: Integers


def coarsen(word_pairs: Floats, links: Floats, filler: Integers, num_removed: int) -> Coarsening:
    """Dissolve the filler topics, weakest first, then merge those that cost least cohesion.

    The words of a dissolved topic go back to all the others; the tree hangs it under its closest.
    """
    filler, attraction = filler[:num_removed], coupling(word_pairs)
    kept = np.setdiff1d(np.arange(len(links)), filler)
    closeness = attraction[np.ix_(filler, kept)] / np.sqrt(np.maximum(np.diag(attraction)[kept], 1e-12))
    pairs = list(zip(kept[closeness.argmax(axis=1)].tolist(), filler.tolist(), strict=True))

    remaining = without(links + _WORD_SHARE * word_pairs, filler)
    owner = np.arange(len(kept))
    for a, b in cheapest_merges(remaining, num_removed - len(filler)):
        pairs.append((int(kept[a]), int(kept[b])))
        owner[owner == b] = a
    destination = np.full(len(links), -1)
    destination[kept] = np.unique(owner, return_inverse=True)[1]
    return Coarsening(pairs, destination)


def cheapest_merges(links: Floats, num_merges: int) -> list[tuple[int, int]]:
    """Merge, again and again, the pair that loses least cohesion for its size, sqrt(p_a p_b).

    Cohesion is taken topic by topic here, so that a merge changes only its own row of costs.
    """
    links, shares = links.copy(), links.sum(axis=0)
    gone = np.zeros(len(links), dtype=bool)

    def costs(topics: Integers) -> Floats:
        inside, own_shares = np.diag(links), shares[topics, None]
        apart = rel_entr(inside, shares**2)
        together = rel_entr(inside[topics, None] + inside + 2 * links[topics], (own_shares + shares) ** 2)
        rows = (apart[topics, None] + apart - together) / np.sqrt(own_shares * shares)
        return np.where(gone | (topics[:, None] == np.arange(len(links))), np.inf, rows)

    cost, pairs = costs(np.arange(len(links))), []
    for _ in range(num_merges):
        a, b = sorted(divmod(int(cost.argmin()), len(cost)))
        pairs.append((a, b))
        links[a] += links[b]
        links[:, a] += links[:, b]
        shares[a] += shares[b]
        gone[b] = True
        cost[a] = cost[:, a] = costs(np.array([a]))[0]
        cost[b] = cost[:, b] = np.inf
    return pairs
