"""Ways to tell whether a lexicon is any good."""
