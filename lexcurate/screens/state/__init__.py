"""What the app knows and does, with no widgets.

Quick to import, and there before the first paint:

app_state.py         the root: the settings, the workers, and the loop that ranks
messages.py          the status line's remark, the failure on show, and who to tell of a change
task_queue.py        queues that run work in order, without holding up the keyboard
jobs.py              a worker process with its progress, and a job whose result the user reads
preview.py           what an export or another budget would hold, for a dialog
ranking_status.py    what the next ranking must do, and how the last one ended
file_watch.py        notices what other programs do to the workspace
setup.py             the set-up screen's files, and the changes to how they are read
last_ranking.py      the worker's last answer, kept for the next start

In need of NumPy and Polars, and so imported while the first ranking runs:

review.py            joins the parts below, and takes in each new ranking
commands.py          every write: decisions, edits, undo and redo
unranked_changes.py  saves changes, and shows them until a ranking includes them
marked_rows.py       the rows that are to be decided together
table/               the view in the table: its rows, its cursor, and how it is loaded

`table/first_look.py` and `table/unranked_rows.py` are of the first kind.
"""
