"""Widgets draw the model, and post messages named for what the user did."""
