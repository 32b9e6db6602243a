"""What lists are called in exported files."""

import pytest

from lexcurate import Matcher, Workspace
from lexcurate.checks.lexicon import read_export
from lexcurate.core.catalogue import FORMATS
from lexcurate.core.layout import locate
from lexcurate.exports import list_names
from lexcurate.exports.list_names import file_stems, safe_names, text_file_parts
from lexcurate.workspace.session import Session


def test_names_are_distinct_and_stay_in_the_folder():
    names = safe_names(["../up", "a b", "a_b", "A_B", "manifest", "..", "c\\d"])
    assert len({name.casefold() for name in names.values()} - {"manifest"}) == 7
    assert not set("./\\") & set("".join(names.values()))


def test_a_file_has_its_lists_own_name_unless_a_disk_or_a_terminal_would_mind():
    own = ["x.bin1", "a b:c", "city", "city_2", "نام\u200cها"]
    others = {"City": "City_3", "a\x7fb": "a_b", "c\x9b\u202ed": "c__d", "e\u2028f": "e_f", "森" * 81: "森" * 60}
    assert file_stems([*own, *others]) == {name: name for name in own} | others
    assert len(safe_names(["森" * 99])["森" * 99].encode()) <= 240


def test_names_on_windows(monkeypatch):
    monkeypatch.setattr(list_names, "_IS_WINDOWS", True)
    assert file_stems(["a:b", "con", "NUL.x"]) == {"a:b": "a_b", "con": "con_2", "NUL.x": "NUL_x"}


def test_the_files_of_an_export_from_before_these_rules_keep_their_lists():
    names = ["City", "city", "a\x7fb", "x.bin1"]
    manifest = {"lists": names, "files": [f"{name}.txt" for name in names]}
    assert text_file_parts(manifest) == {f"{name}.txt": (name, None) for name in names}


@pytest.mark.slow
def test_awkward_names_come_back_from_every_format(make, tmp_path):
    lists = {"x": "Alder", "x.bin1": "Birch", "City": "Cedar", "city": "Elm", "manifest": "Fir", "a\x9bb": "Oak"}
    files = {f"gazetteers/{name}.{'lst' if name == 'City' else 'txt'}": [entry] for name, entry in lists.items()}
    workspace = Workspace(make(files | {"gazetteers/empty.bin2.txt": ""}), size="100%", language="en")
    for format in FORMATS:
        out = tmp_path / format
        names = list(workspace.export(out, format=format)["files"])
        assert all(map(str.isprintable, names)) and len({name.casefold() for name in names}) == len(names)
        assert {match.list: match.entry for match in Matcher(out)(", ".join(lists.values()))} == lists, format
        assert {part.list for part in read_export(out, "utf-8")} - {"empty.bin2"} == set(lists), format


@pytest.mark.slow
def test_names_of_bins_clutter_and_code_come_back_when_an_export_is_read_as_lists(make, tmp_path):
    lists = {"x": "Alder", "x.bin1": "Birch", "README": "Cedar", "config": "Elm", "requirements": "Fir"}
    root = make({"gazetteers/trees.csv": ["type,name", *map(",".join, lists.items())]})
    workspace = Workspace(root, type_column="type", size="100%", language="en")
    for format in ("txt", "csv", "parquet", "rasa", "lex", "fst"):
        out = tmp_path / format / "gazetteers"
        workspace.export(out, format=format, bins="none" if format == "lex" else [1])
        assert set(Session.open(locate(out.parent), {}).list_names()) == set(lists), format
