"""The least fit of each kind of matched entry.

`--bins auto` cuts at the last three. They were chosen by a tagger's F1, on the query domains of docs/method.md.
"""

from lexcurate.ranking.store.reader import HARMLESS_FIT

SURE = 0.7
LIKELY = 0.5
PLAUSIBLE = 0.3
HARMLESS = HARMLESS_FIT
"""A matched entry that fits worse than this is harmful, and ranks below the unseen ones."""
SUSPECT = 0.03
"""A harmful entry with this much fit might still be a member."""
