"""From rows of text cells, whatever their file's format, to the columns that are wanted.

grid.py         a table as it is in its file
roles.py        the columns that each kind of input has, and their usual names
dumps.py        public data sets that have no header
samples.py      what a column's first cells are like
headers.py      finding the header
choice.py       choosing the column for each role
wrong_cells.py  columns whose first cells do not suit their role
plan.py         the header and the columns together, and what the report says of them
columns.py      taking those columns from every batch
cells.py        counts, weights, synonyms and ids, from the text of their cells
placeholders.py what is written for no value, such as NULL
arrays.py       arrays that were saved as text in a cell
whole_rows.py   a list's rows with all their columns, as JSON
stray_rows.py   comments, totals and Markdown fences, which are not data
"""
