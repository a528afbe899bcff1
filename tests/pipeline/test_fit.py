"""Which corpora fit a model: wrong ones are refused, and legitimate ones are not."""

import copy

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.matutils import corpus2csc, corpus2dense
from gensim.models import LdaModel, TfidfModel
from hypothesis import given
from hypothesis import strategies as st

import gensim_rg as rg
from benchmarks.planted import plant
from gensim_rg.inputs.trained import shifted_ids
from gensim_rg.pipeline.request import read_documents


def read(model, corpus, id2word=None):
    """The corpus as `suggest` would take it, without the work that follows."""
    solution = rg.adapt(model)
    return read_documents(corpus, {"model": solution}, solution, id2word, 0).sample


def index(texts, no_below=1, no_above=1.0):
    dictionary = Dictionary(texts)
    if (no_below, no_above) != (1, 1.0):
        dictionary.filter_extremes(no_below, no_above)
    return dictionary


def to_bags(dictionary, texts):
    return [dictionary.doc2bow(text) for text in texts]


def train(dictionary, texts, **options):
    return LdaModel(to_bags(dictionary, texts), 10, dictionary, iterations=3, random_state=0, **options)


def subjects(numbers, per_subject=40, seed=0):
    """Documents on one subject each, with "the" and "of" in all."""
    rng, odds = np.random.default_rng(seed), 1 / np.arange(3, 33)
    return [
        ["the", "of", *(f"s{number}w{i}" for i in rng.choice(30, 30, p=odds / odds.sum()))]
        for _ in range(per_subject)
        for number in numbers
    ]


@pytest.mark.parametrize("floor", [1, 3])
def test_a_dictionary_rebuilt_without_one_document_is_refused(lee, floor):
    own = index(lee, floor)
    model = train(own, lee)
    for gone in (0, 40, 150, 250, 290):
        rest = lee[:gone] + lee[gone + 1 :]
        rebuilt = index(rest, floor)
        bags = to_bags(rebuilt, rest)
        for corpus in (bags, corpus2csc(bags).T):
            with pytest.raises(ValueError, match="id2word="):
                read(model, corpus)
        assert read(model, bags, rebuilt).num_words == len(rebuilt)
        assert read(model, to_bags(own, rest)).num_words == len(own)


def test_shifted_ids_show_without_the_dictionarys_frequencies_or_without_counts(lee):
    own, rebuilt = index(lee), index(lee[:150] + lee[151:])
    model, bags = train(own, lee), to_bags(rebuilt, lee[:150] + lee[151:])
    for source, corpus in ((model.get_topics(), bags), (model, TfidfModel(bags)[bags])):
        with pytest.raises(ValueError, match="shifted"):
            read(source, corpus)


def test_a_small_even_vocabulary_that_was_rebuilt_is_refused():
    rng = np.random.default_rng(0)
    texts = [[f"{i % 3}w{word}" for word in rng.integers(25, size=20)] for i in range(300)]
    with pytest.raises(ValueError, match="shifted"):
        read(train(index(texts), texts), to_bags(index(texts[1:]), texts[1:]))


@pytest.mark.parametrize("floor", [1, 3])
@pytest.mark.parametrize("options", [{}, {"chunksize": 66, "eta": 0.01}], ids=["batch", "online"])
def test_legitimate_corpora_are_accepted(lee, floor, options):
    seen = lee[:200]
    own = index(seen, floor, 1.0 if floor == 1 else 0.5)
    model, bags = train(own, seen, **options), to_bags(own, seen)
    for texts in (seen, seen[::-1], seen[::5], seen[:-1], lee[:201], lee[1:201], lee[2:201], lee, lee[100:]):
        for corpus in (texts, to_bags(own, texts), corpus2csc(to_bags(own, texts)).T):
            assert read(model, corpus).vocabulary[: len(own)] == rg.adapt(model).vocabulary
    for corpus in (TfidfModel(bags)[bags], [[(word, 1) for word, _ in bag] for bag in bags], lee[200:]):
        assert read(model, corpus).counts.nnz


def test_a_dictionary_that_was_pruned_or_saw_more_text_is_accepted(lee):
    for dictionary in (Dictionary(lee, prune_at=1000), index(lee, 2)):
        dictionary.add_documents(lee[:100], prune_at=1500)
        model = train(dictionary, lee[100:])
        for texts in (lee, lee[100:]):
            assert read(model, to_bags(dictionary, texts)).num_words == len(dictionary)


