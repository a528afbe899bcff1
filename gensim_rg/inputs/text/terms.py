"""From the words as read to the terms that are counted: homographs, lemmas and phrases."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ...runtime.arrays import Integers, Mask
from ..sequences import Sequences
from .word_lists import built_in_lists

_LEAST_PHRASE_COUNT = 5
_LEAST_PHRASE_SCORE = 0.5  # normalised pointwise mutual information


class Terms:
    """Rewrites rows of ids into `words` as rows of ids into `self.words`.

    `homographs` holds, for each language of a mix, its function words that another language uses as content,
    such as German "war". They go only from that language's rows.
    """

    def __init__(
        self,
        words: Sequence[str],
        homographs: Mapping[str, Sequence[str]],
        lemmas: Sequence[str],
        keep_words: Sequence[str],
        phrases: Iterable[str],
    ) -> None:
        self._grammar = [among(words, built_in_lists()[language]) for language in homographs]
        self._homographs = np.array([among(words, set(listed)) for listed in homographs.values()])
        ids: dict[str, int] = {}
        terms = _lemmatized(words, tuple(lemmas), keep_words) if lemmas else words
        self._term_ids = np.array([ids.setdefault(term, len(ids)) for term in terms], np.int32)
        pairs = []
        for phrase in phrases:
            first, _, second = phrase.partition("_")
            if first in ids and second in ids:
                pairs.append((ids[first] << 32 | ids[second], ids.setdefault(phrase, len(ids))))
        self._pairs, self._phrase_ids = np.array(sorted(pairs), np.int64).reshape(-1, 2).T
        self.words = tuple(ids)

    def __call__(self, documents: Sequences) -> Sequences:
        if self._homographs.any():
            rows = documents.rows
            votes = [np.bincount(rows, listed[documents.ids], len(documents)) for listed in self._grammar]
            documents = documents.where(~self._homographs[np.argmax(votes, axis=0)[rows], documents.ids])
        ids = self._term_ids[documents.ids]
        documents = Sequences(ids, documents.bounds, documents.values)
        if not len(self._pairs) or documents.values is not None:
            return documents
        pairs = _adjacent_pairs(documents)
        places = np.searchsorted(self._pairs, pairs).clip(max=len(self._pairs) - 1)
        starts = self._pairs[places] == pairs
        starts[1:] &= ~starts[:-1].copy()  # of overlapping phrases, the first wins
        ids[starts] = self._phrase_ids[places[starts]]
        return documents.where(~np.roll(starts, 1))


def find_phrases(documents: Sequences, words: Sequence[str], is_stop_word: Mask) -> list[str]:
    """Pairs of content words that stand together far more often than by chance, such as "new_york"."""
    pairs, together = np.unique(_adjacent_pairs(documents), return_counts=True)
    is_frequent = (pairs >= 0) & (together >= _LEAST_PHRASE_COUNT)
    (first, second), together = np.divmod(pairs[is_frequent], 2**32), together[is_frequent]
    shares = np.bincount(documents.ids) / len(documents.ids)
    joint = together / len(documents.ids)
    scores = np.log(joint / (shares[first] * shares[second])) / -np.log(joint)
    chosen = (
        (scores >= _LEAST_PHRASE_SCORE) & ~is_stop_word[first] & ~is_stop_word[second] & (first != second)
    )
    return [f"{words[a]}_{words[b]}" for a, b in zip(first[chosen], second[chosen], strict=True)]


def lemma_languages(lemmas: bool | str, found: Sequence[str]) -> list[str]:
    """The language that was named, or else those that were found, as far as they have lemmas."""
    if not lemmas:
        return []
    known = _simplemma().strategies.dictionaries.dictionary_factory.SUPPORTED_LANGUAGES
    languages = [code for code in ([lemmas] if isinstance(lemmas, str) else found) if code in known]
    if not languages:
        raise ValueError(
            "Found no language that has lemmas. Name one with lemmas= (--lemma-language): "
            f"{' '.join(sorted(known))}."
        )
    return languages


def _adjacent_pairs(documents: Sequences) -> Integers:
    """Each token with the next as one number, or -1 at the end of a row."""
    pairs = documents.ids.astype(np.int64) << 32 | np.roll(documents.ids, -1)
    pairs[documents.bounds[1:][documents.lengths > 0] - 1] = -1
    return pairs


def among(words: Sequence[str], listed: frozenset[str] | set[str]) -> Mask:
    return np.fromiter(map(listed.__contains__, words), bool, len(words))


def _lemmatized(words: Sequence[str], languages: tuple[str, ...], keep_words: Sequence[str]) -> list[str]:
    """Function words neither get lemmas nor become them, so "cans" is not lost as "can"."""
    fixed = set(keep_words).union(*(built_in_lists().get(language, ()) for language in languages))
    lemmatize = _simplemma().lemmatize
    lemmas = (lemmatize(word, languages).lower() if word else word for word in words)
    return [word if {word, lemma} & fixed else lemma for word, lemma in zip(words, lemmas, strict=True)]


def _simplemma() -> Any:
    try:
        import simplemma
    except ImportError:
        raise ValueError('Lemmas need one more package: pip install "gensim-rg[lemmas]".') from None
    return simplemma
