"""The table package."""