@given(*[st.lists(st.integers(-1, 1), min_size=1, max_size=12)] * 2)
def test_the_best_stretch_equals_its_slow_twin(found, expected):
    def score(i, shift):
        if not (0 <= i + shift < len(expected) and expected[i + shift] == found[i]):
            return shifted_ids.MISS
        return shifted_ids.MATCH * (found[i] != 0 and expected[i : i + 1] != [found[i]])

    slow = max(
        sum(score(i, shift) for i in range(start, stop))
        for shift in range(-12, 13)
        for stop in range(len(found) + 1)
        for start in range(stop + 1)
    )
    assert shifted_ids.best_stretch(np.array(found, np.int8), np.array(expected, np.int8)) == slow


@pytest.mark.parametrize("num_documents", [30, 399, 400, "square"])
def test_a_transposed_matrix_is_refused(lda, bags, dictionary, num_documents):
    size = len(dictionary)
    part = (bags * 2)[: size if num_documents == "square" else num_documents]
    for matrix in (corpus2csc(part), corpus2dense(part, size)):
        with pytest.raises(ValueError, match="transpose"):
            rg.suggest(corpus=matrix, id2word=dictionary)
        with pytest.raises(ValueError, match="transpose"):
            rg.suggest(lda, matrix)
        assert read(lda, matrix.T, dictionary).num_documents == min(len(part), len(bags))


@pytest.mark.parametrize("source", ["gensim", "plsa"])
def test_new_words_join_and_filtered_ones_stay_out(source):
    seen = subjects(range(4))
    own = index(seen, 2, 0.5)
    own.filter_tokens([own.token2id["s0w0"]])
    model = train(own, seen) if source == "gensim" else rg.PlsaModel(seen, 10, own)
    suggestion = rg.suggest(model, [*subjects(range(10), seed=1), ["s9w1", "s9w2", "misprint"]])
    words = suggestion.tree.vocabulary
    assert suggestion.num_topics == 10
    assert words[: len(own)] == rg.adapt(model).vocabulary
    assert set(words[len(own) :]) == {f"s{number}w{i}" for number in range(4, 10) for i in range(30)}
    assert read(model, subjects(range(10)), own).num_words == len(own)


def test_new_topics_that_share_words_with_the_old_are_found():
    planted = plant(10, 600, 50, 1500)
    texts = planted.texts()
    seen = [text for text, label in zip(texts, planted.labels, strict=True) if label < 4]
    assert rg.suggest(train(index(seen), seen), texts).num_topics == 10


def test_the_training_tokens_bring_back_nothing_that_was_filtered(lee):
    own = index(lee, 5, 0.3)
    own.filter_tokens([own.token2id[word] for word in ("palestinian", "taliban", "fire")])
    for model in (train(own, lee), train(own, lee, chunksize=70), rg.PlsaModel(lee, 10, own)):
        for texts in (lee, lee[::2], lee[:100]):
            assert read(model, texts).num_words == len(own)


@pytest.mark.filterwarnings("ignore:The entropy")
@pytest.mark.parametrize("criterion", ["coupling", "renyi"])
def test_bags_may_use_ids_that_the_dictionary_gained(criterion):
    seen, more = subjects(range(4)), subjects([4])
    own = index(seen)
    model = train(own, seen)
    own.add_documents(more)
    suggestion = rg.suggest(model, to_bags(own, seen + more), criterion=criterion)
    assert suggestion.to_gensim().id2word.token2id == own.token2id
    assert criterion == "renyi" or suggestion.num_topics == 5
    assert read(model, to_bags(own, seen)).num_words == model.num_terms


def test_a_dictionary_that_was_filtered_and_then_refilled_is_not_trusted(lee):
    model = copy.deepcopy(train(index(lee), lee))
    model.id2word.filter_extremes(2, 0.5)
    model.id2word.add_documents([[f"new{i}" for i in range(model.num_terms)]])
    with pytest.warns(rg.TopicWarning, match="filtered after training"):
        assert rg.adapt(model).vocabulary is None


def test_models_with_disjoint_words_are_refused():
    first, second = (rg.PlsaModel(subjects(numbers), 8) for numbers in (range(3), range(3, 6)))
    with pytest.raises(ValueError, match="few words in common"):
        rg.suggest([first, second], criterion="renyi")
    with pytest.raises(ValueError, match="few words in common"):
        rg.suggest(first, id2word=second.id2word, criterion="renyi")


def test_a_model_whose_topics_all_emptied_gets_advice_that_works():
    texts = subjects(range(3), 20)
    own = index(texts)
    bags = to_bags(own, texts)
    with pytest.raises(ValueError, match="fewer, such as 100, or with alpha=0.1"):
        rg.suggest(LdaModel(bags, 1000, own, random_state=0), bags)
    for options in ({"num_topics": 100}, {"num_topics": 1000, "alpha": 0.1}):
        assert rg.suggest(LdaModel(bags, id2word=own, random_state=0, **options), bags).num_topics == 3
