"""Tokenising. Text is split at spaces and counted first, so each distinct token is analysed only once."""

import unicodedata
from collections.abc import Callable, Iterable

import regex

from ..corpus import Corpus, as_corpus, compact

# Marks belong to their word, as Hindi's vowel signs do. So do these joiners, when letters surround them.
_JOINERS = (
    r"[\u200c\u200d]+",  # Persian and Indic zero-width joiners
    r"(?<=\p{Cyrillic})['’](?=\p{Cyrillic})",  # Ukrainian and Belarusian
    r"(?<=\p{Hebrew})['\"׳״](?=\p{Hebrew})",
    r"(?<=[lL])·(?=[lL])",  # Catalan
)
_RUN = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*"
_WORD = regex.compile(rf"{_RUN}(?:(?:{'|'.join(_JOINERS)})[\p{{L}}\p{{M}}][\p{{L}}\p{{M}}\p{{N}}]*)*")
_LETTER = regex.compile(r"\p{L}")
# Soft hyphens, Arabic stretching, word joiners, glyph variants, terminal colours and links.
_IGNORED = regex.compile(r"[\u00ad\u0640\u2060\p{Variation_Selector}]|\x1b\[[\d;]*m|(?i:https?://|\bwww\.).*")
_SYLLABLE = regex.compile(r"[\p{Han}\p{Hangul}]")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_ACCENTS = regex.compile(r"\p{Mn}")
_LONGEST_MEAN_WORD = 6  # characters; segmented Chinese has about 2, segmented Thai about 4


def tokenize(text: str) -> list[str]:
    """Raw text as the words that the gensim-rg command reads in it, before any are filtered out."""
    return [word for token in text.split() for word in plain_words(token)]


def plain_words(token: str) -> list[str]:
    """The lower-case words in a token, without punctuation, numbers, links or single letters."""
    if token.isascii() and token.isalpha():
        return [token.lower()] if len(token) > 1 else []
    words = map(fold, _split(token))
    return [word for word in words if _LETTER.search(word) and (len(word) > 1 or _SYLLABLE.match(word))]


def fold(word: str) -> str:
    """One spelling for every case and Unicode form of a word."""
    # Lower-casing the Turkish İ leaves a second dot on the i.
    return unicodedata.normalize("NFKC", word).lower().replace("i\u0307", "i").replace("’", "'")


class ModelWords:
    """Finds the words of models' vocabularies in a token, however the models' text was prepared."""

    def __init__(self, vocabulary: Iterable[str]) -> None:
        words = list(vocabulary)
        self._known = {fold(word): word for word in reversed(words)} | {word: word for word in words}

    def __call__(self, token: str) -> list[str]:
        if whole := self._find(token):
            return [whole]
        parts = _split(token)
        # Without the punctuation around it, a token may be one word, such as new_york or e-mail.
        inner = token[token.find(parts[0]) : token.rfind(parts[-1]) + len(parts[-1])] if parts[1:] else ""
        if whole := self._find(inner):
            return [whole]
        return list(filter(None, map(self._find, parts)))

    def _find(self, text: str) -> str | None:
        known = self._known
        return known.get(text) or known.get(fold(text)) or known.get(_without_accents(fold(text)))


def split_tokens(tokens: Corpus, words_in: Callable[[str], list[str]]) -> Corpus:
    """Counts of words from counts of tokens, each of which holds any number of words."""
    parts = as_corpus(map(words_in, tokens.vocabulary or ()), allow_empty=True)
    return Corpus(compact((tokens.counts @ parts.counts).sorted_indices()), parts.vocabulary)


def require_spaces(words: Corpus, name: str) -> None:
    """Refuse Chinese, Japanese or Thai that has not been segmented: its "words" are whole clauses."""
    unspaced = [i for i, word in enumerate(words.vocabulary or ()) if _UNSPACED.match(word)]
    if words.vocabulary is None or not unspaced:
        return
    characters = words.frequencies * list(map(len, words.vocabulary))
    least = max(characters.sum() / 2, _LONGEST_MEAN_WORD * words.frequencies[unspaced].sum())
    if characters[unspaced].sum() > least:
        raise ValueError(
            f"{name} is in a script without spaces between words. Segment it first, for example with "
            "jieba, MeCab or PyThaiNLP, and pass the result with --tokenized."
        )


def _split(token: str) -> list[str]:
    return list(_WORD.findall(_IGNORED.sub("", token)))


def _without_accents(word: str) -> str:
    """As gensim's `deacc=True` writes it."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))
