"""The perplexity check: how much a lexicon helps a language model to predict fresh text. It needs no labels.

texts.py        the text that the base model learns from, and the text that a lexicon is judged on
base_model.py   the language model that knows no lexicon
mixture.py      the base model mixed with a lexicon, and what that gains on each line
baseline.py     random lexicons of the same size, to compare with
report.py       the figures and the verdict
"""
