"""One module for each system that loads a lexicon, with its `TARGET`."""
