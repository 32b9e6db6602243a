"""What lists are called in exported files."""

from lexcurate.exports.list_names import safe_names


def test_names_are_distinct_and_stay_in_the_folder():
    names = safe_names(["../up", "a b", "a_b", "A_B", "manifest", "..", "c\\d"])
    assert len({name.casefold() for name in names.values()} - {"manifest"}) == 7
    assert not set("./\\") & set("".join(names.values()))
