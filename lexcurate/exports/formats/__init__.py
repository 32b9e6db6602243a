"""The plain formats, which hold a selection as it is. Each is a module that declares a `FORMAT`.

- `base.py`: what a plain format declares.
- `shipment.py`: the entries that a plain format is given, with the texts that ship with them.
- `txt.py`: a text file of the kept entries for each list or bin.
- `parquet.py`: one table of every entry, with its scores.
- `csv.py`: the user's own rows and columns, with the ranking beside them.
- `xlsx.py`: a sheet of the kept entries and their evidence, for review in Excel.
- `source_columns.py`: the user's own columns, as those two show them.
"""
