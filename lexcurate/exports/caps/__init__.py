"""The caps package."""
