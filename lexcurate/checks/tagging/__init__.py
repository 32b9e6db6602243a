"""The tagging experiment: one slot tagger is trained with each of several lexicons, and scored on labelled text.

corpus.py             the labelled sentences, for training and for testing
held_out.py           the same, without those that the ranking learns from
brown.py              Brown clusters of the words in the logs
word_features.py      what the tagger knows of a word without any lexicon
lexicon_features.py   what a list's matches add to that
conditions.py         the lexicons that are compared
tagger.py             the CRF
scores.py             precision, recall and F1
report.py             the comparison of the conditions on each test set
"""
