import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_rg.inputs.corpus import as_corpus
from gensim_rg.inputs.files.options import ReadOptions
from gensim_rg.inputs.files.source_corpus import read_corpus
from gensim_rg.inputs.text.words import ModelWords, plain_words, split_tokens


def words_of(text, words_in=plain_words):
    return [word for token in text.split() for word in words_in(token)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello, WORLD! A well-known mp3 (1999).", "hello world well known mp3"),
        ("हिन्दी भाषा की किताबें।", "हिन्दी भाषा की किताबें"),
        ("தமிழ் மொழி, বাংলা ভাষা", "தமிழ் மொழி বাংলা ভাষা"),
        ("می\u200cخواهم كتـــاب، العَرَبِيَّة", "می\u200cخواهم كتاب العَرَبِيَّة"),
        ('צה"ל "שלום"', 'צה"ל שלום'),
        ("«Ёлка» м’ясо м'ясо", "ёлка м'ясо м'ясо"),
        ("ΟΔΟΣ οδός Straße İstanbul", "οδος οδός straße istanbul"),
        ("l'homme col·legi Việt", "homme col·legi việt"),
        ("한국어 물 水 東京", "한국어 물 水 東京"),
        ("ﬁnal ＡＢＣ hy\u00adphen Java™ ❤️love zero\u200bwidth", "final abc hyphen java love zero width"),
        ("see (https://example.org/a-page) \x1b[31mred\x1b[0m", "see red"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_words_in_many_scripts(text, expected, form):
    assert words_of(unicodedata.normalize(form, text)) == unicodedata.normalize("NFC", expected).split()


@given(st.lists(st.text("abÉe\u0301कि1 ,-", max_size=30), min_size=1))
def test_counting_before_splitting_equals_splitting_every_token(lines):
    corpus = split_tokens(as_corpus([["first"], *map(str.split, lines)]), plain_words)
    counted = [{corpus.vocabulary[word]: count for word, count in bag} for bag in corpus.bags()]
    assert counted[1:] == [Counter(words_of(line)) for line in lines]


def test_tokens_are_matched_to_a_models_own_spelling():
    model_words = ModelWords(
        ["Apple", "apple", "NASA", "new_york", "e-mail", "cafe", "u.s.", "don", "a", "42"]
    )
    text = 'Apple, apple Nasa "New_York" e-mail. Café U.S. don\'t a 42 unknown ...'
    assert " ".join(words_of(text, model_words)) == "Apple apple NASA new_york e-mail cafe u.s. don a 42"


@pytest.fixture
def vocabulary(tmp_path):
    def read(lines, **options):
        (tmp_path / "text.txt").write_text("\n".join(lines), encoding="utf-8")
        return set(read_corpus(ReadOptions(str(tmp_path / "text.txt"), **options), {}, []).vocabulary)

    return read


LINES = [
    "The bread didn't rise, chef.",
    "The bread and the oven, chef!",
    "Our boat, chef",
    "Our boat sank, chef",
]


def test_default_filters_and_their_options(vocabulary):
    assert vocabulary(LINES) == {"bread", "boat"}
    assert vocabulary(LINES, stop_words=("none",)) == {"the", "our", "bread", "boat"}
    assert vocabulary(LINES, min_df=1) == {"bread", "boat", "rise", "oven", "sank"}
    assert vocabulary(LINES, max_df=1) == {"bread", "boat", "chef"}
    assert vocabulary(LINES, max_df=1, max_words=1) == {"chef"}


def test_stop_words_from_a_file_and_a_language(vocabulary, tmp_path):
    (tmp_path / "stop").write_text("BREAD, Didn’t # boat\r\n", encoding="utf-8-sig")
    kept = vocabulary(LINES, stop_words=(str(tmp_path / "stop"),), min_df=1)
    assert kept == {"the", "rise", "and", "oven", "our", "boat", "sank"}
    assert vocabulary(LINES, stop_words=(str(tmp_path / "stop"), "en")) == {"boat"}


def test_the_stop_words_language_is_found(vocabulary):
    assert vocabulary(["Это был хлеб", "Это был парус", "Но где хлеб", "Но где парус"]) == {"хлеб", "парус"}


def test_tokenized_text_is_taken_as_given(vocabulary):
    assert vocabulary(LINES, tokenized=True) == set(" ".join(LINES).split())
    assert vocabulary(LINES, tokenized=True, min_df=2) == {"The", "bread", "Our", "chef"}


def test_unsegmented_scripts_are_segmented():
    assert {"東京", "雨", "大阪", "試合"} <= set(
        words_of("今日は東京で雨が降りました。明日は大阪で試合があります。")
    )
