"""The review queues: entries that deserve a look, the most deserving first, each with a reason.

A queue is a module with two functions, `find_entries` and `give_reasons`, which `registry.Queue` describes. To add one,
write the module, name it in `registry.QUEUES`, and give it a key and a title in `core.catalogue.QUEUE_KINDS`.

- `registry.py`: the code behind each queue's name, and how a queue is ordered and read.
- `reasons.py`: the pieces that reasons and priorities are made of.
- `harm.py`: entries that match often and fit badly. This is the one to copy.
- `next_up.py`: the decisions that are worth most, of any kind.
- `missed.py`: entries that are left out, but may be real.
- `unsure.py`: entries whose fit is nearest to one half.
- `cut.py`: entries on either side of the budget line.
- `duplicates.py`: groups of entries that seem to be one thing.
- `near_spellings.py`: the hashing that finds similar spellings.
- `duplicate_clues.py`: the odds that a pair is one thing, and why.
- `edit_clues.py`: whether one edit is a slip, or makes another word.
- `junk.py`: entries with markup and other debris.
- `offensive.py`: the entries in `junk` that have one of the user's offensive words.
- `overlap.py`: entries that are in several lists.
- `new.py`: entries that have arrived since the shipped export.
- `changed.py`: entries that have entered or left since the shipped export.
- `compared.py`: the comparison with that export, which those two are given.
- `conflicts.py`: entries that reviewers disagree on.
- `synonyms.py`: the synonyms and derived spellings that the logs mention.
- `audit.py`: a random sample of the kept entries.
- `missing.py`: phrases in the logs that no list has. They are not rows, so this queue is outside the registry.
- `name_edges.py`: where in the logs a missing name may start and end.
"""
