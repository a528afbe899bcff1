import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gensim_rg.engine.prevalence.scores import word_scores


@given(st.integers(0, 1000), st.integers(1, 6))
def test_a_topics_words_score_that_topic_alone(seed, size):
    rng = np.random.default_rng(seed)
    rates = rng.dirichlet(np.full(200, 0.3), size)
    scores = word_scores(rates * rng.integers(500, 5000, (size, 1)))
    np.testing.assert_allclose(rates @ scores, np.eye(size), atol=1e-4)
    np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-4)


def test_twin_topics_keep_their_proportions_and_unseen_words_have_no_say():
    scores = word_scores(np.array([[300.0, 0, 0], [100, 0, 0], [0, 400, 0], [0, 0, 0]]))
    np.testing.assert_allclose(scores, [[0.75, 0.25, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]], atol=1e-5)
