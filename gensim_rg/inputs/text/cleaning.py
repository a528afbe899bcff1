"""Choosing the words that count, with a record that cleans new documents in the same way."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np

from ...runtime.arrays import Integers, Mask
from ..census import Census
from ..copies import word_hashes
from ..origin import Opened
from ..reading import read_rows
from ..rows import Rows
from ..vocabulary import Vocabulary
from .function_words import Grammar, find_grammar
from .options import CleaningOptions
from .terms import Terms, among, find_phrases, lemma_languages
from .word_lists import given_words, stop_lists
from .words import fold, words_keeping

MAX_WORDS = 30_000
_DOCUMENTS_OF_EVIDENCE = 10_000
_REMOVED_WORDS_SHOWN = 30


@dataclass(frozen=True)
class Cleaning:
    """What was done to the documents. With the vocabulary, it is all that new ones need.

    Attributes
    ----------
    is_raw : whether we split the text into words, and did not take tokens or a model's words as given.
    stop_words : the lists that applied: "auto", "none", language codes, and "given" for the user's own.
    languages : those whose function words "auto" found.
    removed : the commonest words that were removed.
    homographs : by language, function words that went only from its own documents.
    lemmas : the languages in which lemmas were looked up.
    """

    is_raw: bool
    stop_words: list[str] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    keep_words: list[str] = field(default_factory=list)
    drop_words: list[str] = field(default_factory=list)
    homographs: dict[str, list[str]] = field(default_factory=dict)
    min_df: int | None = None
    max_df: float | None = None
    max_words: int | None = None
    lemmas: list[str] = field(default_factory=list)
    phrases: bool = False

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        return cls(**values)

    @property
    def rewrites(self) -> bool:
        return bool(self.lemmas or self.phrases or self.homographs)

    def read(self, opened: Opened, vocabulary: Vocabulary) -> Rows:
        """New documents in the vocabulary that this cleaning made."""
        if opened.is_raw and self.is_raw:
            return self.applied(read_rows(opened, words_in=words_keeping(self.keep_words)), vocabulary)
        if not self.rewrites:
            return read_rows(opened, vocabulary)
        if opened.is_raw:
            opened = Opened(map(str.split, opened.documents), False, opened.origin)
        rows = read_rows(opened, vocabulary, keep_unknown=True)
        return self.applied(rows, vocabulary) if rows.holds_tokens else rows.in_vocabulary(vocabulary)

    def applied(self, rows: Rows, vocabulary: Vocabulary) -> Rows:
        return _as_terms(rows, self, vocabulary if self.phrases else ()).in_vocabulary(vocabulary)


def clean_rows(
    rows: Rows, census: Census, options: CleaningOptions, *, is_raw: bool, keep_ids: bool = False
) -> tuple[Rows, Cleaning]:
    """Filter the words, counting copies once. Unless `keep_ids`, the rest are numbered commonest first.

    Only raw text has default filters.
    """
    _check_applicable(rows, options, keep_ids)
    default = "auto" if is_raw else "none"
    lists, stop_words = stop_lists(default if options.stop_words is None else options.stop_words)
    kept_words, dropped_words = given_words(options.keep_words), given_words(options.drop_words)
    drawn = census.draw(_DOCUMENTS_OF_EVIDENCE, 0)[0]
    grammar = Grammar()
    if "auto" in lists or options.lemmas is True:
        grammar = find_grammar(rows.counted(rows.take(drawn)))
    languages = lemma_languages(options.lemmas, grammar.languages)
    grammar = grammar if "auto" in lists else Grammar()
    cleaning = Cleaning(
        is_raw,
        sorted(lists),
        grammar.languages,
        keep_words=sorted(kept_words),
        drop_words=sorted(dropped_words),
        homographs={code: sorted(set(words) - kept_words) for code, words in grammar.homographs.items()},
        min_df=options.min_df and int(options.min_df),
        max_df=options.max_df and float(options.max_df),
        max_words=int(options.max_words) if options.max_words else MAX_WORDS if is_raw else None,
        lemmas=languages,
        phrases=bool(options.phrases),
    )
    is_stop_word = partial(_among, (stop_words | dropped_words | grammar.words) - kept_words, is_raw)
    terms = _as_terms(rows, cleaning, ())
    if options.phrases:
        evidence = terms.take(drawn, keep_order=True)
        terms = _as_terms(rows, cleaning, find_phrases(evidence, terms.vocabulary or (), is_stop_word(terms)))

    spread = np.zeros(terms.num_words, np.int64)
    for chunk in terms.chunks(census.is_first):
        spread += np.bincount(chunk.counts.indices, minlength=terms.num_words)
    ties = word_hashes(terms.vocabulary or ()) if cleaning.rewrites else census.word_hashes
    ranked = np.lexsort((ties, -spread))
    is_kept = _within_limits(
        spread, ranked, is_stop_word(terms), _among(kept_words, is_raw, terms), cleaning, len(census)
    )
    if len(census) and not spread[is_kept].any():
        raise ValueError(
            f"No words are left in the {len(rows):,} row(s) after cleaning. Give more text, or loosen "
            "min_df, max_df or stop_words (--min-df, --max-df, --stop-words)."
        )
    words = terms.vocabulary
    if words is None:  # only its position identifies a word
        return rows.with_words(np.flatnonzero(is_kept), keep_ids=True), cleaning
    removed = ranked[~is_kept[ranked] & (spread[ranked] > spread[is_kept].min(initial=len(rows)))]
    cleaning = replace(cleaning, removed=[words[i] for i in removed[:_REMOVED_WORDS_SHOWN]])
    if keep_ids:
        return rows.with_words(np.flatnonzero(is_kept), keep_ids=True), cleaning
    return cleaning.applied(rows, tuple(words[i] for i in ranked[is_kept[ranked]])), cleaning


def _check_applicable(rows: Rows, options: CleaningOptions, keep_ids: bool) -> None:
    names_words = (
        options.stop_words not in (None, "none", ("none",)) or options.drop_words or options.keep_words
    )
    if names_words and rows.vocabulary is None:
        raise ValueError("Lists of words need this matrix's words. Name them with id2word= (--dictionary).")
    if (options.lemmas or options.phrases) and (keep_ids or rows.vocabulary is None):
        raise ValueError("lemmas and phrases make a new vocabulary, so they cannot go with a model or ids.")
    if options.phrases and not rows.holds_tokens:
        raise ValueError("phrases need word order, which counts have lost. Give text or lists of tokens.")


def _as_terms(rows: Rows, cleaning: Cleaning, phrases: Iterable[str]) -> Rows:
    if not cleaning.rewrites:
        return rows
    terms = Terms(rows.vocabulary or (), cleaning.homographs, cleaning.lemmas, cleaning.keep_words, phrases)
    return rows.rewritten(terms, terms.words, len(terms.words))


def _among(listed: set[str], are_folded: bool, rows: Rows) -> Mask:
    if not listed or rows.vocabulary is None:
        return np.zeros(rows.num_words, bool)
    return among(rows.vocabulary if are_folded else list(map(fold, rows.vocabulary)), listed)


def _within_limits(
    spread: Integers, ranked: Integers, is_stop_word: Mask, is_wanted: Mask, cleaning: Cleaning, size: int
) -> Mask:
    is_kept = ~is_stop_word & (spread >= (cleaning.min_df or 1)) & (spread <= (cleaning.max_df or 1) * size)
    is_kept[ranked[is_kept[ranked]][cleaning.max_words or len(ranked) :]] = False
    return np.asarray(is_kept | (is_wanted & (spread > 0)))
