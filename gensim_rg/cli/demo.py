"""`gensim-rg demo`: three libraries' models of the Lee news corpus, which ships with gensim."""

from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from gensim.models import LdaModel

import gensim_rg as rg

from ..inputs.corpus import Corpus
from ..inputs.documents import training_counts
from ..inputs.vocabulary import to_dictionary, words_or_ids
from ..runtime.outputs import check_outputs
from ..runtime.progress import progress
from .console import collected_notes, print_outcome
from .options import OutputOptions

_START_TOPICS = 50
_LEAST_DOCUMENTS = 3
_PASSES = 3
_SWEEPS = 200


def run_demo(as_json: bool, report: Path | None, seed: int) -> None:
    check_outputs([report])
    with collected_notes() as notes:
        lee = files("gensim").joinpath("test/test_data/lee_background.cor")
        corpus, _ = training_counts(str(lee), None, {"format": "txt", "min_df": _LEAST_DOCUMENTS})
        trainers = {"gensim": _train_gensim, "tomotopy": _train_tomotopy, "plsa": _train_plsa}
        if find_spec("tomotopy") is None:
            del trainers["tomotopy"]
            notes.append('tomotopy is not installed, so its model is left out. Add "gensim-rg[tomotopy]".')
        models = {name: train(corpus, seed) for name, train in progress("Training", trainers.items())}
        notes.append(f"Trained {', '.join(models)} with {_START_TOPICS} topics each, on purpose too many.")
        suggestion = rg.suggest(models, corpus, random_state=seed)
        if report:
            suggestion.save_report(report)
    print_outcome(suggestion, notes, OutputOptions(as_json))


def _train_gensim(corpus: Corpus, seed: int) -> Any:
    dictionary = to_dictionary(words_or_ids(corpus.vocabulary, corpus.num_words))
    bags = list(corpus.bags())
    return LdaModel(bags, _START_TOPICS, dictionary, passes=_PASSES, eval_every=None, random_state=seed)


def _train_tomotopy(corpus: Corpus, seed: int) -> Any:
    import tomotopy

    words = words_or_ids(corpus.vocabulary, corpus.num_words)
    model = tomotopy.LDAModel(k=_START_TOPICS, seed=seed)
    for bag in corpus.bags():
        model.add_doc([words[word] for word, count in bag for _ in range(int(count))])
    model.train(_SWEEPS, workers=1)  # its result depends on the number of workers
    return model


def _train_plsa(corpus: Corpus, seed: int) -> Any:
    return rg.PlsaModel(corpus, _START_TOPICS, random_state=seed)
