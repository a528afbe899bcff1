import json
from itertools import compress

import pytest

from gensim_rg.inputs.corpus import as_corpus
from gensim_rg.inputs.documents import read_new, training_counts
from gensim_rg.inputs.text.cleaning import Cleaning
from gensim_rg.inputs.text.function_words import function_words

from ..prose import ENGLISH, GERMAN, SUBJECTS, prose, spelled, words_in

LINES = [
    "The bread didn't rise, chef.",
    "The bread and the oven, chef!",
    "Our boat, chef",
    "Our boat sank, chef",
]
CONTENT = {"bread", "boat", "rise", "oven", "sank", "chef"}


def clean(texts, **options):
    return training_counts(texts, None, options)


def vocabulary(texts, **options):
    return set(clean(texts, **options)[0].vocabulary)


def marked(corpus):
    return set(compress(corpus.vocabulary, function_words(corpus)))


@pytest.mark.parametrize(
    ("grammar", "content"),
    [
        (ENGLISH, "top web bill ai uk test state interest work us world computer research won die"),
        (GERMAN, "recht jahr mensch zeit gut tag"),
        ("el la de que en los por con para una", "trabajo estado poder empleo verdad"),
        ("le la de et les des dans pour est une", "été droit état valeur travail"),
        ("не на что как по из это для он но", "время жизнь человек мир работа"),
        ("się nie na że do jest jak ale po przez", "chleb żagiel kometa rok"),
    ],
)
@pytest.mark.parametrize("length", [3, 14])
def test_function_words_go_and_content_words_stay(grammar, content, length):
    subjects = [f"{SUBJECTS[0]} {content}", *SUBJECTS[1:]]
    assert vocabulary(prose(300, length, grammar, subjects)) == words_in(subjects)


@pytest.mark.parametrize("num_german", [6, 90])
def test_a_word_can_be_grammar_in_one_language_of_a_mix_and_content_in_the_other(num_german):
    subjects = [f"{SUBJECTS[0]} war die", *SUBJECTS[1:]]
    corpus, cleaning = clean(prose(subjects=subjects) + prose(num_german, grammar=GERMAN))
    rows = spelled(corpus)
    assert sorted(cleaning.languages) == ["de", "en"]
    assert set().union(*rows[:90]) == words_in(subjects)
    assert set().union(*rows[90:]) <= words_in(SUBJECTS)


def test_keywords_are_no_language():
    assert vocabulary(["ai os kernel", "la ai startup", "os linux"] * 5) >= {"ai", "os", "la"}


def test_function_words_are_marked_in_token_lists_of_any_case_and_mix():
    texts = prose(grammar=f"{ENGLISH} The I a it's ,") + prose(grammar=GERMAN)
    assert marked(as_corpus(map(str.split, texts))) == set(f"{ENGLISH} {GERMAN} The I a it's ,".split())
    assert not marked(clean(texts)[0])


@pytest.mark.parametrize("length", [6, 80])
def test_function_words_of_a_language_without_a_list_are_marked_by_their_spread(length):
    grammar = "ქა ქე ქი ქო ქუ ზა ზე ზი ზო ზუ"
    subjects = [" ".join(f"word{subject}x{i}" for i in range(40)) for subject in range(6)]
    assert marked(clean(prose(600, length, grammar, subjects))[0]) == set(grammar.split())


def test_limits_on_frequency_count_copies_once():
    assert vocabulary(LINES) == CONTENT
    assert vocabulary(LINES + LINES[:1], min_df=2) == {"bread", "boat", "chef"}
    assert vocabulary(LINES, max_df=0.8) == CONTENT - {"chef"}
    assert vocabulary(LINES, max_words=1) == {"chef"}
    with pytest.raises(ValueError, match="No words are left.*min_df"):
        vocabulary(LINES, min_df=9)


def test_users_replace_add_and_keep_words(tmp_path):
    (stop := tmp_path / "stop").write_text("BREAD, Didn’t # boat\r\n", encoding="utf-8-sig")
    grammar = {"the", "and", "our"}
    assert vocabulary(LINES, stop_words="none") == CONTENT | grammar | {"didn"}
    assert vocabulary(LINES, stop_words=str(stop)) == CONTENT - {"bread"} | grammar
    assert vocabulary(LINES, stop_words=["Bread", "didn"]) == CONTENT - {"bread"} | grammar
    assert vocabulary(LINES, stop_words=[stop, "en"]) == CONTENT - {"bread"}
    assert vocabulary(LINES, drop_words="chef,oven") == CONTENT - {"chef", "oven"}
    assert vocabulary([*LINES, "R, e-mail."], keep_words=["our", "R", "e-mail"], min_df=3) == {
        *("chef", "our", "r", "e-mail")
    }
    with pytest.raises(ValueError, match="not a file, none, auto or one of: af ar"):
        vocabulary(LINES, stop_words="english")


def test_tokenized_text_is_taken_as_given():
    assert vocabulary(LINES, tokenized=True) == set(" ".join(LINES).split())
    assert vocabulary(LINES, tokenized=True, min_df=2) == {"The", "bread", "Our", "chef"}


def test_lemmas_and_phrases():
    texts = [f"{text} in New York ovens, cans" for text in prose(30)]
    assert vocabulary(texts, lemmas=True) - words_in(SUBJECTS) <= {"new", "york", "cans", "ice"}
    assert "ovens" not in vocabulary(texts, lemmas="en")
    assert vocabulary([f"{text} New York" for text in prose()], phrases=True) == words_in(SUBJECTS) | {
        "new_york"
    }
    with pytest.raises(ValueError, match="no language that has lemmas"):
        vocabulary(["flour oven"], lemmas=True)


@pytest.mark.parametrize(
    "options",
    [{}, {"lemmas": True, "phrases": True, "keep_words": "r"}, {"tokenized": True, "phrases": True}],
)
def test_the_record_cleans_new_documents_in_the_same_way(options):
    english = prose(subjects=[f"{SUBJECTS[0]} war ovens R", *SUBJECTS[1:]])
    texts = [f"<p>{text} New York</p>" for text in english] + prose(grammar=GERMAN) + [""]
    corpus, cleaning = clean(texts, **options)
    restored = Cleaning.from_dict(json.loads(json.dumps(cleaning.to_dict())))
    assert restored == cleaning and bool(cleaning.removed) == cleaning.is_raw
    assert spelled(read_new(texts[::-7], corpus.vocabulary, restored).whole()) == spelled(corpus)[::-7]
