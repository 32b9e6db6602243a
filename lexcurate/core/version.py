"""Which release this is."""

import functools
import hashlib
from pathlib import Path

VERSION = "0.1.0"
_CODE_THAT_SHAPES_RESULTS = ("algorithms", "checks", "core", "lm", "ranking", "sources")


@functools.cache
def code_digest() -> str:
    """Changes with the code, so that nothing uses results that it would have computed differently."""
    package = Path(__file__).parent.parent
    sources = (path for part in _CODE_THAT_SHAPES_RESULTS for path in sorted((package / part).rglob("*")))
    sources = (path for path in sources if path.suffix in (".py", ".json"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
