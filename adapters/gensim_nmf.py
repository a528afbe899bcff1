"""gensim's Nmf."""

from gensim_rg.inputs.trained.adapter import Adapter
from gensim_rg.inputs.trained.solution import TopicSolution

from .gensim_common import with_dictionary


class GensimNmfAdapter(Adapter):
    """Reads the word factor as Phi, and merges by Eq. 10. There are no priors or counters."""

    def solution(self) -> TopicSolution:
        if self.model.A is None:
            raise ValueError("This Nmf is untrained: train it on a corpus first.")
        topics = self.model.get_topics(normalize=False)  # gensim's normalising makes an empty topic NaN
        return with_dictionary(TopicSolution.from_phi(topics), self.model.id2word)
