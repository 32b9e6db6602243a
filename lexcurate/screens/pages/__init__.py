"""Ways to inspect the lexicon, and what keeps the app in step with the disk."""
