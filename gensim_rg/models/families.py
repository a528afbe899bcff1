"""One way to fit each family of topic models that a sweep can run."""

from collections.abc import Callable
from functools import partial
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

from ..inputs.corpus import Corpus
from ..inputs.documents import CORPUS_KEYWORDS, training_counts, training_tokens
from ..inputs.tokens import Tokens
from ..inputs.vocabulary import words_or_ids
from ..runtime.limits import whole_number
from ..runtime.parallel import checkpoint
from ..runtime.seeds import library_seed
from .glda import GldaModel
from .plsa import PlsaModel
from .vlda import VldaModel

Options = dict[str, Any]

_ONLINE_OPTIONS = {"update_every", "chunksize", "decay", "offset"}


class Family(NamedTuple):
    """How to read a corpus once, and then to fit each T."""

    read: Callable[[Any, Any, Options, Options], Corpus | Tokens]  # corpus, id2word, and what `split` gives
    fit: Callable[..., Any]  # what was read, T, seed, **the model's options
    holds_gil: bool
    shadows: tuple[str, ...] = ()  # the model's own options that are named like the corpus's

    def split(self, options: Options) -> tuple[Options, Options]:
        """The options for reading the corpus, and those for the model."""
        reading = {
            name: options[name] for name in options if name in CORPUS_KEYWORDS and name not in self.shadows
        }
        return reading, {name: options[name] for name in options if name not in reading}


def _read_counts(corpus: Any, id2word: Any, reading: Options, options: Options) -> Corpus:
    return training_counts(corpus, id2word, reading)[0]


def _read_tokens(corpus: Any, id2word: Any, reading: Options, options: Options) -> Tokens:
    return training_tokens(corpus, id2word, reading, keep_order=False)[0]


def _read_for_glda(corpus: Any, id2word: Any, reading: Options, options: Options) -> Tokens:
    window = whole_number("window", options.get("window", 1), 0)
    # Given tokens, GldaModel would not look at keywords that are not its own. The reader refuses them.
    unknown = {name: options[name] for name in options if name not in signature(GldaModel).parameters}
    return training_tokens(corpus, id2word, reading | unknown, keep_order=window > 0)[0]


def _fit_bundled(
    kind: Callable[..., Any], documents: Corpus | Tokens, num_topics: int, seed: int, **options: Any
) -> Any:
    return kind(documents, num_topics, random_state=seed, **options)


def _fit_gensim(corpus: Corpus, num_topics: int, seed: int, **options: Any) -> Any:
    from gensim.models import LdaModel

    # gensim's own defaults undertrain, and spend time on a perplexity that is only logged.
    defaults: Options = {"passes": 10, "eval_every": None}
    if _ONLINE_OPTIONS.isdisjoint(options):
        # `update_every=0` alone still damps each update, and refits alpha to each chunk. In float32, the
        # epsilon that gensim adds to a word's probability outweighs a rare word's, and the word is lost.
        defaults |= {"update_every": 0, "decay": 0, "chunksize": corpus.num_documents, "dtype": np.float64}
        defaults |= {"alpha": "auto", "eta": 0.01}
    id2word = dict(enumerate(words_or_ids(corpus.vocabulary, corpus.num_words)))
    bags = list(corpus.bags())
    return LdaModel(bags, num_topics, id2word, random_state=library_seed(seed), **defaults | options)


def _fit_tomotopy(tokens: Tokens, num_topics: int, seed: int, iterations: int = 200, **options: Any) -> Any:
    try:
        import tomotopy
    except ImportError as error:
        raise ImportError('model="tomotopy" needs tomotopy: pip install tomotopy') from error

    whole_number("iterations", iterations, 1)
    model = tomotopy.LDAModel(k=num_topics, seed=library_seed(seed), **options)
    words = np.array(words_or_ids(tokens.corpus.vocabulary, tokens.corpus.num_words), dtype=object)
    for document in np.split(tokens.words, np.flatnonzero(np.diff(tokens.documents)) + 1):
        model.add_doc(words[document].tolist())
    for _ in range(iterations):
        checkpoint()
        model.train(1, workers=1)  # its result depends on the number of workers
    return model


FAMILIES = {
    "plsa": Family(_read_counts, partial(_fit_bundled, PlsaModel), holds_gil=False),
    "vlda": Family(_read_counts, partial(_fit_bundled, VldaModel), holds_gil=False),
    "glda": Family(_read_for_glda, partial(_fit_bundled, GldaModel), holds_gil=False),
    "gensim": Family(_read_counts, _fit_gensim, holds_gil=True),
    "tomotopy": Family(_read_tokens, _fit_tomotopy, holds_gil=True, shadows=("min_df",)),
}
