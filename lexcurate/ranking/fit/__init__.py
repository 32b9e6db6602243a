"""The fit package."""
