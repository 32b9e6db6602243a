"""Which rows of a list the app's table shows, and in what order.

- `view.py`: a view, and how one is built from a list, a queue, a search and a sort.
- `search_language.py`: the language of the search box.
- `filters.py`: the rows that pass a search.
- `text_search.py`: the text terms of a search.
- `sort_orders.py`: the order of a list under each sort.
- `alphabetical.py`: the sort by text, which for a long list is done on disk.
- `by_fit.py`: the sort by fit, which a decision changes only in part.
- `held_view.py`: a view in which the rows on screen stay put while the list is re-ranked.
- `unranked_list.py`: a list as its files have it, to scroll and search until there is a ranking.
"""
