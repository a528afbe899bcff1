"""From raw text to words."""
