from random import Random

import numpy as np
import pytest

import gensim_rg as rg
from benchmarks.planted import plant_classes
from gensim_rg.engine.coupling.edited_copies import differ_too_little, without_edited_copies
from gensim_rg.inputs.corpus import as_corpus

EDITS = {
    "reworded": lambda text, other: text[len(text) // 4 :] + other[: len(text) // 4],
    "cut": lambda text, _: text[: 2 * len(text) // 3],
    "added to": lambda text, other: text + other[: len(text) // 2],
}


def noise_with_copies(edit, length, num_originals):
    texts, rng = plant_classes(np.ones(1), 800, length, 5000, filler=1).texts(), Random(0)
    originals = [texts[number % num_originals] for number in range(160)]
    return texts + [EDITS[edit](*(rng.sample(x, len(x)) for x in (y, rng.choice(texts)))) for y in originals]


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize(("length", "num_originals"), [(20, 20), (200, 20), (200, 160)])
def test_edited_copies_make_no_topics(edit, length, num_originals):
    assert rg.suggest(corpus=noise_with_copies(edit, length, num_originals), start_topics=20).num_topics == 1


def test_one_document_of_each_family_is_kept():
    counts = as_corpus(noise_with_copies("cut", 100, 20)).counts
    assert (without_edited_copies(counts) != counts[:800]).nnz == 0


@pytest.mark.parametrize("length", [50, 400])
def test_the_documents_of_a_small_narrow_topic_are_no_copies(length):
    planted = plant_classes(np.array([94, 2, 2, 2]), 500, length, 2000, eta=0.005)
    assert rg.suggest(corpus=planted.counts, start_topics=20).num_topics == 4


def test_topics_whose_documents_never_repeat_a_word_are_no_copies():
    rng, topics = Random(0), np.repeat(range(3), [100, 10, 10])
    texts = [[f"{topic}w{word}" for word in rng.sample(range(20), 10)] for topic in topics]
    assert rg.suggest(corpus=texts, start_topics=20).num_topics == 3


def test_a_small_corpus_keeps_its_paraphrases():
    rng = Random(0)
    texts = [[f"{row % 3}w{word}" for word in rng.sample(range(12), 6)] for row in range(30)]
    assert rg.suggest(corpus=texts, start_topics=8).num_topics == 3


def test_the_verdict_follows_the_chi_square_of_each_pair():
    counts = as_corpus(noise_with_copies("reworded", 8, 160)).counts
    pairs, expected = np.column_stack([np.arange(160), np.arange(800, 960)]), []
    for pair in pairs:
        table = counts[pair].toarray()
        table = table[:, table.any(axis=0)]
        by_chance = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
        shortfall = table.shape[1] - ((table - by_chance) ** 2 / by_chance).sum()
        expected.append(shortfall > 1.8 * np.sqrt(max(2 * (1 - 1 / table.sum(axis=0)).sum(), 1)))
    assert 0 < sum(expected) < len(pairs)
    assert differ_too_little(counts, pairs).tolist() == expected
