"""The memory budget."""

import re

from lexcurate.core.errors import LexcurateError


def size_in_bytes(size: str) -> int:
    if not (match := re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?) ?(?:([KMGT])I?)?B?", size.strip().upper())):
        raise LexcurateError(f"--memory must be a size such as 500M or 4G, not {size!r}.")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))
