"""The stages from raw lists to a ranking, and their cache."""
