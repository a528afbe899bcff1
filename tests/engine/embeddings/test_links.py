import numpy as np
import pytest
from scipy import stats

from benchmarks.planted import plant
from gensim_rg.engine.coupling.neighbours import nearest
from gensim_rg.engine.coupling.replication import Replication
from gensim_rg.engine.coupling.vectors import unit_rows, word_vectors
from gensim_rg.engine.embeddings.links import compression, joint_graph
from gensim_rg.engine.embeddings.weighing import words_over_vectors
from gensim_rg.inputs.corpus import compact

from .blobs import blobs


def words_of(counts):
    return word_vectors(compact(counts), np.zeros(counts.shape[1], bool), None)


@pytest.mark.parametrize("size", [1, 4, 30])
def test_compression_is_what_a_code_for_each_topic_saves(size):
    vectors, classes = blobs(120, 4, 8, 1.5)
    links, labels = nearest(unit_rows(vectors)).links(), classes if size == 4 else np.arange(120) % size
    steps = links.toarray().astype(float) / links.sum()
    exits = np.array([steps[labels == t][:, labels != t].sum() for t in range(size)])
    books = [exits, *(np.append(steps[labels == t].sum(axis=1), exits[t]) for t in range(size))]
    length = sum(book.sum() * stats.entropy(book) for book in books if book.any())
    assert np.log(compression(links, labels)) == pytest.approx(
        stats.entropy(steps.sum(axis=1)) - length, abs=1e-5
    )


def test_the_words_links_take_their_weight():
    points, words = unit_rows(blobs(200, 4, 8, 1)[0]), words_of(plant(4, 200, 30, 300).counts)
    alone, both = (joint_graph(points, words, weight).links.sum() for weight in (0, 0.5))
    assert both == pytest.approx(1.5 * alone, rel=1e-4)


def test_words_count_as_far_as_they_predict_other_words():
    rng, corpus = np.random.default_rng(0), plant(10, 400, 40, 600)
    words, noise = words_of(corpus.counts), rng.standard_normal((400, 32))
    knowing = unit_rows(rng.standard_normal((10, 32))[corpus.labels] + noise)
    assert 0.8 < words_over_vectors(knowing, words, rng) < 1.25
    assert words_over_vectors(unit_rows(noise), words, rng) > 10
    assert words_over_vectors(knowing, words_of(plant(1, 400, 40, 600, eta=1).counts), rng) < 0.5


def test_halves_of_noise_do_not_agree():
    """The links are found once among all documents, and must carry nothing from one half to the other."""
    rng = np.random.default_rng(0)
    points = unit_rows(rng.standard_normal((600, 50)))
    assert Replication(points, nearest(points).links(), np.arange(600), 30, rng).agreement([10])[0] < 0.1
