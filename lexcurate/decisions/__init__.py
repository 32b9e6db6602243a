"""The decisions package."""
