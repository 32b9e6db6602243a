"""The number of this release, and a digest of its code."""

import functools
import hashlib
from pathlib import Path

VERSION = "0.1.0"
_SHAPES_NO_RESULT = ("cli", "screens", "sample_data")
"""Every other folder counts, so that a new one cannot be forgotten and leave stale results in the cache."""


@functools.cache
def code_digest() -> str:
    """Return a digest that changes with the code, so that results which other code computed are not reused."""
    package = Path(__file__).parent.parent
    folders = [path for path in package.iterdir() if path.is_dir() and path.name not in _SHAPES_NO_RESULT]
    files = [path for folder in folders for path in folder.rglob("*") if path.suffix in (".py", ".json")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files))).hexdigest()
