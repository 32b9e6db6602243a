"""The order package."""
