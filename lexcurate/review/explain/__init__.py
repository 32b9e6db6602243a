"""The explain package."""
