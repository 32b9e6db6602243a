"""How a selection is fitted to a target, which refuses some entries and has caps on how many it takes.

- `phrases.py`: the texts that stand for each entry in the target.
- `eligible.py`: the entries of one list that the target can take.
- `apply.py`: how many of those each list keeps, within the budget and the caps.
- `left_out.py`: the manifest's account of what was left out, and why.

A target for speech counts phrases and takes none twice, so it has its own form of the first three:

- `speech_phrases.py`: the phrases that an entry's texts come to.
- `speech_entries.py`: the entries of one list that have a phrase.
- `speech_fitting.py`: which phrases of all the lists fit.
- `speech_lexicon.py`: the result, as the tables that the target writes.
"""
