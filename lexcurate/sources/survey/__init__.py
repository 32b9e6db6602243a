"""How each input file is read, found from its start, for `init` and the set-up screen.

A file's *table* is its settings under [files] in lexcurate.toml. The first three modules import no Polars.

results.py    an input file, and what was found in it
changes.py    a file's table after one choice, such as another role for a column
patterns.py   the tables of many files, as few tables with patterns for names
reading.py    survey one file
flags.py      which files a flag is meant for
proposals.py  a likely reading of a file that is unclear, and whether a loose file is a list or a log
"""
