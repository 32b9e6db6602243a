"""Judge a lexicon by the slot tagger that is trained with it."""
