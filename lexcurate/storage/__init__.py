"""The cache of results on disk, and the files that it is made of.

cache.py          a folder for each result, named by a digest of what it depends on
seal.py           the record by which a damaged result is noticed
files.py          write and read JSON, NumPy arrays and Parquet tables
maps.py           files mapped into memory, with no file left open
array_file.py     several arrays in one mapped file
packed_table.py   a table as plain arrays, from which any few rows are quick to read
column_table.py   such a table that is written in batches, with a file for each array
external_sort.py  sort more rows than fit in memory
sorted_runs.py    the same for rows of numbers alone, which is quicker
"""
