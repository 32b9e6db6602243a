"""The lists of rule-based taggers.

spacy.py          spaCy's patterns
spacy_tokens.py   the text that a pattern of tokens stands for
gate.py           GATE's lists.def, and the lists that it names
gate_features.py  the ids and other columns in a GATE list
"""
