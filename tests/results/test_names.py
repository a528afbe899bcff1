import json

import numpy as np
import pytest

import gensim_rg as rg
from gensim_rg.results.names import topic_names
from gensim_rg.results.topics import distinctive_words, top_words
from gensim_rg.results.tree import Cut


def cut_of(words, *topics):
    size = len(topics)
    return Cut(
        np.array(topics, float), np.ones(size), np.arange(size), (), words.split(), np.ones(len(topics[0]))
    )


def test_distinctive_words_are_neither_shared_nor_rare():
    cut = cut_of("hotel pool typo desk", [100, 40, 1, 0], [100, 2, 0, 40])
    assert top_words(cut, 1) == [["hotel"], ["hotel"]]
    assert distinctive_words(cut, 1) == [["pool"], ["desk"]]


def test_a_name_passes_over_inflections_and_cannot_start_a_formula():
    cut = cut_of("=price prices bag bags delivery delivered", [9, 8, 7, 6, 5, 4])
    assert topic_names(cut, {}) == ["price, bag, delivery"]


def test_like_topics_get_different_names():
    cut = cut_of("a b c d e", [9, 8, 7, 1, 0], [8, 9, 7, 0, 1], [8, 9, 7, 0, 1], [0] * 5)
    assert topic_names(cut, {}) == ["a, b, c, d", "b, a, c, e", "b, a, c, e (2)", "no words"]
    assert topic_names(cut, {3: "a, b, c, d"})[::3] == ["a, b, c, d (0)", "a, b, c, d"]


def test_names_are_unique_at_every_size(any_suggestion):
    for size in (1, 3, any_suggestion.tree.size):
        names = any_suggestion.names(size)
        assert len(set(names)) == size and list(any_suggestion.topics(size).name) == names


def test_renaming_makes_a_copy_that_is_saved(fitted, tmp_path):
    before = fitted.names()
    renamed = fitted.renamed({0: " Späte\nLieferung "}).renamed({before[2]: "Price"})
    renamed.save(tmp_path / "run.npz")
    assert fitted.names() == before
    assert rg.load(tmp_path / "run.npz").names() == ["Späte Lieferung", before[1], "Price", before[3]]
    assert list(fitted.renamed(list("abcd")).renamed({"a": "b", "b": "a"}).topics().name) == list("bacd")


def test_a_name_follows_its_topic_until_it_merges(fitted):
    renamed = fitted.renamed(list("abcd"))
    by_node = dict(zip(fitted.topics().node, "abcd", strict=True))
    coarser = renamed.topics(3)
    assert [name if name in by_node.values() else None for name in coarser.name] == list(
        map(by_node.get, coarser.node)
    )
    assert coarser.node.isin(by_node).sum() == 2


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ({4: "a"}, "no topic 4"),
        ({-1: "a"}, "no topic -1"),
        (["a"], "4 topics and 1 names"),
        ({0: "a", 1: "a"}, "both named"),
        ({0: " "}, "1 to 200"),
        ({0: None}, "must be text"),
        ("abcd", "Give the names as"),
    ],
)
def test_bad_names_are_refused(fitted, names, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fitted.renamed(names)


def test_json_values_hold_the_table_of_topics(any_suggestion):
    topics = json.loads(json.dumps(any_suggestion.to_dict(3)["topics"], allow_nan=False))
    table = any_suggestion.topics(3)
    for column in ("name", "words", "distinctive"):
        assert [topic[column] for topic in topics] == list(table[column])
    assert [topic["share"] for topic in topics] == pytest.approx(list(table.share))
