"""The long tail: topics for the documents that the flow leaves unexplained."""
