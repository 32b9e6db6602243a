"""Lexicons on disk: writing a selection in each format, and reading it back.

A *plain* format holds the selection as it is. A *target* is another system's format, which has caps and refuses some
entries, so the selection is first fitted to it.

- `writer.py`: the steps of an export.
- `contents.py`: what an export holds and what to expect of it, for the manifest and the app.
- `memory_plan.py`: the size of the batches that are written, and the memory that an export needs.
- `reader.py`: an export of any format, read back as phrases. It needs no workspace, and does not import the ranking.
- `registry.py`: the code behind each format's name.
- `formats/`: the plain formats.
- `targets/`: the targets.
- `caps/`: how a selection is fitted to a target.
- `side_files.py`: the tables beside an export that hold what its format has no place for.
- `list_names.py`: what lists and bins are called in exported files.
- `manifest.py`: the record of what an export was made from.
- `replace_folder.py`: how a new export replaces the old one, whole or not at all.
- `folder_lock.py`: the lock on an export's folder, between all the workspaces that write there.
"""
