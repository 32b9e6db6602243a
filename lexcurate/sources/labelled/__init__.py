"""Sentences with labelled slots. The checks read those in labelled/, and the ranking those of `--examples`.

files.py          which style a file is in: start reading here
sentence.py       a sentence's words and tags
conll.py          a word and its tag on each line, and a blank line after each sentence
conll_columns.py  which columns of such a file are the words and the tags
inline.py         a sentence on each line, with its slots marked in it
words.py          how such a sentence is cut into words
"""

from lexcurate.sources.labelled.conll import as_conll
from lexcurate.sources.labelled.files import is_plain_text, read_labelled
from lexcurate.sources.labelled.sentence import Sentence

__all__ = ["Sentence", "as_conll", "is_plain_text", "read_labelled"]
