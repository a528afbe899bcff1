"""BERTopic."""

from dataclasses import replace

import numpy as np

from gensim_rg import Adapter, TopicSolution


class BertopicAdapter(Adapter):
    """Reads each document's cluster, and the c-TF-IDF weights as Phi. The outliers are no topic."""

    def solution(self) -> TopicSolution:
        model = self.model
        if model.topics_ is None:
            raise ValueError("This BERTopic model is untrained: call fit() first.")
        if model.c_tf_idf_ is None:
            raise ValueError("This BERTopic model lacks its c-TF-IDF. Save it with save_ctfidf=True.")
        weights = model.c_tf_idf_[int(-1 in model.topic_sizes_) :]
        if weights.shape[0] < 2:
            raise ValueError(
                "This BERTopic model has fewer than two topics. Leave it out, and call "
                "suggest(corpus=..., embeddings=...)."
            )
        words = model.vectorizer_model.get_feature_names_out()
        solution = TopicSolution.from_phi(weights.maximum(0), vocabulary=words)  # BM25 can go below 0
        return replace(solution, assignments=np.array(model.topics_, np.int64))
