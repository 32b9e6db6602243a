"""The `pycon` blocks of the Python API's page give the results that they show, when run in order on the sample."""

import doctest
import re
from pathlib import Path

import pytest

from lexcurate.sample_data import copy_sample

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


@pytest.mark.slow
def test_examples_give_the_results_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(copy_sample(tmp_path))
    blocks = re.findall(r"^```pycon\n(.*?)^```$", PAGE.read_text(encoding="utf-8"), flags=re.M | re.S)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, PAGE.name, None, None)

    results = doctest.DocTestRunner(verbose=False).run(examples)

    assert results.attempted > 0
    assert results.failed == 0
