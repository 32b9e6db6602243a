"""The cache of results on disk, and the files that it is made of.

cache.py          a folder for each result, named by a digest of what it depends on
seal.py           the record by which a damaged result is noticed
files.py          write and read JSON, NumPy arrays and Parquet tables
maps.py           files mapped into memory, with no file left open
column_table.py   a table whose columns are mapped into memory
external_sort.py  sort more rows than fit in memory
"""
