"""From rows of text cells, whatever their file's format, to the columns that are wanted.

grid.py         a table as it is in its file
roles.py        the columns that each kind of input has, and their usual names
headers.py      finding the header, and the column for each role
columns.py      taking those columns from every batch
cells.py        counts, weights, synonyms and ids, from the text of their cells
whole_rows.py   a list's rows with all their columns, as JSON
stray_rows.py   totals and Markdown fences, which are not data
"""
