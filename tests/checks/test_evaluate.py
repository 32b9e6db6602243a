"""`evaluate`, from labelled files to its report."""

import json

import pytest

from lexcurate import LexcurateError, Workspace


@pytest.fixture
def tiny(tmp_path):
    """Only the list can tell a city from another word, and a city's name is cut into tokens in several ways."""
    for folder in ("gazetteers", "labelled"):
        (tmp_path / folder).mkdir()
    (tmp_path / "gazetteers/city.txt").write_text("".join(f"a{n} b{n}\n" for n in range(40)))
    forms = ["a{0}-b{0} B-città\n", "a{0} B-città\n, I-città\nb{0} I-città\n", "c{0}-d{0} O\n", "c{0} O\n, O\nd{0} O\n"]
    for name, numbers in (("train", range(30)), ("test", range(30, 40))):
        text = "".join(f"see O\n{form.format(n)}? O\n\n" for n in numbers for form in forms)
        (tmp_path / f"labelled/{name}.conll").write_text(text, encoding="utf-8")
    return tmp_path


def test_matches_are_mapped_back_to_the_labelled_tokens(tiny):
    report = Workspace(tiny, size=10).evaluate(budgets="1,100%", tolerance=0)
    (test,) = report["tests"]
    results = {result["name"]: result for result in test["conditions"]}
    assert results["AllG"]["slots"] == {"città": 100}
    assert results["NoG"]["high"] < 0
    assert results["AllG"]["bytes"] == (tiny / "gazetteers/city.txt").stat().st_size
    assert [point["entries"] for point in test["sweep"]] == [1, 40]
    assert test["smallest"] == 40
    assert any("no logs" in warning for warning in report["warnings"])


@pytest.mark.slow
def test_the_sample_shows_what_curating_adds(sample):
    for path in (sample / "labelled").iterdir():  # A part is enough, and is quicker.
        path.write_bytes(b"\n\n".join(path.read_bytes().split(b"\n\n")[:150]))
    report = json.loads(json.dumps(Workspace(sample, size=2000).evaluate(sweep=False), allow_nan=False))
    assert [test["name"] for test in report["tests"]] == ["test", "test-abroad"]
    results = {result["name"]: result for result in report["tests"][0]["conditions"]}
    assert results["Curated"]["f1"] > max(results["NoG"]["f1"], results["RandG"]["f1"])
    assert results["Curated"]["entries"] == results["RandG"]["entries"] == 2000


def test_the_baselines_keep_as_many_entries_as_the_use_does(tiny, monkeypatch):
    monkeypatch.setattr("lexcurate.ranking.budget.DEFAULT_PHRASES", 7)
    (test,) = Workspace(tiny, use="bias").evaluate(sweep=False)["tests"]
    entries = {result["name"]: result["entries"] for result in test["conditions"]}
    assert [entries[name] for name in ("Curated", "RandG", "RRQRG", "Frequency")] == [7] * 4


def test_the_command_prints_tables(tiny, run):
    assert "RankAllG" in run("evaluate", tiny).out


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("train", None, "nothing to train on"),
        ("test", None, "nothing to test on"),
        ("train", "", "marks no slots"),
        ("test", "to B-film\nrome I-city\n", r"test\.conll.*2.*continues nothing"),
    ],
)
def test_bad_labels_are_explained(tiny, name, text, message):
    path = tiny / f"labelled/{name}.conll"
    if text is None:
        path.unlink()
    else:
        path.write_text(text)
    with pytest.raises(LexcurateError, match=message):
        Workspace(tiny).evaluate()


@pytest.mark.parametrize("option", [{"budgets": "ten"}, {"tolerance": -1}])
def test_bad_options_are_explained(tiny, option):
    with pytest.raises(LexcurateError, match="must be"):
        Workspace(tiny).evaluate(**option)
