"""Figures of results, in matplotlib."""
