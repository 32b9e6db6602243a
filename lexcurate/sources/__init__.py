"""Readers for the files that users bring, and the decision log."""
