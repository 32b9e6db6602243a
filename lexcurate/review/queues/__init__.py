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
- `duplicates.py`: groups of near-identical spellings.
- `near_spellings.py`: the hashing that finds those spellings.
- `junk.py`: entries with markup and other debris.
- `overlap.py`: entries that are in several lists.
- `new.py`: entries that have arrived since the shipped export.
- `changed.py`: entries that have entered or left since the shipped export.
- `compared.py`: the comparison with that export, which those two are given.
- `conflicts.py`: entries that reviewers disagree on.
- `synonyms.py`: the synonyms and derived spellings that the logs mention.
- `audit.py`: a random sample of the kept entries.
- `missing.py`: phrases in the logs that no list has. They are not rows, so this queue is outside the registry.
"""
