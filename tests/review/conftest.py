"""The ranking that the tests of review share."""

import pytest

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.decisions.recorder import Change
from lexcurate.sample_data import copy_sample
from lexcurate.workspace.session import Session


@pytest.fixture(scope="session")
def reviewed(tmp_path_factory):
    """The sample, with a decision of each kind at each end of `film`."""
    session = Session(locate(copy_sample(tmp_path_factory.mktemp("review"))), Settings())
    ranked = session.select().lists["film"]
    entries = next(ranked.between(0, ranked.total))["entry"].gather([0, 1, 2500, 2501])
    changes = [Change("film", entry, action) for entry, action in zip(entries, ["accept", "reject"] * 2, strict=True)]
    session.decisions.record(changes, "table")
    return session.select()
