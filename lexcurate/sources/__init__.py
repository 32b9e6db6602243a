"""Readers that turn the files that users bring into batches with fixed columns.

inputs.py        lists, logs, clicks and the graph: start reading here
short_logs.py    many short logs as one stream
like_tables.py   short tables with the same header, read as one
file_names.py    what a file's name says: its ending, and whether it is data at all
folders.py       which files an input has
list_files.py    the files that hold lists, and how each is to be read
linked_files.py  files of lists that refer to each other
lists.py         which lists there are, and the sources of each
split_tables.py  a file that holds several lists
lines.py         from bytes, gzipped or not, to numbered lines
batch_sizes.py   how many rows and bytes a batch may hold
formats/         which format a file is in, and a reader for each
tables/          from rows of text cells to the columns that are wanted
survey/          how each file is read, from its start, for `init` and the set-up screen
labelled/        sentences with labelled slots
running_text.py  those sentences with their spaces put back
scores.py        an outside judge's scores
read_report.py   what became of a file's rows
file_warnings.py what went unused, as the sentences that every command shows
limits.py        the sizes past which a file is refused
row_limits.py    the limits on texts and counts, checked on each batch
"""
