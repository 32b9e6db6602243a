"""How a selection is fitted to a target, which refuses some entries and has caps on how many it takes.

- `phrases.py`: the texts that stand for each entry in the target.
- `eligible.py`: the entries of one list that the target can take.
- `apply.py`: how many of those each list keeps, within the budget and the caps.
- `left_out.py`: the manifest's account of what was left out, and why.
"""
