"""The warning that an export is too large for its consumer."""

import re

from lexcurate import Workspace
from lexcurate.exports.targets import loading


def load_warnings(manifest):
    return [warning for warning in manifest["warnings"] if "to load" in warning]


def test_the_budget_that_the_warning_advises_cures_it(media, tmp_path, monkeypatch):
    def export(size, format, **more):
        return Workspace(media, size=size).export(tmp_path / format, format=format, **more)

    assert not load_warnings(export("100%", "spacy"))

    monkeypatch.setattr(loading, "REASONABLE_SECONDS", 0.02)
    for format, consumer in [("spacy", "spaCy"), ("hassil", "hassil")]:
        manifest = export("100%", format, bins="auto")
        (warning,) = load_warnings(manifest)
        assert warning == manifest["warnings"][0]
        assert warning.startswith(consumer)
        # hassil gets each list whole, and again in bins.
        assert f"these {manifest['kept'] * (2 if format == 'hassil' else 1)} phrases" in warning

        advised = int(re.search(r"--size (\d+)", warning)[1])
        assert not load_warnings(export(advised, format, bins="auto"))
        assert load_warnings(export(2 * advised, format, bins="auto"))
