"""Each topic's share in groups of documents, without the bias of their fitted mixtures."""
