"""Decisions outlast the lists that they were made on."""

from workspaces import decisions_of, lines_of, write_files

from lexcurate import Workspace


def test_decisions_follow_their_entries_through_each_new_list(make):
    root = make(
        {"gazetteers/city.txt": ["St. Louis", "New York", "The", "Oslo"], "lexcurate.toml": 'language = "none"'}
    )
    for entry, decision in {"St. Louis": "accept", "New York": "reject", "The": "reject"}.items():
        Workspace(root).decide("city", entry, decision)
    minings = [
        {"Oslo": None, "The": "reject", "Lima": None, "New York": "reject", "St. Louis": "accept"},
        {"THE": "reject", "St Louis": "accept", "new-york": "reject", "Oslo": None},
        {"Oslo": None, "Lima": None},
        {"New York": "reject", "Rome": None, "St. Louis": "accept", "The": "reject"},
    ]
    for mined in minings:
        write_files(root, {"gazetteers/city.txt": list(mined)})
        assert decisions_of(Workspace(root), "city") == {entry: said for entry, said in mined.items() if said}
        Workspace(root).export(root / "lexicon")
        assert set(lines_of(root / "lexicon/city.txt")) == {entry for entry in mined if mined[entry] != "reject"}
