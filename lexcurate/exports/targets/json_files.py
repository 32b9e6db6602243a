"""The JSON documents that the cloud services' exports are made of."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexcurate.exports.manifest import require_manifest

_CONTROLS_THAT_JSON_ALLOWS = re.compile(r"[\x7f-\x9f\u2028\u2029]")
"""They are escaped all the same, as they command a terminal, or end a line for some readers."""


def write_document(path: Path, document: object, *, compact: bool = False) -> None:
    """Write a document in UTF-8. `compact` leaves out all spacing, for a target that has a cap on bytes."""
    if compact:
        text = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
    else:
        text = json.dumps(document, ensure_ascii=False, indent=2)
    text = _CONTROLS_THAT_JSON_ALLOWS.sub(lambda control: f"\\u{ord(control[0]):04x}", text)
    path.write_bytes(f"{text}\n".encode())


def read_documents(folder: Path) -> Iterator[tuple[str, Any]]:
    """Yield the stem and the contents of each JSON file that the manifest names. The folder may hold others."""
    manifest = require_manifest(folder)
    for name in manifest["files"]:
        path = folder / Path(name).name  # An edited manifest must not lead out of the folder.
        if path.suffix == ".json":
            yield path.stem, json.loads(path.read_bytes())
