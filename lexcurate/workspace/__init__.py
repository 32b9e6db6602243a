"""The operations on a workspace. The Python API, the commands and the app all go through these.

session.py   an open workspace: rank, export, and the decision recorder
jobs/        every other operation, as a function of a session
api.py       `lexcurate.Workspace`, the public face of both
draft.py     a workspace that is being set up, and whether a path needs that
validate.py  the checks that a typed decision or edit must pass
validate_line.py  those for a verdict on a log line
worker/      the process in which the app runs sessions and jobs
"""
