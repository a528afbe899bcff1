"""gensim's EnsembleLda."""

from gensim_rg.inputs.trained.adapter import Adapter
from gensim_rg.inputs.trained.solution import TopicSolution

from .gensim_common import with_dictionary


class GensimEnsembleAdapter(Adapter):
    """Reads the stable topics as Phi alone: the counters of its LdaModel representation are invented."""

    def solution(self) -> TopicSolution:
        topics = getattr(self.model, "stable_topics", None)
        if topics is None:
            raise ValueError("This EnsembleLda is untrained: give it a corpus and at least one model.")
        if not len(topics):
            raise ValueError(
                "This EnsembleLda found no stable topics. Call recluster() with a larger eps, or pass "
                "its members' topics as TopicSolution.from_phi(model.ttda)."
            )
        return with_dictionary(TopicSolution.from_phi(topics), self.model.id2word)
