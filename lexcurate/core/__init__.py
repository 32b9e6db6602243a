"""What every other package needs. Nothing here is slow to import, except `byte_slices.py`.

errors.py          the one error that users are meant to read
error_log.py       the log file that any other error leaves
paths.py           paths and patterns as users type them
layout.py          where a workspace keeps its files
projects.py        the projects of other tools that open as workspaces
project_files.py   which files of such a project hold lists or logs
workspace_file.py  lexcurate.toml as plain values
settings.py        the settings of a run
setting_values.py  the values that each setting may have
format_settings.py the settings that only some export formats take
value_parsers.py   a parser for each kind of value
settings_file.py   loading and saving the settings
read_options.py    how one input file is to be read
catalogue.py       every queue and export format, by name
expected.py        the fields that say what to expect of a lexicon
since_shipped.py   the fields that say how an export differs from the shipped one
evidence_report.py the fields that say what --mixed-logs, --examples and --scores did
arguments.py       the check of the Python API's argument types
progress.py        how a long job reports on itself
display.py         users' text and numbers, made fit to print
files.py           writes that happen whole or not at all
git_merges.py      conflict markers, and the two sides of a merge
byte_slices.py     many slices of one string of bytes, as a Polars column
version.py         the release, and a digest of its code
"""
