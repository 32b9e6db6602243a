"""Which format a file is in, and a reader for each.

base.py            what a format is, and what its reader gives
registry.py        every format, and the choice among them: start reading here
not_data.py        pointers and web pages under a data file's name
text_files.py      plain lines and TSV
line_shapes.py     what else a file of plain lines could be
counted_lines.py   lines with a count at one end
csv_files.py       CSV with commas, semicolons, tabs or bars
formula_guard.py   the apostrophe that keeps a CSV cell from being run as a formula
search_exports.py  the CSV files of Google Analytics
json_files.py      JSON documents: their start, the whole, or a value at a time
json_lines.py      JSON Lines
regular_lines.py   the lines of CSV and JSON that Polars can split
yaml_files.py      YAML documents
markup.py          slots that are marked in a sentence
parquet_files.py   Parquet
parquet_footer.py  the sizes of its row groups
xlsx_files.py      Excel workbooks
workbook_limits.py what a workbook would take to load
documents/         plain JSON and YAML, as tables or as lists by key
assistants/        the entity files and example utterances of voice assistants and chatbots
own_exports/       lexcurate's own exports, read back as lists
taggers/           GATE's and spaCy's lists
vocabularies/      knowledge graphs and controlled vocabularies
"""
