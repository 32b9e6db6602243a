"""What reviewers decided about entries and how they edited them, kept in a log that git can merge.

records.py         one line of the log: its fields and actions, and how it is parsed
broken_lines.py    lines that a kill cut short, or that have run together
whole_batches.py   how a batch counts whole or not at all
fair_lock.py       the lock at which writers take turns
log.py             the log's files: appending to them, and following them as they grow
log_snapshot.py    what the log has come to so far, and its cache
recorder.py        recording a decision, undo and redo: all writing goes through here
conflicts.py       what several reviewers' decisions on one entry come to
line_verdicts.py   what their verdicts on single log lines come to
edit_commands.py   the changes that one edit makes
synonym_edits.py   those of them that are about synonyms
list_edits.py      what the recorded edits do to the lists as they are read
edit_history.py    which edits were made, and which built on which
edit_order.py      the order in which they were made, whatever the clocks say
source_lists.py    the entries and rows that a list had before any edit
sheet.py           a table of decisions that was made elsewhere
contradictions.py  the rows of such a table that disagree
"""
