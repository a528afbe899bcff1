"""The description lengths, written straight from their definitions."""

import functools
from collections import Counter
from math import comb, lgamma, log

import numpy as np


def log_factorials(counts):
    return sum(lgamma(count + 1) for count in np.ravel(list(counts)))


def log_multisets(bins, items):
    return log(comb(int(bins + items - 1), int(items)))


@functools.cache
def partitions(total, parts):
    """q(m, n), counted as partitions with no part above n."""
    ways = [1] + [0] * total
    for part in range(1, min(parts, total) + 1):
        for amount in range(part, total + 1):
            ways[amount] += ways[amount - part]
    return ways[total]


def partition_length(groups):
    sizes, items = Counter(groups).values(), len(groups)
    return log(items) + log(comb(items - 1, len(sizes) - 1)) + lgamma(items + 1) - log_factorials(sizes)


def nested_length(counts, labels):
    """`labels[side][level]` gives the group of each item of that level."""
    length = log_factorials(counts) + log(comb(int(counts.sum()) + 2, 2)) + 2 * log(2)
    for level, (documents, words) in enumerate(zip(*labels, strict=True)):
        edges = np.zeros((max(documents) + 1, max(words) + 1), int)
        np.add.at(edges, np.ix_(documents, words), counts)
        length += partition_length(documents) + partition_length(words)
        if level == 0:
            length -= log_factorials(edges)
            for groups, degrees in ((documents, counts.sum(axis=1)), (words, counts.sum(axis=0))):
                for group in set(groups):
                    own = degrees[groups == group].tolist()
                    length += lgamma(sum(own) + 1) + log(partitions(sum(own), len(own))) - log_factorials(own)
                    length += lgamma(len(own) + 1) - log_factorials(Counter(own).values())
        else:
            slots = np.outer(np.bincount(documents), np.bincount(words))
            length += sum(map(log_multisets, slots.flat, edges.flat))
        counts = edges
    return length


def overlap_length(documents, words, clusters, topics):
    length = log_factorials(Counter(zip(documents, words, topics, strict=True)).values())
    length -= log_factorials(Counter(zip(clusters, topics, strict=True)).values())
    length += log_multisets(len(set(clusters)) * len(set(topics)), len(topics))
    for nodes, groups in ((documents, clusters), (words, topics)):
        degrees = np.array([[((nodes == i) & (groups == r)).sum() for r in set(groups)] for i in set(nodes)])
        length += log_factorials(degrees.sum(axis=0)) - log_factorials(degrees)
        mixtures, widths = Counter(map(tuple, degrees > 0)), Counter((degrees > 0).sum(axis=1).tolist())
        length += log_multisets(max(widths), len(degrees)) + lgamma(len(degrees) + 1)
        length += sum(log_multisets(comb(degrees.shape[1], width), n) for width, n in widths.items())
        length += sum(map(log_multisets, np.sum(list(mixtures), axis=0), degrees.sum(axis=0)))
        for mixture, size in mixtures.items():
            totals = degrees[((degrees > 0) == mixture).all(axis=1)].sum(axis=0).tolist()
            length += sum(log(partitions(e, size) - partitions(e, size - 1)) for e in totals if e)
        length -= log_factorials(Counter(map(tuple, degrees)).values())
    return length
