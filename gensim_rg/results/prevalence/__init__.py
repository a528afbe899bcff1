"""Topic shares by group, rating or date."""
