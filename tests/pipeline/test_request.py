import copy
import json
import pickle

import numpy as np
import pandas as pd
import pytest
from gensim.corpora import Dictionary
from gensim.matutils import corpus2csc
from gensim.models import LdaModel, LsiModel, TfidfModel

import gensim_rg as rg
from benchmarks.accuracy.ours import train
from benchmarks.planted import plant


def test_every_form_of_corpus_gives_one_answer(lda, texts, bags):
    expected = rg.suggest(lda, bags)
    assert expected.num_topics == 6
    for form in (texts, iter(bags), corpus2csc(bags).T, corpus2csc(bags).T.toarray()):
        np.testing.assert_array_equal(rg.suggest(lda, form).support, expected.support)
    assert json.loads(json.dumps(expected.to_dict()))["estimates"]["gensim"]["num_topics"] == 6


def test_empty_documents_and_tf_idf_work(lda, bags, dictionary):
    weighted = TfidfModel(bags)[bags]
    assert rg.suggest(lda, [[], *bags, []]).num_topics == 6
    assert rg.suggest(lda, weighted).num_topics == 6
    assert rg.suggest(LdaModel(weighted, 30, dictionary, random_state=0), weighted).num_topics == 6


def test_vocabularies_are_matched_by_word(lda, texts, bags, dictionary):
    fewer = [[word for word in reversed(text) if not word.endswith("7")] for text in reversed(texts)]
    models = [train("tomotopy", fewer, 30, 0), rg.PlsaModel(fewer, 40), lda]
    for suggestion in (rg.suggest(models, bags), rg.suggest(models)):
        assert {name: each.num_topics for name, each in suggestion.estimates.items()} == {
            "tomotopy": 6,
            "plsa": 6,
            "gensim": 6,
        }
        assert suggestion.to_gensim().id2word.token2id == dictionary.token2id


def test_a_model_with_a_distorting_last_chunk_and_lost_words_is_accepted(bags, dictionary):
    model = LdaModel(bags, 100, dictionary, chunksize=133, random_state=0)
    assert rg.suggest(model, bags).num_topics == 6


def test_nothing_of_the_users_changes(lda, bags):
    before, own_bags = pickle.dumps(lda), copy.deepcopy(bags)
    global_state = pickle.dumps(np.random.get_state())  # noqa: NPY002
    rg.suggest(lda, own_bags)
    assert (pickle.dumps(lda), own_bags) == (before, bags)
    assert pickle.dumps(np.random.get_state()) == global_state  # noqa: NPY002


def test_a_corpus_that_is_not_the_models_is_refused(lda, bags, texts):
    others = plant(6, 400, 50, 600, seed=9).texts()
    other_ids = Dictionary(others)
    for corpus in (
        others,
        [other_ids.doc2bow(text) for text in others],
        [[(word + 1000, count) for word, count in bag] for bag in bags],
        [[word.upper() for word in text] for text in texts],
    ):
        with pytest.raises(ValueError, match="corpus"):
            rg.suggest(lda, corpus)


def test_bad_requests_name_their_cure(lda, bags, texts, dictionary):
    for arguments, options, message in (
        ((lda,), {}, 'corpus=.*criterion="renyi"'),
        ((), {}, "Pass a trained model"),
        (([], bags), {}, "No models"),
        ((texts,), {}, r"suggest\(corpus="),
        ((lda, []), {}, "empty"),
        ((LdaModel(num_topics=5, id2word=dictionary), bags), {}, "train"),
        ((LsiModel(bags, 5, dictionary), bags), {}, "LsiModel"),
        ((LdaModel(bags, 1, dictionary), bags), {}, "two live topics"),
        ((LdaModel(bags, 5), texts), {}, "no vocabulary"),
        ((train("tomotopy", texts, 10, 0), bags), {}, "id2word="),
        ((lda, bags), {"criterion": "best"}, "criterion"),
        ((lda, bags), {"start_topics": 20}, "not both"),
        ((lda, bags), {"block_model": lda}, "HsbmModel"),
        ((), {"corpus": texts, "start_topics": 50_000}, "GB of memory"),
        ((), {"corpus": [["a"], ["a"]]}, "one distinct word"),
    ):
        with pytest.raises((ValueError, TypeError), match=message):
            rg.suggest(*arguments, **options)


@pytest.mark.filterwarnings("ignore::gensim_rg.TopicWarning")
@pytest.mark.parametrize("documents", [[["a", "b", "c"]] * 30, [[f"{i}", f"{i}x"] for i in range(40)]])
def test_degenerate_corpora_have_no_topics(documents):
    assert rg.suggest(corpus=documents).num_topics == 1


@pytest.mark.parametrize("documents", [[["a", "b"], ["a", "c"]], [["a"], ["b"], ["c"]] * 9])
def test_too_few_documents_are_not_called_topicless(documents):
    with pytest.raises(ValueError, match="too few"):
        rg.suggest(corpus=documents)


def test_one_huge_count_hides_nothing(texts, bags):
    assert rg.suggest(corpus=[*bags, [(0, 1e8), (50, 1)]], start_topics=30).num_topics == 6


@pytest.mark.filterwarnings("ignore::gensim_rg.TopicWarning")
@pytest.mark.parametrize("criterion", ["coupling", "renyi"])
def test_exports_use_the_ids_of_the_users_bags(criterion, lda, texts, bags, dictionary):
    gibbs = train("tomotopy", texts, 30, 0)
    for models, corpus in (
        ([gibbs, lda], bags),
        ([gibbs, lda], None),
        ([rg.adapt(gibbs), rg.adapt(lda)], bags),
    ):
        assert (
            rg.suggest(models, corpus, criterion=criterion).to_gensim().id2word.token2id
            == dictionary.token2id
        )
    named = rg.suggest(lda.get_topics(), bags, id2word=dictionary, criterion=criterion)
    assert named.to_gensim().id2word.token2id == dictionary.token2id


def test_a_data_frames_columns_are_its_words(lda, bags, dictionary):
    words = [dictionary[i] for i in range(len(dictionary))]
    frame = pd.DataFrame(corpus2csc(bags).T.toarray(), columns=words)[words[::-1]]
    np.testing.assert_array_equal(rg.suggest(lda, frame).support, rg.suggest(lda, bags).support)
    assert rg.suggest(corpus=frame, start_topics=20).tree.vocabulary == tuple(words[::-1])


def test_merge_sets_the_rule_of_the_curves(lda, bags):
    curve = rg.suggest(lda, bags, merge="plsa").estimates["gensim"].curve
    np.testing.assert_array_equal(curve.entropy, rg.renormalize(lda, merge="plsa").entropy)


def test_wrong_ids_in_real_text_are_refused_and_a_part_of_it_is_not(lee):
    for vocabulary_size, other_texts in (
        (300, lee[::-1]),
        (None, [[w for w in t if w != "said"] for t in lee]),
    ):
        own, other = Dictionary(lee), Dictionary(other_texts)
        for dictionary in (own, other):
            dictionary.filter_extremes(1, 1, vocabulary_size)
        model = LdaModel([own.doc2bow(text) for text in lee], 20, own, random_state=0)
        with pytest.raises(ValueError, match="not that of model"):
            rg.suggest(model, [other.doc2bow(text) for text in other_texts])
        assert rg.suggest(model, lee[::3]).num_topics > 1
