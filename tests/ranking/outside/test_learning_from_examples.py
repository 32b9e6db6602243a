"""`--examples` corrects fit, for the entries that it labels and for those that are used like them."""

import json

import numpy as np
import polars as pl
import pytest
from workspaces import column, invented, write_files

from lexcurate import Workspace
from lexcurate.core.layout import locate
from lexcurate.ranking.outside import passages
from lexcurate.workspace.session import Session

NAMES = invented(140, "ith")
# Without labels, nothing tells the films from the dishes. The examples have only the first twenty of each.
FILMS = NAMES[:40]
DISHES = NAMES[40:80]
NEW_FILM, NEW_DISH, SHARED, ODD_FILM = NAMES[80:84]
CITIES = invented(20, "burg")

LOGS = [f"please watch {name} tonight" for name in [*FILMS[20:], SHARED, ODD_FILM]]
LOGS += [f"please cook {name} slowly" for name in DISHES[20:]]
LOGS += [f"weather in {name} today" for name in [*CITIES, SHARED]]
EXAMPLES = [f"now watch [{name}](FILM) tonight" for name in [*FILMS[:20], NEW_FILM, SHARED]]
EXAMPLES += [f"now cook {name} [slowly](pace)" for name in [*DISHES[:20], NEW_DISH]]
# A match is true only if it is the whole of a slot.
EXAMPLES += [f"watch [{ODD_FILM} {sequel}](film) tonight" for sequel in ("two", "three", "four", "five")]
FILES = {
    "gazetteers/film.txt": NAMES,
    "gazetteers/city.txt": [*CITIES, SHARED],
    "logs/june.txt": LOGS,
    "labelled/train.txt": EXAMPLES,
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("examples"), FILES)


@pytest.fixture(scope="module")
def taught(root):
    return Workspace(root, examples=root / "labelled/train.txt")


def fits(workspace, name="film"):
    return column(workspace.ranking(name), "fit")


def gap(fit):
    """How far the worst of the unlabelled films is above the best of the unlabelled dishes."""
    return min(fit[name] for name in FILMS[20:]) - max(fit[name] for name in DISHES[20:])


def test_entries_that_are_used_like_the_labelled_ones_follow_them(root, taught):
    assert gap(fits(Workspace(root))) < 0.15, "labelled/ is not learned from unless it is named"
    assert gap(fits(taught)) > 0.5


def test_labelled_matches_count_directly_even_if_the_logs_have_none(taught):
    fit = fits(taught)
    assert fit[NEW_FILM] > 0.8
    assert fit[NEW_DISH] < 0.2
    assert fit[ODD_FILM] < 0.3
    assert column(taught.ranking("film"), "count")[NEW_FILM] == 1


def test_a_list_without_labels_keeps_its_fit_and_a_texts_fits_stay_within_one(make, taught):
    unlabelled = [line.replace("[", "").replace("]", "").replace("(FILM)", "") for line in EXAMPLES]
    unlabelled = [line.replace("(film)", "").replace("(pace)", "") for line in unlabelled]
    before = fits(Workspace(make(FILES | {"logs/more.txt": unlabelled})), "city")
    after = fits(taught, "city")
    assert [after[name] for name in CITIES] == pytest.approx([before[name] for name in CITIES], abs=1e-3)
    assert after[SHARED] < before[SHARED]
    assert after[SHARED] + fits(taught)[SHARED] <= 1.001


def test_select_says_what_was_used_and_what_was_not(root, taught, run):
    report = run("select", root, "--examples", root / "labelled/train.txt", "--json").json
    (film,) = report["examples"]["lists"]
    assert (report["examples"]["sentences"], report["examples"]["unused_labels"]) == (47, {"pace": 21})
    assert (film["list"], film["spans"], film["matches"], film["true"]) == ("film", 26, 47, 22)
    assert film["weight"] > 0.2
    assert film["lowered"] >= len(DISHES)
    assert [warning.split(": ")[1] for warning in report["warnings"]] == ["pace.", "city."]
    assert {file["file"]: file["read"] for file in report["files"]}["examples/train.txt"] == 47


