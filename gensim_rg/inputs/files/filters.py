"""Dropping stop words, rare and ubiquitous words, and the documents that this leaves empty."""

from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from ...runtime.arrays import Mask
from ..corpus import Corpus, compact
from ..text.words import fold, plain_words
from .options import ReadOptions
from .source import Source

_LEAST_STOP_SHARE = 0.15  # of all tokens; a list that covers less is not the text's language


def with_default_filters(options: ReadOptions, num_documents: int) -> ReadOptions:
    """Fill in the filters that suit raw text."""
    return replace(
        options,
        stop_words=options.stop_words or ("auto",),
        min_df=options.min_df or min(max(num_documents // 100, 2), 5),
        max_df=options.max_df or 0.8,
        max_words=options.max_words or 100_000,
    )


def filter_words(corpus: Corpus, options: ReadOptions, notes: list[str]) -> Corpus:
    """Apply the filters that are set. Without any, every column stays, used or not."""
    keep = np.ones(corpus.num_words, bool)
    for which in options.stop_words:
        keep &= ~_stop_word_mask(corpus, which, options.encoding, notes)
    spread = np.bincount(corpus.counts.indices, minlength=corpus.num_words)
    keep &= (spread >= (options.min_df or 0)) & (spread / corpus.num_documents <= (options.max_df or 1))
    if options.max_words:
        keep[np.argsort(-spread * keep, kind="stable")[options.max_words :]] = False
    if keep.all():
        return corpus
    if not spread[keep].any():
        raise ValueError(
            f"No words are left in the {corpus.num_documents:,} document(s) after filtering. Give more "
            "documents (a .txt file has one on each line), or loosen --min-df, --max-df or --stop-words."
        )
    if corpus.vocabulary is None:  # only its position identifies a word
        counts = compact(corpus.counts * keep)
        counts.eliminate_zeros()
        return without_empty_documents(Corpus(counts))
    words = tuple(compress(corpus.vocabulary, keep))
    return without_empty_documents(Corpus(compact(corpus.counts[:, keep]), words))


def without_empty_documents(corpus: Corpus) -> Corpus:
    """So that blank rows cannot change the answer."""
    has_words = corpus.lengths > 0
    return corpus if has_words.all() else Corpus(compact(corpus.counts[has_words]), corpus.vocabulary)


def _stop_word_mask(corpus: Corpus, which: str, encoding: str, notes: list[str]) -> Mask:
    if which == "none":
        return np.zeros(corpus.num_words, bool)
    import stopwordsiso

    if corpus.vocabulary is None:
        raise ValueError("--stop-words needs the words of this matrix. Name them with --dictionary.")
    words = list(map(fold, corpus.vocabulary))
    if which == "auto":
        language = _language(words, corpus)
        if language is None:
            return np.zeros(corpus.num_words, bool)
        notes.append(f"Dropped the stop words of the language {language!r}; --stop-words none keeps them.")
        which = language
    if stopwordsiso.has_lang(which):
        listed = [word for word in stopwordsiso.stopwords(which) if " " not in word]
    elif Path(which).exists():
        lines = Source(Path(which), which, encoding).lines()
        listed = [word for line in lines for word in line.partition("#")[0].replace(",", " ").split()]
    else:
        codes = " ".join(sorted(stopwordsiso.langs()))
        raise ValueError(f"--stop-words {which} is not a file, none, auto or one of these codes: {codes}.")
    # The text's "didn't" has become "didn", so contractions are split in the same way.
    contractions = (word for word in map(fold, listed) if "'" in word)
    stop_words = {*map(fold, listed), *(part for word in contractions for part in plain_words(word))}
    return np.fromiter(map(stop_words.__contains__, words), bool, len(words))


def _language(words: list[str], corpus: Corpus) -> str | None:
    """The language whose stop words make up most of the text."""
    import stopwordsiso

    frequency = dict(zip(words, corpus.frequencies.tolist(), strict=True))
    covered = {
        code: sum(frequency.get(word, 0) for word in stopwordsiso.stopwords(code))
        for code in sorted(stopwordsiso.langs())
    }
    best: str = max(covered, key=covered.__getitem__)
    return best if covered[best] >= _LEAST_STOP_SHARE * corpus.frequencies.sum() else None
