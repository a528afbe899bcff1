"""Suggestion and Curve, with their tables, plots, report, exports and saved form."""
