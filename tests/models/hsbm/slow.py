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


def degree_table(nodes, groups):
    return np.array([[((nodes == i) & (groups == r)).sum() for r in set(groups)] for i in set(nodes)])


def mixture_prior(degrees, comparable=False):
    """`degrees` is (nodes, groups)."""
    num_nodes, num_groups = degrees.shape
    mixtures, widths = Counter(map(tuple, degrees > 0)), Counter((degrees > 0).sum(axis=1).tolist())
    length = log_multisets(max(widths), num_nodes) + lgamma(num_nodes + 1)
    if comparable:
        length += log(num_nodes) + (log(num_groups**2 - 1) if max(widths) > 1 else 0)
    for width, nodes in widths.items():
        if comparable and width == 1:
            used = sum(sum(mixture) == 1 for mixture in mixtures)
            length += log(comb(num_groups, used) * comb(nodes - 1, used - 1))
        else:
            length += log_multisets(comb(num_groups, width), nodes)
    length += sum(map(log_multisets, np.sum(list(mixtures), axis=0), degrees.sum(axis=0)))
    for mixture, size in mixtures.items():
        own = degrees[((degrees > 0) == mixture).all(axis=1)][:, list(mixture)]
        for total in own.sum(axis=0).tolist():
            with_an_idle_node = 0 if comparable and sum(mixture) == 1 else partitions(total, size - 1)
            length += log(partitions(total, size) - with_an_idle_node)
        sequences = own.T.tolist() if comparable else [list(map(tuple, own))]
        length += sum(lgamma(size + 1) - log_factorials(Counter(each).values()) for each in sequences)
        length -= lgamma(size + 1)
    return length


def labelled_length(documents, words, clusters, topics, comparable=False):
    """Every term of the overlapping model but the prior on the edges between groups."""
    length = log_factorials(Counter(zip(documents, words, clusters, topics, strict=True)).values())
    length -= log_factorials(Counter(zip(clusters, topics, strict=True)).values())
    for degrees in (degree_table(documents, clusters), degree_table(words, topics)):
        length += log_factorials(degrees.sum(axis=0)) - log_factorials(degrees)
        length += mixture_prior(degrees, comparable)
    return length


def overlap_length(documents, words, clusters, topics):
    edge_prior = log_multisets(len(set(clusters)) * len(set(topics)), len(topics))
    return labelled_length(documents, words, clusters, topics) + edge_prior
