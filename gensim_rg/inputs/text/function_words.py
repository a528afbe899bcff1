"""Which words of a corpus are grammar and not subject matter, in any language or a mix.

The corpus decides which languages' lists apply and to which documents, so English "war" survives a few German
reviews. Where only a broad published list exists, its words must also be spread evenly over the subjects.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from ...runtime.arrays import Floats, Integers, Mask, Sparse
from ...runtime.parallel import run_slices
from ..corpus import Corpus
from .closed_classes import CLOSED_CLASSES
from .markup import is_markup
from .word_lists import built_in_lists
from .words import fold

_LEAST_LISTED_SHARE = 0.1  # of a document's tokens, for it to be in a list's language
_LEAST_DOCUMENT_SHARE = 0.005  # of the documents, for a language to be present
_MAIN_DOCUMENT_SHARE = 0.2
_LEAST_DISTINCT_WORDS = 3  # and one more after the first language
_TOPICAL_LIFT = 2.0
_LEAST_EVIDENCE = 5  # documents
_LONG_DOCUMENT = 100  # tokens
_MOST_BURSTINESS = 0.6  # a word that marks half the documents has 1
_LEADERS, _HEAD, _BODY = 20, 80, 500  # ranks by frequency
_LEAST_OF_LEADERS = 0.4
_WORDS_AT_ONCE = 32
_ENTRIES_OF_EVIDENCE = 300_000
# Raw text loses its single letters, but token lists may hold them.
_LETTER_WORDS = {
    "en": "aistdm",
    "fr": "aàycdjlmnst",
    "es": "aeoy",
    "pt": "aàeéo",
    "it": "aeèiodlc",
    "ru": "авиксоуя",
    "ja": "はがをにのとでもへやかなたてだしいるれ",
}


@dataclass(frozen=True)
class Grammar:
    """The languages found, commonest first, and their function words.

    `homographs` are not among `words`: they are grammar in one language and subject matter in another.
    """

    languages: list[str] = field(default_factory=list)
    words: set[str] = field(default_factory=set)
    homographs: dict[str, list[str]] = field(default_factory=dict)


def function_words(corpus: Corpus) -> Mask:
    """Mark the words that should not make topics: listed function words, and those that behave like them."""
    if corpus.vocabulary is None or not corpus.counts.nnz:
        return np.zeros(corpus.num_words, bool)
    vocabulary, corpus = corpus.vocabulary, _thinned(corpus)
    marked = np.array([not any(map(str.isalnum, word)) or is_markup(word) for word in vocabulary], bool)
    found = _by_language(corpus)
    for listed, inside, foreign in found.values():
        marked |= listed & (inside >= foreign)
    if not found.keys() & CLOSED_CLASSES.keys():
        marked |= _evenly_spread(corpus, marked)
    return marked


def find_grammar(corpus: Corpus) -> Grammar:
    """The function words that lists vouch for, which alone are safe to remove."""
    words = np.array(corpus.vocabulary or (), object)
    found = _by_language(_thinned(corpus))
    everywhere, homographs = set[str](), {}
    for language, (listed, inside, foreign) in found.items():
        is_homograph = listed & ((foreign >= np.maximum(3, inside / 20)) | (foreign > inside))
        everywhere.update(words[listed & ~is_homograph])
        homographs[language] = words[is_homograph].tolist()
    return Grammar(list(found), everywhere, homographs if any(homographs.values()) else {})


def _by_language(corpus: Corpus) -> dict[str, tuple[Mask, Floats, Floats]]:
    """Each language's function words, and how many documents use each word in it and as content elsewhere."""
    present, size = corpus.counts.sign(), np.count_nonzero(corpus.lengths)
    lists = _listed(corpus)
    documents = _documents_by_language(corpus, present, lists)
    uses = {language: own @ present for language, own in documents.items()}
    found: dict[str, tuple[Mask, Floats, Floats]] = {}
    for language, own in documents.items():
        listed, inside = lists[language].copy(), uses[language]
        foreign = np.zeros(corpus.num_words)
        for other in documents.keys() - {language}:
            foreign += ((documents[other] & ~own) @ present) * ~lists[other]
        if own.sum() < _MAIN_DOCUMENT_SHARE * size:  # a minority's list must not reach the other documents
            outside = ~np.any(list(documents.values()), axis=0) @ present
            listed &= (inside > 0) & (inside / own.sum() >= outside / size)
        if language not in CLOSED_CLASSES:
            ids = np.flatnonzero(listed)
            lift = _lift(corpus.counts[np.flatnonzero(own)], ids, listed)
            is_short = np.array([len((corpus.vocabulary or ())[i]) <= 3 for i in ids], bool)
            listed[ids] = np.where(inside[ids] >= _LEAST_EVIDENCE, lift < _TOPICAL_LIFT, is_short)
        found[language] = listed, inside, foreign
    return found


