"""`LanguageModel` as a program meets it: wrong arguments, unusual ones, and what it leaves of the host process."""

import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from lexcurate import LanguageModel, LexcurateError

LINES = ["song please"]
SCORES = [-1.0, -2.0, -0.5]


@pytest.fixture(scope="module")
def model(model_path):
    return LanguageModel.load(model_path)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("texts", 3),
        ("texts", None),
        ("texts", ["a.txt", 3]),
        ("texts", range(3)),
        ("path", 3),
        ("features", ["snm5"]),
        ("held_out", 3),
        ("across_sentences", "no"),
        ("corpus_tags", "no"),
        ("classes", "5"),
        ("table_size", 1e6),
        ("penalty", None),
        ("memory", "1G"),
        ("scheduler", 8786),
        ("encoding", 8),
        ("progress", True),
    ],
)
def test_training_names_an_argument_of_the_wrong_type(texts, tmp_path, name, value):
    arguments = {"texts": texts["music"], "path": tmp_path / "model", name: value}
    with pytest.raises(LexcurateError, match=rf"^{name} must be"):
        LanguageModel.train(**arguments)
    assert not list(tmp_path.iterdir())


def test_loading_names_an_argument_of_the_wrong_type(model_path):
    with pytest.raises(LexcurateError, match=r"^path must be"):
        LanguageModel.load(None)
    with pytest.raises(LexcurateError, match=r"^file must be"):
        LanguageModel(model_path)


@pytest.mark.parametrize("method", [LanguageModel.score, LanguageModel.sentence_scores, LanguageModel.token_scores])
@pytest.mark.parametrize(
    ("name", "value"),
    [("lines", None), ("lines", [["song"]]), ("lines", pl.Series(["song", None])), ("encoding", 8), ("progress", None)],
)
def test_scoring_names_an_argument_of_the_wrong_type(model, method, name, value):
    with pytest.raises(LexcurateError, match=rf"\b{name} must be"):
        method(model, **{"lines": LINES, name: value})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("scores", -1.0),
        ("scores", np.zeros((3, 2))),
        ("held_out", np.arange(3)),
        ("held_out_scores", ["low", "high", "low"]),
        ("base", "10"),
    ],
)
def test_interpolation_names_an_argument_of_the_wrong_type(model, name, value):
    arguments = {"lines": LINES, "scores": SCORES, "held_out": LINES, "held_out_scores": SCORES, name: value}
    with pytest.raises(LexcurateError, match=rf"\b{name} must be"):
        model.interpolate(**arguments)


def test_training_takes_numpy_scalars_and_generators_for_plain_values(texts, tmp_path):
    plain = {"classes": 3, "across_sentences": True, "table_size": 99, "memory": 1 << 36}
    unusual = {"classes": np.int64(3), "across_sentences": np.True_, "table_size": np.int32(99), "memory": 6.4e10}
    LanguageModel.train(texts["music"], tmp_path / "plain", **plain)
    LanguageModel.train(iter([str(texts["music"])]), str(tmp_path / "unusual"), encoding=None, **unusual)
    assert (tmp_path / "unusual").read_bytes() == (tmp_path / "plain").read_bytes()


def test_scoring_takes_any_iterable(model):
    expected = model.interpolate(LINES, SCORES, held_out=LINES, held_out_scores=SCORES)
    for convert in (iter, tuple, np.array, pl.Series):
        result = model.interpolate(convert(LINES), convert(SCORES), held_out=convert(LINES), held_out_scores=SCORES)
        assert result == expected
    assert model.interpolate(LINES, ["-1", "-2", "-0.5"], held_out=LINES, held_out_scores=SCORES) == expected


HOST_PROGRAM = """
import csv, gc, logging, os, random, signal, sys, warnings
from pathlib import Path

# What these libraries do on import is their own affair.
import numba, numpy, polars, scipy.linalg, scipy.sparse, threadpoolctl

def settings():
    loggers = [logging.root, *map(logging.getLogger, logging.root.manager.loggerDict)]
    return {
        "environment": dict(os.environ),
        "BLAS threads": [pool["num_threads"] for pool in threadpoolctl.threadpool_info()],
        "Numba": {name: value for name, value in vars(numba.config).items() if name.isupper()},
        "Polars": polars.Config.state(),
        "floating point": numpy.geterr(),
        "random": (random.getstate(), numpy.random.get_state()[1].tolist(), numpy.random.get_state()[2]),
        "log levels": {logger.name: logger.level for logger in loggers if logger.level},
        "log handlers": list(logging.root.handlers),
        "warnings": list(warnings.filters),
        "signals": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        "gc": (gc.isenabled(), gc.get_threshold()),
        "csv": csv.field_size_limit(),
    }

c_functions = set()

def note_c_function(event, arguments):
    if event == "ctypes.dlsym":
        c_functions.add(arguments[1])

sys.addaudithook(note_c_function)
threadpoolctl.threadpool_limits(2, "blas")
before = settings()

from lexcurate import LanguageModel

text, held_out, model = map(Path, sys.argv[1:])
LanguageModel.train(text, model).score(held_out)
LanguageModel.train(text, model, held_out=held_out, classes=3).token_scores(held_out)

after = settings()
changed = [name for name in before if after[name] != before[name]]
print(changed + sorted(c_functions & {"mallopt"}))
"""


def test_training_and_scoring_change_nothing_in_the_host_process(texts, tmp_path):
    command = [sys.executable, "-c", HOST_PROGRAM, texts["music"], texts["dev"], tmp_path / "model"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr
