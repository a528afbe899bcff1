import pickle

import numpy as np
import pytest

import gensim_rg as rg
from benchmarks.planted import plant
from gensim_rg.inputs import sampling
from gensim_rg.runtime.seeds import as_seed, stream

TEXTS = plant(3, 60, 30, 100).texts()
USES = {
    "suggest": lambda state: rg.suggest(corpus=TEXTS, start_topics=8, random_state=state).support,
    "sweep": lambda state: rg.sweep(TEXTS, [3], random_state=state).entropy,
    "gensim sweep": lambda state: rg.sweep(TEXTS, [3], "gensim", passes=1, random_state=state).entropy,
    "renormalize": lambda state: rg.renormalize(rg.PlsaModel(TEXTS, 8), "random", random_state=state).entropy,
    "plsa": lambda state: rg.PlsaModel(TEXTS, 3, random_state=state).counts,
    "glda": lambda state: rg.GldaModel(TEXTS, 3, iterations=2, random_state=state).counts,
    "hsbm": lambda state: rg.HsbmModel(TEXTS, random_state=state).description_length,
    "to_gensim": lambda state: suggestion().to_gensim(random_state=state).inference([[(0, 1), (9, 1)]])[0],
    "to_tomotopy": lambda state: suggestion().to_tomotopy(random_state=state).get_topic_word_dist(0),
}


def suggestion():
    return rg.suggest(corpus=TEXTS, start_topics=8)


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_every_kind_of_random_state_is_read_alike_and_not_advanced(use):
    for state in (np.random.RandomState(1), np.random.default_rng(1), 2**40):
        before = pickle.dumps(state)
        np.testing.assert_array_equal(use(state), use(as_seed(state)))
        assert pickle.dumps(state) == before
    use(None)
    for wrong in ("1", 1.5, True, -1):
        with pytest.raises((TypeError, ValueError), match="random_state"):
            use(wrong)


def test_streams_differ_from_each_other_and_from_the_users():
    users = [np.random.default_rng(0), *np.random.default_rng(0).spawn(2)]
    ours = [stream(0, "a"), stream(0, "b"), stream(0, "a", 0), stream(0, "a", 1), stream(1, "a")]
    assert len({rng.random() for rng in users + ours}) == 8
    assert stream(0, "a").random() == stream(0, "a").random()


def test_classes_drawn_with_the_default_seed_all_reach_the_sample(monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE_DOCUMENTS", 200)
    classes = np.random.default_rng(0).choice(4, 2000, p=[0.25] * 4)
    words = np.random.default_rng(1).integers(20, size=(2000, 15))
    texts = [[f"{label}w{word}" for word in row] for label, row in zip(classes, words, strict=True)]
    assert rg.suggest(corpus=texts, start_topics=12).num_topics == 4
