import pytest

from lexcurate.core.layout import locate
from lexcurate.core.settings import Settings
from lexcurate.decisions.recorder import Change
from lexcurate.sample_data import copy_sample
from lexcurate.workspace.session import Curation


@pytest.fixture(scope="session")
def reviewed(tmp_path_factory):
    """The sample, with a decision of each kind at each end of `film`."""
    curation = Curation(locate(copy_sample(tmp_path_factory.mktemp("review"))), Settings())
    ranked = curation.select().lists["film"]
    entries = next(ranked.between(0, ranked.total))["entry"].gather([0, 1, 2500, 2501])
    changes = [Change("film", entry, action) for entry, action in zip(entries, ["accept", "reject"] * 2, strict=True)]
    curation.decisions.record(changes, "table")
    return curation.select()
