"""The one way in: a corpus in any form, with the command's options, for choosing, training or labelling."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import numpy as np

from .census import Census
from .corpus import Corpus, as_corpus
from .files.columns import is_short, mostly
from .files.options import FileOptions
from .files.term_tables import rows_are_words
from .origin import Opened, open_corpus
from .reading import read_rows
from .rows import Rows
from .sampling import SampledCorpus
from .text.cleaning import Cleaning, clean_rows
from .text.options import CleaningOptions
from .text.word_lists import given_words
from .text.words import words_keeping
from .tokens import Tokens, as_tokens
from .vocabulary import Vocabulary, read_vocabulary

_FILE, _CLEANING = ([each.name for each in fields(kind)] for kind in (FileOptions, CleaningOptions))
CORPUS_KEYWORDS = frozenset(["column", *_FILE, *_CLEANING])


@dataclass(frozen=True)
class CorpusOptions:
    """How a corpus is read and cleaned."""

    file: FileOptions = field(default_factory=FileOptions)
    cleaning: CleaningOptions = field(default_factory=CleaningOptions)

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        given = {name: value for name, value in keywords.items() if value is not None}
        if "column" in given:
            given["columns"] = given.pop("column")
        if "columns" in given:
            columns = given["columns"]
            given["columns"] = (columns,) if isinstance(columns, str | int) else tuple(columns)
        if "dictionary" in given:
            given["dictionary"] = Path(given["dictionary"])
        if unknown := keywords.keys() - CORPUS_KEYWORDS:
            known = ", ".join(_FILE + _CLEANING)
            raise TypeError(f"There is no option {min(unknown)!r}. Those for the corpus are {known}.")
        file, cleaning = ({name: given[name] for name in own if name in given} for own in (_FILE, _CLEANING))
        return cls(FileOptions(**file), CleaningOptions(**cleaning))

    @property
    def filters(self) -> bool:
        return self.cleaning != CleaningOptions(tokenized=self.cleaning.tokenized)

    def open(self, corpus: Any) -> Opened:
        return open_corpus(corpus, self.file, tokenized=self.cleaning.tokenized)


def sample_documents(
    opened: Opened,
    id2word: Any,
    options: CorpusOptions,
    seed: int,
    *,
    keep_unknown: bool = False,
    whole: bool = False,
) -> SampledCorpus:
    """With `keep_unknown`, tokens that `id2word` lacks get the ids after its own.

    With `whole`, long documents are never split into passages.
    """
    rows, census, cleaning = _read_and_clean(opened, id2word, options, keep_unknown)
    return SampledCorpus(rows, census, seed, cleaning, whole=whole)


def training_counts(corpus: Any, id2word: Any, keywords: Mapping[str, Any]) -> tuple[Corpus, Cleaning | None]:
    """Every row, for a bundled model."""
    rows, cleaning = _for_training(corpus, id2word, keywords)
    return rows.whole() if isinstance(rows, Rows) else as_corpus(rows, id2word), cleaning


def training_tokens(
    corpus: Any, id2word: Any, keywords: Mapping[str, Any], *, keep_order: bool
) -> tuple[Tokens, Cleaning | None]:
    """Every row, for a Gibbs sampler."""
    documents, cleaning = (
        (corpus, None) if isinstance(corpus, Tokens) else _for_training(corpus, id2word, keywords)
    )
    return as_tokens(documents, id2word, keep_order=keep_order), cleaning


def read_new(corpus: Any, vocabulary: Vocabulary, cleaning: Cleaning | None, **file_options: Any) -> Rows:
    """Further documents, in any form, cleaned as earlier ones were and counted in their vocabulary."""
    options = CorpusOptions.from_keywords(file_options)
    if options.filters:
        raise TypeError("New documents are cleaned as the first ones were, so they take only file options.")
    opened = options.open(corpus)
    rows = cleaning.read(opened, vocabulary) if cleaning else read_rows(opened, vocabulary)
    if (
        rows.names_words
        and vocabulary[:2] == ("0", "1")
        and not any(len(part.ids) for part in rows.sequences())
    ):
        raise ValueError(
            "These topics were found from word ids alone, so they cannot read words. Pass bags of words in "
            "those ids, or start again with id2word=."
        )
    return rows


def _for_training(corpus: Any, id2word: Any, keywords: Mapping[str, Any]) -> tuple[Any, Cleaning | None]:
    options = CorpusOptions.from_keywords(keywords)
    opened = options.open(corpus)
    if not (opened.is_raw or options.filters or opened.origin.tables):
        return opened.documents, None
    rows, _, cleaning = _read_and_clean(opened, id2word, options, False)
    return rows, cleaning


def _read_and_clean(
    opened: Opened, id2word: Any, options: CorpusOptions, keep_unknown: bool
) -> tuple[Rows, Census, Cleaning | None]:
    has_ids = bool(read_vocabulary(id2word))
    if not has_ids and hasattr(opened.documents, "iloc"):
        _refuse_words_as_rows(opened.documents)
    words_in = words_keeping(given_words(options.cleaning.keep_words))
    rows = read_rows(opened, id2word, keep_unknown=keep_unknown, words_in=words_in)
    is_raw, numbers_words = opened.is_raw and not has_ids, rows.holds_tokens and not has_ids
    if numbers_words and not is_raw:
        _refuse_texts_as_tokens(rows)
    census = Census(rows, by_word=numbers_words)
    if not len(census):
        cause = "none of its words is in the vocabulary" if has_ids and rows.names_words else "it is empty"
        hint = " (A generator can be read only once.)" if not len(rows) and not opened.origin.tables else ""
        raise ValueError(f"Found no words in {opened.origin.name}: {cause}.{hint}")
    if not (numbers_words or options.filters):
        return rows, census, None
    # Even without filters this renumbers the words, so that the order of the rows leaves no trace.
    rows, cleaning = clean_rows(rows, census, options.cleaning, is_raw=is_raw, keep_ids=has_ids)
    return rows, census, cleaning if is_raw or options.filters else None


def _refuse_words_as_rows(frame: Any) -> None:
    labels = list(map(str, frame.index))
    is_lower = mostly(str.islower, labels)  # unlike the names of documents
    if is_lower and rows_are_words(str(frame.index.name), labels, list(map(str, frame.columns))):
        raise ValueError(
            f"The table's rows seem to be words, such as {labels[0]!r}. Rows must be documents: transpose "
            "it, with .T. If they are documents, name the words in the columns or with id2word=."
        )


def _refuse_texts_as_tokens(rows: Rows) -> None:
    """Rows such as (label, text) look like tokens. Real tokens of many words, such as citations, recur."""
    is_long = np.array([len(word) > 10 and not is_short(word) for word in rows.vocabulary or ()], bool)
    if 2 * is_long.sum() <= max(len(rows), len(is_long)):
        return
    if is_long.sum() > 0.9 * sum(is_long[part.ids].sum() for part in rows.sequences()):
        example = (rows.vocabulary or ())[is_long.argmax()][:60]
        raise ValueError(
            f"The documents are lists, but of whole texts such as {example!r} and not of tokens. Give one "
            "string for each document, or a DataFrame."
        )
