"""gensim's AuthorTopicModel."""

from gensim_rg.inputs.trained.solution import TopicSolution

from .gensim_common import with_kept_corpus
from .gensim_lda import GensimLdaAdapter


class GensimAuthorTopicAdapter(GensimLdaAdapter):
    """Its topics are stored as LdaModel's are, and it keeps its documents. Alpha is the authors' prior."""

    def solution(self) -> TopicSolution:
        return with_kept_corpus(super().solution(), self.model.corpus)
