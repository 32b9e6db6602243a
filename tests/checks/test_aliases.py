"""Every check sees the synonyms and spellings that ship, and no others."""

import shutil

import pytest
from workspaces import invented, write_files

from lexcurate import Matcher, Workspace
from lexcurate.core.layout import locate
from lexcurate.decisions.recorder import Change, Recorder

FILES = {
    "lexcurate.toml": ['language = "en"', 'size = "100%"'],
    "gazetteers/film.csv": [
        "id,name,synonyms",
        "f1,Spider-Man,Spidey|Web Head",
        'f2,"Velin Harbour, The (1999)",',
        "f3,Marlow & Finch,",
    ],
    "logs/june.txt": ["play spider man", "play spidey", "play the velin harbour", "play marlow and finch"],
}


@pytest.fixture
def out(tmp_path):
    return tmp_path / "lexicon"


def causes(workspace, lexicon):
    return {problem["kind"]: problem["cause"] for problem in workspace.check(lexicon)["problems"]}


@pytest.mark.parametrize("format", ["txt", "csv", "spacy", "dialogflow"])
@pytest.mark.slow
def test_a_rejected_synonym_fails_until_it_is_exported_without(make, out, format):
    workspace = Workspace(make(FILES))
    workspace.export(out, format=format)
    assert causes(workspace, out) == {}

    workspace.decide("film", "spidey", "reject")
    workspace.decide("film", "Web Head", "reject")
    assert causes(workspace, out)["rejected"] == "film holds 2 rejected synonyms or spellings: 'Spidey', 'Web Head'."

    workspace.export(out, format=format)
    assert causes(workspace, out) == {}
    matches = Matcher(out)("spidey, web head, spider man, the velin harbour, marlow and finch")
    assert [match.ids for match in matches] == [("f1",), ("f2",), ("f3",)]


def test_a_spelling_that_ships_with_an_entry_is_not_its_rejected_twin(make, out):
    root = make({**FILES, "gazetteers/film.csv": ["name", "Spider-Man", "Spider Man"]})
    workspace = Workspace(root)
    workspace.decide("film", "Spider-Man", "accept")
    workspace.decide("film", "Spider Man", "reject")
    workspace.export(out)
    assert "spider man" in (out / "spellings.tsv").read_text().lower()
    assert causes(workspace, out) == {}


def test_a_dispute_over_a_synonym_fails(make, tmp_path, out):
    root = make(FILES)
    other = shutil.copytree(root, tmp_path / "other")
    for folder, action in [(root, "accept"), (other, "reject")]:
        Recorder(locate(folder)).record([Change("film", "Spidey", action)], "command")
    (log,) = (other / "decisions").glob("*.jsonl")
    shutil.copy(log, root / "decisions/other.jsonl")
    Workspace(root).export(out)
    assert causes(Workspace(root), out) == {"conflict": "film has 1 unresolved conflict: 'Spidey'."}


@pytest.fixture
def nicknames(tmp_path):
    """A workspace whose labelled text calls each city only by its synonym."""
    names = [f"{name} town" for name in invented(300, "ul")]
    synonyms = [f"old{number} port{number}" for number in range(300)]
    sentences = [f"see [{synonym}](city) now" for synonym in synonyms]
    others = [f"see new{number} hill{number} now" for number in range(300)]
    files = {
        "lexcurate.toml": ['language = "none"', 'size = "100%"'],
        "gazetteers/city.csv": ["name,synonyms", *map(",".join, zip(names, synonyms, strict=True))],
        "labelled/train.txt": sentences[:250] + others[:250],
        "labelled/test.txt": sentences[250:] + others[250:],
    }
    return write_files(tmp_path / "nicknames", files)


def test_the_perplexity_check_credits_an_entry_with_its_synonyms(nicknames, out):
    workspace = Workspace(nicknames)
    workspace.export(out)
    report = workspace.perplexity(out)
    assert (report["entries"], report["coverage"]) == (300, pytest.approx(0.25, abs=0.03))
    assert report["best_entries"][0]["entry"].endswith(" town")
    assert report["random_ratio"] == pytest.approx(report["ratio"])  # It is the whole list, so chance does as well.

    Workspace(nicknames, size="100%").export(out, format="hotwords")
    assert workspace.perplexity(out)["coverage"] == report["coverage"]


@pytest.mark.slow
def test_the_tagger_sees_a_synonym_unless_it_is_rejected(nicknames):
    def recall():
        (test,) = Workspace(nicknames).evaluate(sweep=False)["tests"]
        return next(condition["recall"] for condition in test["conditions"] if condition["name"] == "Curated")

    assert recall() == 100
    Workspace(nicknames).decide("city", "old299 port299", "reject")
    assert recall() == 98
