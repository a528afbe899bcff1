"""Topics from embeddings, beside BERTopic and EVoC on the same vectors."""
