"""What a reviewer is shown of a selection. Nothing here changes a ranking or records a decision.

In reading order, each importing only from those above it:

- `scan.py`: passes over a long list, a batch at a time, with progress.
- `memo.py`: results that are kept on a store or a ranked list.
- `row_status.py`: the rank, fit and decision of many rows at once.
- `list_stats.py`: the figures of the overview page.
- `audit.py`: the random sample of kept entries, and the precision that it implies.
- `lessons.py`: how much a decision would teach the ranking.
- `worth.py`: what a decision is expected to add to the export.
- `outlook.py`: what the next ten decisions would add, and whether review still pays.
- `queues/`: the entries that deserve a look, with reasons.
- `table/`: which rows the app's table shows, and in what order.
- `explain/`: the evidence for one entry, and why it is in or out.
"""
