"""The saved form of a suggestion."""