@pytest.mark.slow
def test_the_share_of_new_entries_that_are_true_moves_the_unseen_ones(make):
    def unseen_fit(true_count):
        lines = [f"now see [{name}](film)" for name in NAMES[:true_count]]
        lines += [f"now see {name}" for name in NAMES[true_count:40]]
        root = make({"gazetteers/film.txt": NAMES, "examples.txt": lines}, str(true_count))
        return Workspace(root, examples=root / "examples.txt").ranking("film").filter(count=0)["fit"].mean()

    assert unseen_fit(39) > 0.75
    assert unseen_fit(1) < 0.35


def test_only_so_much_of_the_logs_is_tagged_and_the_most_mentioned_come_first(make, monkeypatch):
    logs = [f"watch {FILMS[0]} {number}" for number in range(30)] + [f"watch {name} now" for name in FILMS[1:]]
    root = make(FILES | {"logs/june.txt": logs})
    evidence = Session.open(locate(root), {"examples": root / "labelled/train.txt"}).evidence()
    monkeypatch.setattr(passages, "MOST_LOG_TOKENS", 12)
    monkeypatch.setattr(passages, "TOKENS_IN_A_PASSAGE", 8)

    read = list(passages.log_passages(evidence.examples, evidence, evidence.mentions.keys))
    assert [len(text.passage.lines) for text in read] == [8, 4]
    for text in read:
        assert np.all(text.keys == evidence.lists["film"].keys_of(pl.Series(FILMS[:1])))
        assert text.starts.tolist() == text.passage.mentions.start.tolist()


@pytest.mark.slow
@pytest.mark.parametrize(
    "examples",
    [
        [f"[{FILMS[20]}](film)"],
        ["[Not Listed](film)"],
        ["[?](film)"],
        [f"[{CITIES[0]}](empty)", "?"],
        [" ".join(EXAMPLES * 2)],
    ],
    ids=["one word and no context", "no match", "no token", "an empty list", "one long line"],
)
def test_the_least_of_examples_give_a_ranking(make, examples):
    root = make(FILES | {"gazetteers/empty.txt": "", "examples.txt": examples})
    assert Workspace(root, examples=root / "examples.txt").ranking("film")["fit"].is_between(0, 1).all()


@pytest.mark.slow
def test_a_change_to_the_examples_is_noticed(make, run):
    root = make(FILES | {"lexcurate.toml": 'examples = "labelled/train.txt"'})
    manifest = Workspace(root).export(root / "lexicon")
    assert "examples/train.txt" in manifest["inputs"]
    assert str(root) not in json.dumps(manifest)
    assert run("check", root, root / "lexicon").status == 0

    swapped = [f"now cook [{name}](film) slowly" for name in DISHES[:20]]
    write_files(root, {"labelled/train.txt": swapped + [f"now watch {name} tonight" for name in FILMS[:20]]})
    assert "examples/train.txt has changed" in run("check", root, root / "lexicon").out
    assert gap(fits(Workspace(root))) < -0.5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("see [it](movie)", "has no label that is the name of a list. Its labels: movie. The lists: city, film."),
        ("see O\nit O", "marks no slots"),
        ("see B-city\nit I-film", "line 2: I-film continues nothing"),
        (None, "--examples: "),
    ],
)
def test_examples_that_cannot_be_used_are_refused(make, run, content, message):
    root = make(FILES | ({"examples.txt": content} if content else {}))
    assert message in run("select", root, "--examples", root / "examples.txt").refusal


def test_a_table_is_not_taken_for_sentences(make, run):
    root = make(FILES | {"examples.csv": ["text,intent", f"see [{FILMS[0]}](film),watch"]})
    assert "is not a text file of labelled" in run("select", root, "--examples", root / "examples.csv").refusal
