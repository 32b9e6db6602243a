"""The worker: a second process that ranks and exports for the app, which so never stalls and can cancel any job.

client.py   the app's end: start the process, send a job, follow its progress
server.py   the process itself, and the jobs that it runs
queries.py  slow questions about a selection, such as a sorted view of a long list
setup.py    the jobs of the set-up screen
previews.py what an export would hold under other settings

A lighter process reads the lists beside it, so that the app has rows to show until the first ranking:

unranked_client.py  the app's end, and whether a workspace needs it
unranked_server.py  the process itself
"""
