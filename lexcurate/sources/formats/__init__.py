"""A reader for each file format. Those for tables give a `Grid` of text cells.

open_table.py      which reader a file's name calls for; plain lines and TSV
csv_files.py       CSV with commas, semicolons or tabs
formula_guard.py   the apostrophe that keeps a CSV cell from being run as a formula
json_lines.py      JSON Lines
parquet_files.py   Parquet
xlsx_files.py      Excel workbooks
multi_list.py      GATE, Rasa and spaCy files, which hold several lists
gate_features.py   the ids and other columns in a GATE list
rdf.py             types from N-Triples and Turtle
"""
