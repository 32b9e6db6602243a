"""The records of the signals agree with the signals that are computed, and with the weights that are shipped."""

import json

import pytest
from workspaces import write_files

from lexcurate.core.layout import locate
from lexcurate.ranking.fit.matched_keys import describe_matched
from lexcurate.ranking.fit.rounds import BIAS, ROUNDS, WEIGHTS_FILE, load_weights_by_round
from lexcurate.ranking.fit.signals import SIGNALS, Question, Sign
from lexcurate.ranking.fit.stage import ListFit, build_fit
from lexcurate.ranking.fit.unseen import UnseenScorer
from lexcurate.ranking.fit.unseen_signals import UNSEEN_SIGNALS
from lexcurate.runtime.threads import in_parallel
from lexcurate.workspace.session import Session


@pytest.fixture(scope="module")
def selection(tmp_path_factory):
    """That of a list with weights, without which two of the unseen scorer's signals are left out."""
    files = {"gazetteers/film.csv": ["entry,weight", "Zorvek,3", "Malquin,1"], "logs/a.txt": ["play zorvek for me"]}
    root = write_files(tmp_path_factory.mktemp("weighted"), files)
    return Session.open(locate(root), {}).select()


@pytest.fixture(scope="module")
def evidence(selection):
    return selection.evidence


@pytest.fixture(scope="module")
def packed(selection):
    return {"film": selection.lists["film"].store.packed}


@pytest.fixture(scope="module")
def list_fit(evidence, packed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    build_fit(folder, evidence, packed, in_parallel)
    return ListFit.of(folder, evidence, "film")


def names(signals):
    return [signal.name for signal in signals]


def test_the_signals_of_fit_are_those_declared(list_fit):
    assert list_fit.signal_names == names(SIGNALS)


def test_the_signals_of_the_unseen_score_are_those_declared(evidence, packed, list_fit):
    assert UnseenScorer(evidence, "film", packed["film"], list_fit).signal_names == names(UNSEEN_SIGNALS)


@pytest.mark.parametrize("question", Question)
def test_every_signal_has_a_weight_for_each_round(question):
    weights = json.loads(WEIGHTS_FILE.read_bytes())[question]
    assert list(weights) == [BIAS, *names(signal for signal in SIGNALS if question in signal.questions)]
    assert {len(by_round) for by_round in weights.values()} == {ROUNDS}


def test_no_weight_has_a_sign_that_its_signal_forbids():
    direction = {signal.name: 1 if signal.sign is Sign.FOR else -1 for signal in SIGNALS}
    for by_question in load_weights_by_round():
        for weights in by_question.values():
            assert [name for name in weights.keys() - {BIAS} if weights[name] * direction[name] < 0] == []


def test_the_first_round_has_no_weight_for_a_signal_that_it_lacks(evidence, packed):
    weighted = {name for weights in load_weights_by_round()[0].values() for name in weights if weights[name]}
    assert weighted <= {BIAS, *describe_matched(evidence, packed)["film"].signals}
