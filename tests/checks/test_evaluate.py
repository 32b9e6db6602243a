import json
import random

import numpy as np
import pytest

from lexcurate import LexcurateError, Workspace
from lexcurate.algorithms.word_classes import class_paths, likelihood, merge_losses
from lexcurate.checks.tagging.scores import score
from lexcurate.cli.checks import evaluate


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


def test_f1_agrees_with_seqeval():
    metrics = pytest.importorskip("seqeval.metrics")
    draw, tags = random.Random(0), ["O", "B-a", "I-a", "B-b-c", "I-b-c"]
    marked = [draw.choices(tags, k=draw.randint(1, 9)) for _ in range(300)]
    given = [[draw.choice(tags) if draw.random() < 0.2 else tag for tag in row] for row in marked]
    ours, theirs = score(marked, given), metrics.classification_report(marked, given, output_dict=True)
    expected = [100 * theirs["micro avg"][name] for name in ("f1-score", "precision", "recall")]
    assert [ours.f1, ours.precision, ours.recall] == pytest.approx(expected)
    assert ours.slots == pytest.approx({slot: 100 * theirs[slot]["f1-score"] for slot in ("a", "b-c")})


def test_merge_losses_are_what_the_likelihood_loses():
    pairs = np.random.default_rng(0).integers(0, 9, (5, 5))
    merging = np.eye(4, dtype=int)[[0, 1, 2, 1, 3]]
    assert merge_losses(pairs)[1, 3] == pytest.approx(likelihood(pairs) - likelihood(merging.T @ pairs @ merging))


def test_classes_that_behave_alike_are_siblings():
    paths = class_paths(np.array([[0, 9, 0, 9], [9, 0, 9, 0], [0, 9, 0, 9], [9, 0, 9, 0]]))
    assert paths == ["00", "10", "01", "11"]


def test_matches_are_mapped_back_to_the_labelled_tokens(tiny):
    found = Workspace(tiny, size=10).evaluate(budgets="1,100%", tolerance=0)
    (test,) = found["tests"]
    rows = {row["name"]: row for row in test["conditions"]}
    assert rows["AllG"]["slots"] == {"città": 100}
    assert rows["NoG"]["high"] < 0
    assert rows["AllG"]["bytes"] == (tiny / "gazetteers/city.txt").stat().st_size
    assert [point["entries"] for point in test["sweep"]] == [1, 40]
    assert test["smallest"] == 40
    assert any("no logs" in warning for warning in found["warnings"])


@pytest.mark.slow
def test_the_sample_shows_what_curating_adds(sample):
    for path in (sample / "labelled").iterdir():  # A part is enough, and is quicker.
        path.write_bytes(b"\n\n".join(path.read_bytes().split(b"\n\n")[:150]))
    found = json.loads(json.dumps(Workspace(sample, size=2000).evaluate(sweep=False), allow_nan=False))
    assert [test["name"] for test in found["tests"]] == ["test", "test-abroad"]
    rows = {row["name"]: row for row in found["tests"][0]["conditions"]}
    assert rows["Curated"]["f1"] > max(rows["NoG"]["f1"], rows["RandG"]["f1"])
    assert rows["Curated"]["entries"] == rows["RandG"]["entries"] == 2000


def test_the_command_prints_tables(tiny, capsys):
    evaluate(tiny)
    assert "RankAllG" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("train", None, "nothing to train on"),
        ("test", None, "nothing to test on"),
        ("train", "", "marks no slots"),
        ("test", "to O\nrome I-city\n", r"test\.conll.*2.*continues nothing"),
    ],
)
def test_bad_labels_are_explained(tiny, name, text, message):
    path = tiny / f"labelled/{name}.conll"
    path.unlink() if text is None else path.write_text(text)
    with pytest.raises(LexcurateError, match=message):
        Workspace(tiny).evaluate()


@pytest.mark.parametrize("option", [{"budgets": "ten"}, {"tolerance": -1}])
def test_bad_options_are_explained(tiny, option):
    with pytest.raises(LexcurateError, match="must be"):
        Workspace(tiny).evaluate(**option)
