"""Decisions outlast the lists that they were made on."""

import pytest
from workspaces import decisions_of, lines_of, write_files

from lexcurate import Workspace


@pytest.mark.slow
def test_decisions_follow_their_entries_through_each_new_list(make):
    root = make(
        {"gazetteers/city.txt": ["St. Louis", "New York", "The", "Oslo"], "lexcurate.toml": 'language = "none"'}
    )
    for entry, decision in {"St. Louis": "accept", "New York": "reject", "The": "reject"}.items():
        Workspace(root).decide("city", entry, decision)
    versions = [
        {"Oslo": None, "The": "reject", "Lima": None, "New York": "reject", "St. Louis": "accept"},
        {"THE": "reject", "St Louis": "accept", "new-york": "reject", "Oslo": None},
        {"Oslo": None, "Lima": None},
        {"New York": "reject", "Rome": None, "St. Louis": "accept", "The": "reject"},
    ]
    for version in versions:
        write_files(root, {"gazetteers/city.txt": list(version)})
        expected = {entry: decision for entry, decision in version.items() if decision}
        assert decisions_of(Workspace(root), "city") == expected
        Workspace(root).export(root / "lexicon")
        assert set(lines_of(root / "lexicon/city.txt")) == {entry for entry in version if version[entry] != "reject"}
