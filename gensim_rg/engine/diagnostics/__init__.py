"""The usual measures of topics, to set beside the evidence that chose their number."""
