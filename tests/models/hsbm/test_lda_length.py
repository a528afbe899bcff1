import itertools
import math

import numpy as np
import pytest
import tomotopy
from scipy import optimize, stats

import gensim_rg as rg
from benchmarks.planted import plant


@pytest.fixture(scope="module")
def texts():
    return plant(4, 60, 40, 150).texts()


def test_probabilities_of_all_tables_add_up_to_those_of_the_document_lengths():
    cells, total = list(itertools.product(range(2), range(2))), 0
    for first, second in itertools.product(
        *(itertools.combinations_with_replacement(cells, n) for n in (2, 3))
    ):
        words, topics = np.transpose(first + second)
        priors = ([0.3, 1.2], [0.5, 2.0])
        total += math.exp(-rg.lda_description_length(([0, 0, 1, 1, 1], words, topics), priors))
    assert total == pytest.approx(stats.poisson.pmf(2, 2) * stats.poisson.pmf(3, 3))


def test_fitted_priors_are_the_best_ones(texts):
    labels = rg.GldaModel(texts, 4, window=0, iterations=20).token_topics()
    best = optimize.minimize(
        lambda x: rg.lda_description_length(labels, (np.exp(x[:4]), np.exp(x[4]))), np.full(5, -2), tol=0.01
    )
    assert rg.lda_description_length(labels, "fitted") == pytest.approx(best.fun, abs=0.05)
    assert rg.lda_description_length(labels) == rg.lda_description_length(labels, (1, 1)) > best.fun


def test_two_labellings_differ_as_the_samplers_likelihoods_do():
    texts = [sorted(set(text)) for text in plant(4, 60, 40, 150).texts()]  # no repeats, so no n_dwr!
    first, second = (rg.GldaModel(texts, 4, window=0, iterations=n) for n in (1, 30))
    lengths = [rg.lda_description_length(model, (model.alpha, model.eta)) for model in (first, second)]
    assert lengths[0] - lengths[1] == pytest.approx(second.log_likelihood - first.log_likelihood)


def test_tomotopy_is_read_without_its_filtered_words_and_with_its_empty_topics(texts):
    model = tomotopy.LDAModel(k=60, rm_top=3, min_cf=3, seed=0)
    with pytest.raises(ValueError, match="train it"):
        rg.lda_description_length(model)
    for text in texts:
        model.add_doc(text)
    model.train(30, workers=1)
    tokens = [
        (index, int(word), int(topic))
        for index, document in enumerate(model.docs)
        for word, topic in zip(document.words, document.topics, strict=True)
        if topic >= 0
    ]
    assert len(tokens) < sum(map(len, texts))
    expected = rg.lda_description_length(np.transpose(tokens), (np.ones(60), 1))
    assert rg.lda_description_length(model) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("labels", "priors", "error", "message"),
    [
        (object(), "flat", TypeError, "Gibbs model"),
        (([0], [0, 1], [0]), "flat", ValueError, "equally long"),
        (([0], [0.5], [0]), "flat", ValueError, "integer"),
        (([0], [0], [-1]), "flat", ValueError, "0 or more"),
        (([0], [0], [10**12]), "flat", ValueError, "limits"),
        (([0], [0], [0]), "best", ValueError, "fitted"),
        (([0], [0], [0]), (0, 1), ValueError, "alpha"),
        (([0], [3], [0]), (1, [1, 1]), ValueError, "4 words"),
    ],
)
def test_bad_input_is_refused(labels, priors, error, message):
    with pytest.raises(error, match=message):
        rg.lda_description_length(labels, priors)
