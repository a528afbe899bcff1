"""Each doubt about an answer is raised, and stays on the result."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import LdaModel

import gensim_rg as rg
from gensim_rg.pipeline.by_entropy import by_entropy


def assert_warns(message, *arguments, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        suggestion = rg.suggest(*arguments, **options)
    assert any(message in each for each in suggestion.warnings), suggestion.warnings
    assert [str(each.message) for each in caught if each.category is rg.TopicWarning] == [
        *suggestion.warnings
    ]


def test_few_documents_without_topics():
    words = np.random.default_rng(0).integers(40, size=(20, 15))
    assert_warns("only 20 documents", corpus=words.astype(str).tolist())


@pytest.mark.parametrize("seed", range(3))
def test_an_answer_near_the_largest_model_that_the_corpus_allows(seed):
    texts = [[f"{i % 30}w{word}" for word in ("000112345", "012334455")[i // 30]] for i in range(60)]
    assert_warns("there may be more topics", corpus=texts, start_topics=32, random_state=seed)


def test_models_that_disagree(texts):
    assert_warns("models disagree", [rg.PlsaModel(texts, 2), rg.PlsaModel(texts, 60)], criterion="renyi")


def test_a_flat_entropy_curve():
    solution = rg.adapt(np.eye(20, 50))
    curve = rg.renormalize(solution)
    curve = replace(curve, entropy=1 + 1e-4 * np.abs(curve.num_topics - 8))
    verdict = by_entropy({"m": solution}, {"m": curve}, None, None)
    assert verdict.warnings == ["The entropy of 'm' is flat from 2 to 20 topics."]


def test_a_text_that_lacks_part_of_a_saved_models_words(run, lda, texts, dictionary, tmp_path):
    lda.save(str(tmp_path / "lda"))
    gone = {word for word, _ in dictionary.most_common()[::4]}
    (tmp_path / "text").write_text("\n".join(" ".join(w for w in text if w not in gone) for text in texts))
    assert (
        "words that the documents lack" in run("suggest", tmp_path / "text", "--model", tmp_path / "lda").err
    )


def test_bags_of_a_dictionary_that_was_filtered_after_training_are_refused(lee):
    dictionary = Dictionary(lee)
    trained_on = [dictionary.doc2bow(text) for text in lee]
    lda = LdaModel(trained_on, 10, dictionary, iterations=3, random_state=0)
    dictionary.filter_extremes(2, 1)
    with pytest.warns(rg.TopicWarning, match="filtered after training"):
        with pytest.raises(ValueError, match="not that of model"):
            rg.suggest(lda, [dictionary.doc2bow(text) for text in lee])
        assert rg.suggest(lda, trained_on).num_topics > 1
