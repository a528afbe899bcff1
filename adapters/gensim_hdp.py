"""gensim's online hierarchical Dirichlet process."""

from dataclasses import replace

import numpy as np

from gensim_rg.inputs.trained.adapter import Adapter
from gensim_rg.inputs.trained.solution import TopicSolution
from gensim_rg.runtime.limits import check_model_size
from gensim_rg.runtime.warning import warn

from .gensim_common import with_dictionary, with_kept_corpus

_START_MASS_PER_DOCUMENT = 100  # the scale of gensim's random start
_LEAST_ALPHA = 1e-12  # the last sticks can round to zero


class GensimHdpAdapter(Adapter):
    """Reads Phi and the stick weights as alpha, and merges by Eq. 7. `m_lambda` is not a count."""

    def solution(self) -> TopicSolution:
        model = self.model
        if not model.m_updatect:
            raise ValueError("This HdpModel is untrained: train it on a corpus first.")
        check_model_size(*model.m_lambda.shape)
        # gensim decays a word's column lazily; `update_expectations` would catch up by changing the model.
        log_decay = np.asarray(model.m_r)
        weights = model.m_lambda * np.exp(log_decay[-1] - log_decay[model.m_timestamp]) + model.m_eta
        start_share = np.exp(log_decay[-1])
        if start_share * _START_MASS_PER_DOCUMENT * model.m_D > weights.sum() / 2:
            warn("This HdpModel is still mostly its random start. Train it longer, with max_chunks.")
        solution = TopicSolution.from_phi(
            np.maximum(weights, 0),
            np.maximum(model.hdp_to_lda()[0], _LEAST_ALPHA),
        )
        solution = with_dictionary(solution, model.id2word)
        # Unused rows keep their noise, so mass cannot mark them. Being chosen under once in the corpus does.
        is_chosen = model.m_varphi_ss >= 1 - start_share
        return with_kept_corpus(replace(solution, live=solution.live[is_chosen[solution.live]]), model.corpus)
