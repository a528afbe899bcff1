"""Telling that bags of words were made with a dictionary rebuilt from almost the same documents.

Such a dictionary keeps most words in order but moves their ids, so overall frequencies still look right.
Each test here needs positive evidence that the counts belong to other ids. Counts that merely differ, as
those of a subset, a superset, new text or tf-idf do, are no evidence.
"""

import numpy as np

from ...runtime.arrays import Floats, Integers
from ...runtime.kernels import kernel
from ..usage import WordUsage

MAX_SHIFT = 1024
_TIE = 0.01  # neighbours within this ratio are equally frequent
# In fifths of a nat: a step matches 9 times in 10 at the true shift, and at most half the time by chance.
MATCH, MISS = 3, -8
_CERTAIN = 130  # 26 nats, where the number of stretches and shifts tried accounts for at most 20
_FEWEST_WORDS = 20
_FEWEST_MISFITS = 3


def is_shifted(in_corpus: Floats | Integers, expected: Floats | Integers) -> bool:
    """Whether the frequencies rise and fall, over some stretch of ids, as those of other ids should."""
    return bool(best_stretch(steps(in_corpus), steps(expected)) > _CERTAIN)


def steps(frequencies: Floats | Integers) -> Integers:
    """1, 0 or -1, as each word is commoner than the one before, as common or rarer; so free of scale."""
    rise = np.diff(frequencies)
    return np.asarray(np.sign(rise) * (np.abs(rise) > _TIE * frequencies[1:]), dtype=np.int8)


def best_stretch(found: Integers, expected: Integers) -> int:
    """The most evidence, over all stretches and shifts, for a shift against none. O(words x shifts)."""
    shifted = np.full(max(len(found), len(expected)) + 2 * MAX_SHIFT + 1, 2, np.int8)  # 2 matches no step
    shifted[MAX_SHIFT : MAX_SHIFT + len(expected)] = expected
    return _best_run(found, shifted, np.zeros(2 * MAX_SHIFT + 1, np.int32))


@kernel
def _best_run(found: Integers, shifted: Integers, running: Integers) -> int:
    best = np.int32(0)
    for i in range(len(found)):
        step, window = found[i], shifted[i:]
        reward = MATCH if step != 0 and step != window[MAX_SHIFT] else 0
        for shift in range(len(running)):
            running[shift] = max(0, running[shift] + (reward if window[shift] == step else MISS))
            best = max(best, running[shift])
    return int(best)


def contradicts_dictionary(corpus: WordUsage, dictionary: WordUsage, *, has_counts: bool) -> bool:
    """Whether the corpus's words have the dictionary's exact frequencies, but under other ids.

    `has_counts` is false for weights such as tf-idf, which leave only the document frequencies.
    """
    if is_shifted(corpus.dfs, dictionary.dfs):
        return True
    spare = dictionary.num_documents - corpus.num_documents
    if abs(spare) > max(3, dictionary.num_documents / 100) or np.count_nonzero(corpus.dfs) < _FEWEST_WORDS:
        return False
    ids = np.arange(max(len(corpus.dfs), len(dictionary.dfs)))
    uses_cfs = has_counts and dictionary.cfs.any()
    found, recorded = (
        np.stack([usage.dfs, usage.cfs * uses_cfs])
        for usage in (corpus.of_words(ids), dictionary.of_words(ids))
    )
    if not has_counts:  # tf-idf drops a word that is in every document
        recorded[:, (found[0] == 0) & (recorded[0] >= corpus.num_documents)] = 0

    def mismatches(these: Floats, those: Floats) -> Integers:
        """The words whose change cannot come from leaving out, or adding, the `spare` documents."""
        change = (those - these) * (1 if spare >= 0 else -1)
        return np.flatnonzero((change < 0).any(axis=0) | (change[0] > abs(spare)))

    wrong = mismatches(found, recorded)
    if len(wrong) < _FEWEST_MISFITS:
        return False
    if _has_moved_run(found, recorded, wrong):
        return True
    in_order = np.sort(found), np.sort(recorded)
    is_far = np.abs(found - recorded).sum() > 5 * np.abs(in_order[0] - in_order[1]).sum()
    return bool(is_far and not len(mismatches(*in_order)))


def _has_moved_run(found: Floats, recorded: Floats, wrong: Integers) -> bool:
    """Whether a run of ids that holds mismatches repeats, beyond chance, the frequencies of another."""
    size = found.shape[1]
    kinds = np.unique(np.hstack([found, recorded]), axis=1, return_inverse=True)[1].ravel()
    own, theirs = kinds[:size], np.pad(kinds[size:], MAX_SHIFT, constant_values=-1)
    # Rare words come in long runs of one kind, so only a change of kind is evidence.
    nats = -np.log(np.bincount(own)[own] / size) * (np.diff(own, prepend=-1) != 0)
    for start in range(2 * MAX_SHIFT + 1):
        repeats = (own == theirs[start : start + size]) & (found[0] > 0)
        if len(cured := wrong[repeats[wrong]]) >= _FEWEST_MISFITS:
            run = np.cumsum(~repeats)
            runs, num_cured = np.unique(run[cured], return_counts=True)
            evidence = np.bincount(run, nats * repeats)[runs[num_cured >= _FEWEST_MISFITS]]
            if (evidence > _CERTAIN / 5).any():
                return True
    return False
