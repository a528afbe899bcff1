from collections import Counter

import regex
from hypothesis import example, given
from hypothesis import strategies as st

from gensim_rg.inputs.spelling import spelling


def letter_groups(word):
    if regex.search(r"\d", word):
        return []
    if regex.match(r"[\p{Han}\p{Hangul}]", word):
        return [*word, *(word[i : i + 2] for i in range(len(word) - 1))]
    spaced = f" {word.lower()} "
    return [spaced[i : i + 4] for i in range(max(1, len(spaced) - 3))]


@given(st.lists(st.text("abAİé 7中文한😀\0", max_size=7), max_size=12))
@example(["", "a", "中", "中a ", "中文中文", "\ud800abc", "aaaaaa"])
def test_groups_equal_those_taken_word_by_word(words):
    counted = [Counter(letter_groups(word)) for word in words]
    groups = list(dict.fromkeys(group for each in counted for group in each))
    assert spelling(tuple(words)).toarray().tolist() == [[each[g] for g in groups] for each in counted]
