"""What has changed since the *shipped* export, which is the one in the workspace's `out` folder.

- `export.py`: the shipped export: where it is, what it was made from, and the keys that it holds.
- `listed.py`: what an export records of the whole lists, and which entries have arrived in them since.
- `owner.py`: whether the export in a folder is this workspace's own, and so may be replaced.
- `changes.py`: the texts that an export made now would gain and lose, and why.
- `figures.py`: the expected precision and coverage of both exports, by the same fits.
- `report.py`: those changes summed up before an export, with warnings of what got worse.
"""
