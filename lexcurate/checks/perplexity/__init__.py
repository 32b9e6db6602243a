"""The perplexity check: how much a lexicon helps a frozen language model to predict fresh text."""
