"""How often prevalence intervals hold the planted share: python -m benchmarks.prevalence [SEEDS]"""

import sys
import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.special import stdtrit

import gensim_rg as rg

from .markdown import markdown

GROUP_SIZES = (10,) * 20 + (100,) * 10 + (2000,) * 2
_SMALL_TOPIC = 0.05
_PURE = 1e-3


class Case(NamedTuple):
    """`mixing` is the sum of the documents' Dirichlet prior, and `filler` the share of common words."""

    mixing: float
    length: int
    filler: float = 0.0
    num_topics: int = 8
    sizes: tuple[int, ...] = GROUP_SIZES
    copied: float = 0.0


CASES = {
    "Pure, 8 words": Case(_PURE, 8),
    "Pure, 80 words": Case(_PURE, 80),
    "Mixed, 8 words": Case(1, 8),
    "Mixed, 80 words": Case(1, 80),
    "Heavily mixed, 80 words": Case(3, 80),
    "Pure, 15 words, 40% filler": Case(_PURE, 15, 0.4),
    "Mixed, 15 words, 40% filler": Case(1, 15, 0.4),
    "Mixed, 80 words, 40% filler": Case(1, 80, 0.4),
    "Mixed, 40 words, 20 topics": Case(1, 40, num_topics=20),
    "Mixed, 40 words, a fifth copied": Case(1, 40, copied=0.2),
    "Mixed, 20 words, groups of 20,000": Case(1, 20, 0.2, sizes=(20_000,) * 3),
    "Mixed, 10 words, groups of 100,000": Case(1, 10, 0.2, sizes=(100_000,) * 3),
}


def draw(
    case: Case, seed: int, num_words: int = 2000
) -> tuple[sparse.csr_array, np.ndarray, np.ndarray, np.ndarray]:
    """Counts, each row's group, the groups' true shares and the topics. Topic t is used as 1 / (t + 1)."""
    rng = np.random.default_rng(seed)
    topics = rng.dirichlet(np.full(num_words, 0.05), case.num_topics)
    zipf = rng.permutation(1 / np.arange(1, num_words + 1))
    topics = (1 - case.filler) * topics + case.filler * zipf / zipf.sum()
    usage = 1 / np.arange(1, case.num_topics + 1)
    shares = rng.dirichlet(4 * case.num_topics * usage / usage.sum(), len(case.sizes))
    mixtures = np.vstack(
        [rng.dirichlet(case.mixing * own, size) for own, size in zip(shares, case.sizes, strict=True)]
    )
    tokens = rng.multinomial(np.maximum(2, rng.poisson(case.length, len(mixtures))), mixtures)
    rows = np.concatenate([np.repeat(np.arange(len(tokens)), column) for column in tokens.T])
    words = np.concatenate(
        [rng.choice(num_words, size, p=topic) for size, topic in zip(tokens.sum(axis=0), topics, strict=True)]
    )
    counts = sparse.csr_array((np.ones(len(rows)), (rows, words)), shape=(len(tokens), num_words))
    repeats = np.where(rng.random(len(tokens)) < case.copied, rng.integers(2, 8, len(tokens)), 1)
    kept = np.repeat(np.arange(len(tokens)), repeats)
    return counts[kept], np.repeat(np.arange(len(case.sizes)), case.sizes)[kept], shares, topics


def measure(case: Case, seed: int) -> pd.DataFrame:
    """A row for each group and topic: is the truth `held`, and is it by the `plain` mean of mixtures?"""
    counts, groups, shares, topics = draw(case, seed)
    with warnings.catch_warnings(action="ignore", category=rg.TopicWarning):
        result = rg.suggest(corpus=counts)
    found = result.tree.cut(case.num_topics).counts
    likeness = np.sqrt(found / found.sum(axis=1, keepdims=True)) @ np.sqrt(topics).T
    truth = shares[:, linear_sum_assignment(likeness, maximize=True)[1]].ravel()

    table = result.prevalence(pd.Categorical(groups), case.num_topics)
    plain = pd.DataFrame(result.document_topics(case.num_topics)).groupby(groups)
    reach = plain.sem() * stdtrit(plain.count() - 1, 0.975)
    return table.assign(
        size=np.repeat(case.sizes, case.num_topics),
        truth=truth,
        held=(table["low"] <= truth) & (truth <= table["high"]),
        plain=np.abs(plain.mean().to_numpy().ravel() - truth) <= reach.to_numpy().ravel(),
    )


def main(num_seeds: int = 3) -> None:
    def percent(held: pd.Series) -> str:
        return f"{held.mean():.1%}" if len(held) else ""

    rows = []
    for name, case in CASES.items():
        cells = pd.concat([measure(case, seed) for seed in range(num_seeds)])
        size, is_small = cells["size"], cells["truth"] < _SMALL_TOPIC
        parts = size > 0, size == 10, size == 100, size > 100, ~is_small, is_small, cells["truth"] < 0.01
        plain = (percent(cells["plain"][part]) for part in (size > 0, size > 100))
        rows.append([name, *(percent(cells["held"][part]) for part in parts), *plain])
    header = (
        "Documents",
        "All",
        "Groups of 10",
        "Of 100",
        "Of 2,000 or more",
        "Shares from 5%",
        "Under 5%",
        "Under 1%",
    )
    print(markdown([*header, "Plain means, all", "Plain means, 2,000 or more"], rows))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
