from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from gensim_rg.inputs import chunks, sampling, spool
from gensim_rg.inputs.copies import near_copies
from gensim_rg.inputs.corpus import as_corpus
from gensim_rg.inputs.documents import CorpusOptions, sample_documents

from .prose import prose, spelled


def sampled(corpus, seed=0):
    options = CorpusOptions()
    return sample_documents(options.open(corpus), None, options, seed)


def test_a_long_stream_is_sampled_evenly_and_kept_whole(monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_DOCUMENTS", 200)
    monkeypatch.setattr(spool, "_BYTES_IN_MEMORY", 100)
    monkeypatch.setattr(chunks, "_ENTRIES_PER_CHUNK", 300)
    documents = sampled([(number, 2)] for number in range(1000))
    assert np.bincount(documents.sample.counts.indices // 250) == pytest.approx([50] * 4, abs=18)
    assert documents.is_sampled and (documents.num_used, documents.num_tokens) == (200, 2000)
    for chunk, again in zip(documents.rows.chunks(), documents.rows.chunks(), strict=True):
        assert (chunk.counts != again.counts).nnz == 0
    whole = sparse.vstack([chunk.counts for chunk in documents.rows.chunks()])
    np.testing.assert_array_equal(whole.toarray(), 2 * np.eye(1000))


@pytest.mark.parametrize("form", [str, str.split])
def test_order_blanks_and_copies_leave_no_trace_in_the_sample(monkeypatch, form):
    monkeypatch.setattr(sampling, "SAMPLE_DOCUMENTS", 50)
    texts = prose()
    messy = texts + texts[:1] * 40 + [""] * 30
    Random(0).shuffle(messy)
    clean, other = sampled(map(form, texts)), sampled(map(form, messy))
    assert clean.sample.vocabulary == other.sample.vocabulary
    assert spelled(clean.sample) == spelled(other.sample) != spelled(sampled(map(form, texts), 1).sample)
    assert (len(other.rows), other.num_empty, other.num_copies) == (160, 30, 40)
    assert sum(chunk.num_documents for chunk in other.chunks()) == 90


def test_near_copies_count_once_however_many_there_are():
    texts = prose()
    documents = sampled([*texts, *(f"{texts[0]} code{i}" for i in range(3000)), f"RT @ann: {texts[1]}"])
    assert (documents.sample.num_documents, documents.num_copies) == (90, 3001)


@pytest.mark.parametrize("size", [30, 1000])
def test_edited_copies_are_found_though_they_are_near_only_to_their_original(size):
    random = Random(0)
    originals = [random.sample(range(10**5), 100) for _ in range(3)]
    edited = [random.sample(each, 92) + random.sample(range(10**5), 8) for each in originals * size]
    counts = as_corpus([list(map(str, row)) for row in edited + originals]).counts
    assert near_copies(counts, counts).sum() == 3 * size


def test_templates_short_texts_and_long_ones_on_one_subject_are_not_copies():
    queries = [f"How long does it take for my new {thing} to arrive?" for thing in ("card", "pin", "refund")]
    short = ["top up card", "top up my card", "top up card failed", "why is my top up not on the card"]
    reworded = [
        "The wrong exchange rate applied to my cash.",
        "When I got cash, the exchange rate applied was wrong.",
    ]
    texts = queries + short + reworded + prose(120, 400)
    assert sampled(texts).num_copies == sampled(map(str.split, texts)).num_copies == 0


def test_near_copies_equal_a_comparison_of_all_pairs():
    random = Random(0)
    originals = [random.choices(range(400), k=random.randint(2, 40)) for _ in range(60)]
    rows = [
        each[random.randint(0, 3) :] + random.choices(range(400), k=random.randint(0, 2))
        for each in originals * 3
    ]
    items = [set(Counter(row).items()) for row in rows]
    links = np.zeros((len(rows), len(rows)), bool)
    for (i, left), (j, right) in combinations(enumerate(items), 2):
        links[i, j] = len(left & right) >= max(5, 0.8 * len(left | right))
    groups = connected_components(links, directed=False)[1].tolist()
    shortest_first = sorted(range(len(rows)), key=lambda row: len(items[row]))
    kept = {groups[row]: row for row in reversed(shortest_first)}
    expected = [kept[group] != row for row, group in enumerate(groups)]
    assert 30 < sum(expected) < 110
    counts = as_corpus([list(item) for item in items]).counts
    assert near_copies(counts, counts).tolist() == expected


def test_a_few_long_documents_are_split_where_their_order_is_known():
    speeches = [" ".join(prose(3, 200, seed=seed)) for seed in range(8)]
    documents = sampled(speeches)
    assert (documents.num_passages, documents.num_used, documents.is_sampled) == (48, 8, False)
    assert all(len(passage) <= 16 for passage in spelled(documents.sample))  # one subject each
    assert documents.rows.whole().lengths.tolist() == [600] * 8
    assert sampled(documents.rows.whole()).num_passages == sampled(prose(90, 250)).num_passages == 0
