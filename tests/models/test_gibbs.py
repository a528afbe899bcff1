"""The sampler against the exact posterior, and against a slow twin."""

import itertools

import numpy as np
import pytest
from scipy.special import gammaln

from gensim_rg.models import gibbs
from gensim_rg.models.gibbs import GibbsSampler
from gensim_rg.models.gibbs_kernels import random_bits


def uniform(seed, index):
    return random_bits(seed, index) / 2**53


def start(documents, words, num_topics, window=0, num_blocks=None, seed=0):
    documents, words = np.array(documents, np.int32), np.array(words, np.int32)
    shape = (documents.max() + 1, words.max() + 1, num_topics)
    return GibbsSampler(documents, words, shape, window, np.random.default_rng(seed), num_blocks)


def random_tokens(size, num_documents, num_words):
    rng = np.random.default_rng(1)
    return np.sort(rng.integers(num_documents, size=size)), rng.zipf(1.5, size) % num_words


def tally(rows, topics, num_topics):
    counts = np.zeros((max(rows) + 1, num_topics))
    np.add.at(counts, (rows, topics), 1)
    return counts


def pattern(topics):
    """Which tokens share a topic, whatever its number."""
    names = {}
    return tuple(names.setdefault(topic, len(names)) for topic in topics)


def exact_posterior(documents, words, num_topics, alpha, eta):
    posterior = {}
    for topics in itertools.product(range(num_topics), repeat=len(words)):
        in_documents, in_words = tally(documents, topics, num_topics), tally(words, topics, num_topics)
        log_p = gammaln(in_documents + alpha).sum() + gammaln(in_words + eta).sum()
        log_p -= gammaln(in_words.sum(axis=0) + eta * len(in_words)).sum()
        posterior[pattern(topics)] = posterior.get(pattern(topics), 0) + np.exp(log_p)
    total = sum(posterior.values())
    return {key: p / total for key, p in posterior.items()}


@pytest.mark.parametrize(
    ("documents", "words", "num_topics", "num_blocks"),
    [
        ([0, 0, 0, 1, 1], [0, 0, 1, 1, 2], 2, 1),
        ([0, 0, 0, 1, 1], [0, 0, 1, 1, 2], 3, 1),
        ([0, 0, 1], [0, 1, 1], 19, 1),  # more topics than one vector holds
        ([0, 0, 1, 2, 2], [0, 4, 1, 2, 3], 3, 4),  # four cells at once, which only the totals tie
        ([0, 0, 1, 1, 2], [0, 7, 7, 2, 0], 2, 8),
    ],
)
def test_the_chain_visits_states_as_the_exact_posterior_says(documents, words, num_topics, num_blocks):
    alpha, eta, sweeps = 0.3, 0.2, 20_000
    expected = exact_posterior(documents, words, num_topics, alpha, eta)
    sampler, visits = start(documents, words, num_topics, num_blocks=num_blocks), dict.fromkeys(expected, 0)
    used = np.zeros(num_topics)
    with pytest.MonkeyPatch.context() as patch:  # threads cost more than these cells do
        patch.setattr(gibbs, "run_slices", lambda function, tasks: list(map(function, tasks)))
        for _ in range(sweeps):
            sampler.sweep(alpha, eta)
            visits[pattern(topics := sampler.topics())] += 1
            used[topics[0]] += 1
    distance = sum(abs(visits[key] / sweeps - p) for key, p in expected.items())
    noise = sum(np.sqrt(p * (1 - p) / sweeps) for p in expected.values())  # if sweeps were independent
    assert distance < 2.5 * noise
    np.testing.assert_allclose(used / sweeps, 1 / num_topics, atol=0.03)


def slow_granulated_sweep(documents, words, topics, num_topics, alpha, eta, window, seed):
    topics = topics.copy()
    by_column = sorted(range(num_topics), key=lambda topic: topic % 16)
    for step, document in enumerate(documents):
        members = np.flatnonzero(documents == document)
        anchor = members[int(uniform(~seed, step) * len(members))]
        others = np.arange(len(words)) != anchor
        in_document, in_word, in_all = (
            np.bincount(topics[others & chosen], minlength=num_topics)
            for chosen in (documents == document, words == words[anchor], True)
        )
        weights = (in_document + alpha) * (in_word + eta) / (in_all + eta * (words.max() + 1))
        sums = np.cumsum(weights[by_column])
        topic = by_column[np.searchsorted(sums, uniform(seed, step) * sums[-1])]
        topics[members[abs(members - anchor) <= window]] = topic
    return topics


@pytest.mark.parametrize(("num_topics", "window"), [(3, 1), (16, 2), (40, 1), (5, 10**30)])
def test_a_granulated_sweep_equals_its_slow_twin(num_topics, window, monkeypatch):
    documents, words = random_tokens(200, 12, 30)
    sampler, seeds, resample = start(documents, words, num_topics, window), [], gibbs.resample
    monkeypatch.setattr(gibbs, "resample", lambda *args: seeds.append(args[-2]) or resample(*args))
    before = sampler.topics()
    sampler.sweep(0.3, 0.05)
    expected = slow_granulated_sweep(documents, words, before, num_topics, 0.3, 0.05, window, seeds[0])
    np.testing.assert_array_equal(sampler.topics(), expected)


@pytest.mark.parametrize(("window", "num_blocks"), [(0, 1), (0, 4), (0, 16), (2, 1)])
@pytest.mark.parametrize("prior", [1e-8, 0.1, 1e8])
def test_counters_equal_a_recount(window, num_blocks, prior):
    documents, words = random_tokens(3000, 80, 60)
    sampler = start(documents, words, 21, window, num_blocks)
    for _ in range(3):
        sampler.sweep(prior, prior)
    topics, state = sampler.topics(), sampler._state
    assert len(set(topics)) > 10
    np.testing.assert_array_equal(sampler.word_counts().T, tally(words, topics, 21))
    np.testing.assert_array_equal(state.document_counts, tally(documents, topics, 32))
    np.testing.assert_array_equal(sampler._totals.sum(axis=0), np.bincount(topics, minlength=32))


def test_cells_that_run_together_share_nothing_and_cover_every_token():
    sampler = start(*random_tokens(3000, 80, 60), 5, num_blocks=8)
    state, seen = sampler._state, []
    for tasks in sampler._rounds:
        runs = [range(*ends) for task in tasks for ends in zip(task.starts, task.stops, strict=True)]
        for ids in (state.documents, state.words):
            used = [i for run in runs for i in set(ids[run.start : run.stop])]
            assert len(used) == len(set(used))
        seen += itertools.chain(*runs)
    assert sorted(seen) == list(range(3000))


@pytest.mark.parametrize(("window", "num_blocks"), [(0, 16), (1, 1)])
def test_neither_threads_nor_the_length_of_calls_change_the_result(window, num_blocks, monkeypatch):
    results = []
    for threads, work in ((1, 10**9), (3, 10**9), (2, 20_000)):
        monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", threads)
        monkeypatch.setattr(gibbs, "_WORK_PER_CALL", work)
        sampler = start(*random_tokens(20_000, 300, 500), 20, window, num_blocks)
        for _ in range(3):
            sampler.sweep(0.1, 0.1)
        results.append(sampler.topics())
    assert (results[0] == results[1]).all() and (results[0] == results[2]).all()
