"""`--memory` holds for the whole process, and a refusal names a limit that does."""

import re
import subprocess
import sys

import numpy as np
import polars as pl
import pytest

from lexcurate import LanguageModel, LexcurateError

# A child's peak counts its parent's memory at the fork, so the command is started from a small process.
PEAK = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:]); print(r.getrusage(-1).ru_maxrss)"


@pytest.fixture(scope="module")
def long_text(tmp_path_factory):
    """Five million tokens of 100,000 Zipfian words."""
    words = (100_000 ** np.random.default_rng(0).random((500_000, 9))).astype(np.int64)
    path = tmp_path_factory.mktemp("long") / "text.txt"
    pl.DataFrame(words).write_csv(path, include_header=False, separator=" ")
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="the peak is in Linux's units")
@pytest.mark.slow
def test_the_advised_limit_holds(long_text, texts, tmp_path):
    def train(memory):
        flags = ["--model", tmp_path / "model", "--held-out", texts["dev"], "--memory", memory]
        command = [sys.executable, "-c", PEAK, sys.executable, "-m", "lexcurate", "lm", "train", long_text, *flags]
        return subprocess.run(command, capture_output=True, text=True, check=True)

    refusal = train("100M").stderr
    advised = int(re.fullmatch(r"lexcurate: .* 100 MiB is too small.* --memory (\d+)M .*\n", refusal)[1])
    assert not list(tmp_path.iterdir())
    trained = train(f"{advised}M")
    assert "5,000,000 tokens" in trained.stdout, trained.stderr
    assert int(trained.stdout.split()[-1]) / 1024 <= advised <= 600


def test_a_small_limit_is_refused_before_the_text_is_read_through(long_text, tmp_path):
    shares = []

    def note_share(stage, done):
        shares.append(done)

    with pytest.raises(LexcurateError, match="too small"):
        LanguageModel.train([long_text] * 10, tmp_path / "model", memory=1, progress=note_share)
    assert 0 < max(shares) < 0.02
