"""Read one JSON or YAML file as a test writes it."""

import json

from lexcurate.core.settings import Settings
from lexcurate.sources.inputs import read_clicks, read_entries, read_utterances
from lexcurate.sources.read_report import ReadReport


def as_file(content):
    """Return a text or bytes as they are, and any other value as JSON."""
    return content if isinstance(content, str | bytes) else json.dumps(content)


def read_file(path, kind="lists", report=None, **flags):
    """Return a file's rows and its warnings. A row is its cells that are not empty, with bars between them."""
    report = report or ReadReport()
    options = Settings().updated(flags).read_options(kind, file_name=path.name)
    if kind == "lists":
        columns = ["type", "entry", "weight", "synonyms", "ids"]
        batches = read_entries(path, options, report, whole_rows=True)
        batches = (batch.select(name for name in columns if name in batch.columns) for batch in batches)
    else:
        batches = {"logs": read_utterances, "clicks": read_clicks}[kind](path, options, report)
    rows = ["|".join(str(cell) for cell in row if cell is not None) for batch in batches for row in batch.rows()]
    return rows, " ".join(report.all_warnings())
