"""Applying an export to new text, with no workspace. Nothing here imports the ranking, so that it starts quickly.

matcher.py      `Matcher` and `Match`, the public API
phrases.py      an export's phrases, and which entries a match of several of them stands for
line_stream.py  the lines of a file or a pipe, as soon as they arrive
"""
