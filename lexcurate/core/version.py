"""The number of this release, and a digest of its code."""

import functools
import hashlib
import os
from pathlib import Path

VERSION = "0.1.0"
_SHAPES_NO_RESULT = ("cli", "screens", "sample_data")
"""Every other folder counts, so that a new one cannot be forgotten and leave stale results in the cache."""


@functools.cache
def code_digest() -> str:
    """Return a digest that changes with the code, so that results which other code computed are not reused."""
    package = Path(__file__).parent.parent
    folders = [path for path in package.iterdir() if path.is_dir() and path.name not in _SHAPES_NO_RESULT]
    # Every command pays for this, and `Path.rglob` would take three times as long as the reading.
    listings = sorted(listing for folder in folders for listing in os.walk(folder))

    code = hashlib.sha256()
    for folder_name, _, file_names in listings:
        folder = Path(folder_name)
        for file_name in sorted(file_names):
            if file_name.endswith((".py", ".json")):
                code.update((folder / file_name).read_bytes())
    return code.hexdigest()
