"""From people's files to a Corpus."""
