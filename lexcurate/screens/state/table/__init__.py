"""The view in the table. Each file builds on those above it.

loaded_ranking.py  a ranking as the app takes it from the worker
row_cache.py       one view of that ranking, with the entries read for it so far
viewport.py        the cursor, and the part of the view that is on screen
prefetch.py        reads the entries near the screen, and the evidence for the one at the cursor
effect_watch.py    works out what decisions moved in and out, from one ranking to the next
damage_watch.py    after a failure, checks whether the cache is to blame
query_runner.py    runs the queries that pass over whole lists, in a thread or a worker
view_loader.py     builds the view that the user asks for: a list, a queue, a search or a sort

Before the first ranking, with no need of NumPy or Polars:

unranked_rows.py   the rows of the user's files, with a cursor and a search
first_look.py      when those are shown, and how they give way to the ranking
"""