def _thinned(corpus: Corpus) -> Corpus:
    step = min(corpus.counts.nnz // _ENTRIES_OF_EVIDENCE, corpus.num_documents // 1000)
    return Corpus(corpus.counts[::step], corpus.vocabulary) if step > 1 else corpus


def _listed(corpus: Corpus) -> dict[str, Mask]:
    """Which words each list holds, in any case, and also as "it's" or "the," where tokens came that way."""
    bare = (fold(word).strip('.,;:!?"()') for word in corpus.vocabulary or ())
    forms: dict[str, int] = {}
    form_of = np.array(
        [forms.setdefault(word.partition("'")[0] or word, len(forms)) for word in bare], np.int64
    )
    masks = {}
    for code, words in built_in_lists().items():
        is_listed = np.zeros(len(forms), bool)
        is_listed[[forms[word] for word in (*words, *_LETTER_WORDS.get(code, "")) if word in forms]] = True
        masks[code] = is_listed[form_of] if corpus.vocabulary else np.zeros(corpus.num_words, bool)
    return masks


def _documents_by_language(corpus: Corpus, present: Sparse, lists: dict[str, Mask]) -> dict[str, Mask]:
    """Take languages one by one, each on the evidence of words that no earlier one explains."""
    codes = list(lists)
    table = sparse.csr_array(np.array(list(lists.values())).T).astype(np.float32)  # words x languages
    unexplained = np.ones((corpus.num_words, 1), np.float32)
    least_documents = _LEAST_DOCUMENT_SHARE * max(1, int(np.count_nonzero(corpus.lengths)))
    least_tokens = _LEAST_LISTED_SHARE * corpus.lengths[:, None]
    found: dict[str, Mask] = {}
    while True:
        fresh = sparse.csr_array(table * unexplained)
        tokens = (corpus.counts @ fresh).toarray()
        distinct = (present @ fresh).toarray()
        claimed = (distinct >= 2) & (tokens >= least_tokens)
        for best in np.argsort(-(tokens * claimed).sum(axis=0), kind="stable"):
            own, listed = claimed[:, best], lists[codes[best]]
            # Two listed words meet by chance, so a small minority must show more.
            if own.sum() < 10 * least_documents and (distinct[own, best] >= 4).sum() < least_documents:
                continue
            if np.count_nonzero((own @ present) * listed * unexplained[:, 0]) >= _LEAST_DISTINCT_WORDS + bool(
                found
            ):
                break
        else:
            return _without_borrowed(found, corpus.counts, lists)
        found[codes[best]] = own
        unexplained[listed] = 0


def _without_borrowed(found: dict[str, Mask], counts: Sparse, lists: dict[str, Mask]) -> dict[str, Mask]:
    """A few words that a list happens to hold do not give a document a second language."""
    in_lists = np.sum([lists[code] for code in found], axis=0)
    votes = {code: counts @ (lists[code] & (in_lists == 1)).astype(np.float32) for code in found}
    most = np.max([own * votes[code] for code, own in found.items()], axis=0, initial=0)
    found = {code: own & (2 * votes[code] >= most) for code, own in found.items()}
    return {code: own for code, own in found.items() if own.any()}


def _evenly_spread(corpus: Corpus, ignored: Mask) -> Mask:
    """The commonest short words that say nothing of the subject."""
    spread = np.bincount(corpus.counts.indices, minlength=corpus.num_words) * ~ignored
    ranked = np.argsort(-corpus.frequencies * ~ignored, kind="stable")[:_BODY]
    ranked = ranked[spread[ranked] >= _LEAST_EVIDENCE]
    marked = np.zeros(corpus.num_words, bool)
    if len(ranked) < 2 * _LEADERS:
        return marked
    head = ranked[:_HEAD]
    letters = np.array([len((corpus.vocabulary or ())[i]) for i in ranked])
    is_grammar = corpus.frequencies[head] >= 3 * np.median(corpus.frequencies[ranked])
    is_grammar &= letters[:_HEAD] <= letters.mean()
    if np.median(corpus.lengths[corpus.lengths > 0]) >= _LONG_DOCUMENT:
        marked[head] = is_grammar & (_burstiness(corpus, head) < _MOST_BURSTINESS)
        return marked
    # The evidence of short texts is weak, so such words must also lead the corpus, as grammar's do.
    is_short = letters[:_HEAD] < 0.7 * letters.mean()
    if (is_grammar & is_short)[:_LEADERS].mean() >= _LEAST_OF_LEADERS:
        excess = _lift(corpus.counts, ranked, ignored) - 1
        is_grammar &= excess[:_HEAD] < 0.25 * np.median(excess)
        marked[head] = is_grammar & ((is_grammar & is_short)[:_LEADERS].mean() >= _LEAST_OF_LEADERS)
    return marked


def _burstiness(corpus: Corpus, words: Integers) -> Floats:
    """The squared relative variation of each word's rate across documents, beyond that of chance."""
    counts, frequencies = corpus.counts[:, words], corpus.frequencies[words]
    pairs = (1 / np.maximum(corpus.lengths, 1)) @ (counts * counts - counts)
    return np.asarray(pairs * corpus.lengths.sum() / frequencies**2 - 1)


def _lift(counts: Sparse, words: Integers, ignored: Mask) -> Floats:
    """How many times more alike two documents that use a word are than any two, by their other words."""
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    weights = np.log((1 + counts.shape[0]) / (1 + spread)) * ~ignored
    vectors = sparse.csr_array(counts.sign() * weights)
    norms = np.sqrt((vectors * vectors).sum(axis=1))
    vectors = sparse.csr_array(vectors * (1 / np.maximum(norms, 1e-9))[:, None])
    squares = vectors * vectors
    uses = sparse.csr_array(counts[:, words].T * (1 / np.maximum(counts.sum(axis=1), 1)), dtype=np.float64)

    def squared_sums(start: int) -> Floats:
        """Over every word that two documents share, but the one in question."""
        rows = slice(start, start + _WORDS_AT_ONCE)
        sums = (uses[rows] @ vectors).toarray()
        sums[np.arange(len(sums)), words[rows]] = 0
        return np.asarray(np.einsum("uw,uw->u", sums, sums))

    together = np.concatenate([np.zeros(0), *run_slices(squared_sums, range(0, len(words), _WORDS_AT_ONCE))])
    twice = uses * uses  # for a document paired with itself
    alone = twice @ squares.sum(axis=1) - (twice * squares[:, words].T).sum(axis=1)
    alike = (together - alone) / np.maximum(uses.sum(axis=1) ** 2 - twice.sum(axis=1), 1e-12)
    usual = ((vectors.sum(axis=0) ** 2).sum() - squares.sum()) / max(
        counts.shape[0] * (counts.shape[0] - 1), 1
    )
    return np.asarray(alike / max(usual, 1e-12))
