"""The coupling flow, the default criterion; docs/method.md explains it."""
