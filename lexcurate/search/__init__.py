"""Live search: ask a SearXNG instance about entries, and keep what it answers.

options.py     the instance's address, and how much one run may ask of it
run.py         the searches of one run, and its report
client.py      one search: the rate, and trying again
queries.py     an entry as a query that reaches the engines
transport.py   one HTTP request, bounded in time and size
replies.py     what an HTTP status means, and the limits on a body
pages.py       the URLs in a reply, and whether blocked engines spoil it
results.py     searches.jsonl, where the answers are kept
refresh.py     which stored results are searched for again
failures.py    the entries whose last search failed

`workspace/jobs/enrich.py` chooses the entries and starts the run.
"""
