"""YAML documents, with every value kept as text."""

import re
from pathlib import Path
from typing import Any

from lexcurate.core.errors import error_at
from lexcurate.sources.lines import iter_lines, read_text

LARGEST_YAML = 100_000_000
"""In characters. A YAML file is parsed whole."""

_TOP_KEY = re.compile(r"""["']?(\w+)["']?\s*:(?:\s|$)""")


def top_keys(path: Path, encoding: str) -> set[str]:
    """Return the keys that start a line, by which a document says what it is, without the cost of parsing it."""
    return {key[1] for _, text in iter_lines(path, encoding) if (key := _TOP_KEY.match(text))}


def load_yaml(path: Path, encoding: str) -> Any:
    """Return the file's document as texts, lists and dicts."""
    import yaml  # Slow to import.

    text = ""
    for chunk in read_text(path, encoding):
        text += chunk
        if len(text) > LARGEST_YAML:
            raise error_at(path, None, f"is longer than the limit of {LARGEST_YAML:,} characters. Split it.")

    try:
        return yaml.load(text, yaml.BaseLoader)  # This loader makes only text, lists and dicts.
    except (yaml.YAMLError, RecursionError) as error:
        reason = " ".join(str(error).split())
        raise error_at(path, None, f"is not valid YAML: {reason}") from None
