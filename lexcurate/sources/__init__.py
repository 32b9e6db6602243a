"""Readers that turn the files that users bring into batches with fixed columns.

inputs.py        lists, logs, clicks and the graph: start reading here
folders.py       which files in a folder are data, and what their names say
lists.py         which lists a folder holds, and the files of each
split_tables.py  a table that a column of types splits into lists
lines.py         from bytes, gzipped or not, to numbered lines
formats/         from a file of each format to rows of text cells
tables/          from rows of text cells to the columns that are wanted
labelled.py      sentences with labelled slots
running_text.py  those sentences with their spaces put back
scores.py        an outside judge's scores
read_report.py   what became of a file's rows
limits.py        the sizes past which a file is refused
"""
