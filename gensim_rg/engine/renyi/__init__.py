"""The published renormalization (Koltcov and Ignatenko 2020)."""
