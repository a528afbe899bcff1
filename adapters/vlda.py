"""The bundled variational LDA."""

from gensim_rg import Adapter, TopicSolution


class VldaAdapter(Adapter):
    """Expected counts and the fitted alpha; merges by Eq. 7."""

    def solution(self) -> TopicSolution:
        model, corpus = self.model, self.model.corpus
        return TopicSolution.from_counts(
            model.counts, model.eta, model.alpha, merge="vlda", vocabulary=corpus.vocabulary, corpus=corpus
        )
