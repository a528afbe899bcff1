"""A cut of the tree as another library's model."""
