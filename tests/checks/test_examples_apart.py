"""`evaluate` and `perplexity` never train or test on a sentence that the ranking learned from."""

import pytest
from workspaces import CITIES, write_files

from lexcurate import LexcurateError, Workspace
from lexcurate.checks.tagging.corpus import LabelledCorpus
from lexcurate.checks.tagging.held_out import hold_out
from lexcurate.core.layout import locate
from lexcurate.sources.labelled import Sentence
from lexcurate.workspace.jobs import evaluate
from lexcurate.workspace.jobs.perplexity import PerplexityCheck
from lexcurate.workspace.session import Session


def sentences(numbers, *ending):
    return [Sentence(("to", f"c{number}", *ending), ("O", "B-city", *"O" * len(ending))) for number in numbers]


CORPUS = LabelledCorpus("train.conll", sentences(range(10)), {"a": sentences(range(10, 15)), "b": sentences([15])})


def test_examples_are_left_out_however_they_are_punctuated():
    examples = sentences([0, 1, 10, 15, 99], "!")
    held_out = hold_out(CORPUS, examples)
    assert held_out.examples == examples
    assert held_out.corpus.train == sentences(range(2, 10))
    assert held_out.corpus.tests == {"a": sentences(range(11, 15))}
    assert [warning.removesuffix(", which the ranking learned from.") for warning in held_out.warnings] == [
        "Left out 2 of the 10 sentences of train.conll",
        "Left out 1 of the 5 sentences of a",
        "Left out all of b",
    ]


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        (CORPUS, "There is nothing to test on"),
        (LabelledCorpus("train.conll", sentences([0]), CORPUS.tests), "too few labelled sentences"),
    ],
)
def test_with_nothing_left_there_is_a_clear_message(corpus, message):
    with pytest.raises(LexcurateError, match=message):
        hold_out(corpus, corpus.sentences if corpus is CORPUS else corpus.train)


def test_copies_of_the_taggers_half_are_not_enough_to_test_on():
    corpus = LabelledCorpus("train.conll", CORPUS.train, {"a": sentences(range(15))})
    with pytest.raises(LexcurateError, match="There is nothing to test on"):
        hold_out(corpus, corpus.sentences)


@pytest.fixture
def root(make):
    lines = [f"fly to [{city}](city) now" for city in CITIES]
    files = {"gazetteers/city.txt": CITIES, "labelled/train.txt": lines[:60], "labelled/test.txt": lines[60:]}
    return make(files | {"logs/june.txt": [f"Fly to {city}, now!" for city in CITIES[50:60]] + ["hello"]})


@pytest.mark.slow
def test_a_training_set_that_is_the_examples_is_divided(root, monkeypatch):
    rank_and_cut = evaluate._rank_and_cut
    texts = []

    def spy(session, corpus, progress):
        texts.append(set(session.evidence().examples.sentences()["text"]))
        texts.append({sentence.text for sentence in corpus.sentences})
        return rank_and_cut(session, corpus, progress)

    monkeypatch.setattr(evaluate, "_rank_and_cut", spy)
    report = Workspace(root, examples=root / "labelled/train.txt").evaluate(sweep=False)
    learned, used = texts
    assert (len(learned), len(used), learned & used) == (30, 70, set())
    assert "the ranking learned from 30 examples, and the tagger from 30 others" in report["warnings"][0]


def test_perplexity_neither_judges_on_examples_nor_learns_from_them(root):
    session = Session.open(locate(root), {"examples": root / "labelled/train.txt"})
    texts = PerplexityCheck(session, session.evidence())._texts
    assert set(texts.check["text"]) == {f"fly to {city} now" for city in CITIES[60:]}
    assert list(texts.base["text"]) == ["hello"]
    assert texts.warnings == ["Left out 60 of the 100 lines of the labelled text, which the ranking learned from."]


@pytest.mark.slow
def test_perplexity_finds_the_examples_of_an_export_or_asks_for_them(root, tmp_path):
    Workspace(root, examples=root / "labelled/train.txt").export(root / "lexicon")
    assert Workspace(root).perplexity(root / "lexicon")["lines"] == 40

    write_files(tmp_path, {"elsewhere.txt": (root / "labelled/train.txt").read_text()})
    Workspace(root, examples=tmp_path / "elsewhere.txt").export(root / "lexicon")
    assert "Pass them with --examples" in Workspace(root).perplexity(root / "lexicon")["warnings"][-1]
