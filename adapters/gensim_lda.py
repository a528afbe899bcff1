"""gensim's variational LDA: LdaModel and LdaMulticore."""

from dataclasses import replace

import numpy as np

from gensim_rg.inputs.trained.adapter import Adapter
from gensim_rg.inputs.trained.solution import TopicSolution
from gensim_rg.runtime.warning import warn

from .gensim_common import with_dictionary
from .random_start import without_unlearned_topics


class GensimLdaAdapter(Adapter):
    """Reads `state.sstats` as counters, and merges by Eq. 7.

    The counters are expected counts on no fixed scale. After online training they are a decayed
    average, in which a word of the corpus may have no mass at all.
    """

    def solution(self) -> TopicSolution:
        self._require_training()
        model, counts = self.model, self.model.state.sstats
        if counts.dtype == np.float16:
            warn("The model was trained in float16, which loses counts. Retrain it in float32 or float64.")
        solution = TopicSolution.from_counts(
            counts,
            model.state.eta,  # what `get_topics` adds; under eta="auto", `model.eta` differs
            model.alpha,
            merge="vlda",
        )
        solution = with_dictionary(replace(solution, num_documents=int(model.state.numdocs)), model.id2word)
        # The default offset, 1, erases the random start at the first update.
        return solution if model.offset <= 1 else without_unlearned_topics(solution, counts)

    def _require_training(self) -> None:
        name = type(self.model).__name__
        if self.model.state is None:
            raise ValueError(
                f"This {name} has no counters. Keep its .state file beside it, and load it with {name}.load."
            )
        if not self.model.num_updates:
            raise ValueError(
                f"This {name} is untrained: train it on a corpus first. If it was derived from an "
                "HdpModel or an EnsembleLda, pass that model itself."
            )
