"""Answers to a reviewer's questions about one entry, one piece of text, or one decision.

- `dossier.py`: the evidence for an entry: examples, contexts, sites, types and related entries.
- `graph_types.py`: the few graph types that say most about whether an entry belongs to its list.
- `log_lines.py`: the log lines in which an entry matches, and the verdicts on them.
- `nearest.py`: the entries of a list that are used most like a given one.
- `lookup.py`: which lists hold a text, and why each keeps it or leaves it out.
- `effects.py`: the undecided entries that some decisions moved in and out.
- `sentence.py`: what the lexicon matches in a sentence.
"""
