"""Tokenising. Text is split at spaces and counted first, so each distinct token is analysed only once."""

import unicodedata
from collections.abc import Callable, Iterable

import regex

from .markup import visible_text

# Marks belong to their word, as Hindi's vowel signs do. So do these joiners, when letters surround them.
_JOINERS = (
    r"[\u200c\u200d]+",  # Persian and Indic zero-width joiners
    r"(?<=\p{Cyrillic})['’](?=\p{Cyrillic})",  # Ukrainian and Belarusian
    r"(?<=\p{Hebrew})['\"׳״](?=\p{Hebrew})",
    r"(?<=[lL])·(?=[lL])",  # Catalan
)
_RUN = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*"
_WORD = regex.compile(
    r"[a-zA-Z](?:\+\+|#)(?![a-zA-Z])|"  # C++, C# and F#
    rf"{_RUN}(?:(?:{'|'.join(_JOINERS)})[\p{{L}}\p{{M}}][\p{{L}}\p{{M}}\p{{N}}]*)*"
)
_LETTER = regex.compile(r"\p{L}")
# Soft hyphens, Arabic stretching, word joiners, glyph variants and terminal colours.
_INVISIBLE = regex.compile(r"[\u00ad\u0640\u2060\p{Variation_Selector}]|\x1b\[[\d;]*m")
UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}]")
_REST_OF_LINK = rf"[^{UNSPACED_SCRIPTS}\u3000-\u303f\uff00-\uffef]*"
_NOT_PROSE = regex.compile(
    "|".join(
        (
            rf"(?:https?://|ftp://|mailto:|(?<![a-z])www\.){_REST_OF_LINK}",
            rf"(?<![a-z\d.-])[a-z\d.-]{{1,100}}\.(?:com|org|gov|edu|io|co|co\.uk|ly|be|me|gl)/{_REST_OF_LINK}",
            r"(?<![a-z\d_.+-])[a-z\d_.+-]{1,64}@[a-z\d-]{1,64}\.[a-z\d.-]+",  # an e-mail address
            r"(?<![a-z\d])@[\w.-]{1,64}(?:@[a-z\d-]+(?:\.[a-z]+)+|\.bsky\.social)",  # federated handles
            rf"(?<![a-z\d])(?:@|(?<!\w)/?u/)[^\W{UNSPACED_SCRIPTS}]+|(?<![a-z\d])@\w{{1,12}}",  # handles
            r"\[/?(?:url|img|quote|code|color|size|font|list|spoiler)(?:=[^\]]{0,200})?\]",  # forum markup
            r"\\(?:begin|end|cite[pt]?|ref|label)\{[^{}]*\}|\\[a-z]+(?=\{)",  # LaTeX
            r"(?:quot|nbsp);",  # entities that lost their ampersand
            # Escapes that an export left in the text. LaTeX's \nu and \rho are not among them.
            r"(?-i:(?:\\[rn])+\\n|(?<=[.!?])\\n|\\[nrt](?![a-z])|\\x[\da-f]{2}|\\u[\da-fA-F]{4})",
            r"_x000[9AD]_|^__label__.*",  # Excel's line breaks, and fastText's classes
        )
    ),
    regex.IGNORECASE,
)
_MAY_NOT_BE_PROSE = regex.compile(r"[/@\[\\;]|www\.|WWW\.|_x0|__")
_NEGATED = regex.compile(r"\b(?:won|haven|shan)['’]t\b", regex.IGNORECASE)  # whose halves are other words
SYLLABLE = regex.compile(r"[\p{Han}\p{Hangul}]")
_ACCENTS = regex.compile(r"\p{Mn}")
_AROUND_WORDS = ".,;:!?()[]\"'“”‘«»"
_LONGEST_WORD = 64  # characters; longer runs are keys or encoded data


def tokenize(text: str) -> list[str]:
    """Raw text as the words that `suggest` reads in it, before any are filtered out.

    Examples
    --------
    >>> rg.tokenize("The Café reopened in 2024!")
    ['the', 'café', 'reopened', 'in']
    """
    return [word for token in visible_text(text).split() for word in plain_words(token)]


def plain_words(token: str) -> list[str]:
    """The lower-case words in a token, without punctuation, numbers, links, handles or single letters."""
    bare = token.rstrip(".,!?")
    if bare.isascii() and bare.isalpha():
        return [bare.lower()] if 1 < len(bare) <= _LONGEST_WORD else []
    words = map(fold, _split(_NEGATED.sub("not", token)))
    return [
        word
        for word in words
        if (1 < len(word) <= _LONGEST_WORD or SYLLABLE.fullmatch(word)) and _LETTER.search(word)
    ]


def words_keeping(wanted: Iterable[str]) -> Callable[[str], list[str]]:
    """`plain_words`, but with the wanted words that it would split or drop, such as "e-mail" and "r"."""
    unusual = {word for word in wanted if plain_words(word) != [word]}

    def words_in(token: str) -> list[str]:
        found = unusual.intersection((fold(token), fold(token).strip(_AROUND_WORDS)))
        return [max(found, key=len)] if found else plain_words(token)

    return words_in if unusual else plain_words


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


def _split(token: str) -> list[str]:
    token = _INVISIBLE.sub("", token)
    if _MAY_NOT_BE_PROSE.search(token):
        token = _NOT_PROSE.sub(" ", token)
    runs: list[str] = _WORD.findall(token)
    if token.isascii() or not _UNSPACED.search(token):
        return runs
    from icu4py.breakers import WordBreaker

    # ICU picks its dictionary by script, whatever the locale.
    return [word for run in runs for word in WordBreaker(unicodedata.normalize("NFC", run), "und")]


def _without_accents(word: str) -> str:
    """As gensim's `deacc=True` writes it."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))
