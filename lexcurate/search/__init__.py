"""Live search: ask a SearXNG instance about entries, and keep what it answers.

options.py     the instance's address, and how much one run may ask of it
client.py      one search: the rate, and trying again
transport.py   one HTTP request, bounded in time and size
replies.py     what a reply means
results.py     searches.jsonl, where the answers are kept
failures.py    the entries whose last search failed

`workspace/jobs/enrich.py` chooses the entries and runs the searches.
"""
