"""gensim's Nmf."""

from gensim_rg.inputs.trained.adapter import Adapter
from gensim_rg.inputs.trained.solution import TopicSolution

from .gensim_common import trusted_vocabulary


class GensimNmfAdapter(Adapter):
    """Reads the word factor as Phi, and merges by Eq. 10. There are no priors or counters."""

    def solution(self) -> TopicSolution:
        if self.model.A is None:
            raise ValueError("This Nmf is untrained: train it on a corpus first.")
        topics = self.model.get_topics(normalize=False)  # gensim's normalising makes an empty topic NaN
        vocabulary = trusted_vocabulary(self.model.id2word, topics.shape[1])
        return TopicSolution.from_phi(topics, vocabulary=vocabulary)
