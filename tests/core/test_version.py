"""The digest of the code, which keeps the cache from serving results that older code computed."""

import pytest
from workspaces import write_files

from lexcurate.core import version


@pytest.mark.parametrize(
    ("name", "counts"),
    [("a_new_package/stage.py", True), ("ranking/fit/weights.json", True), ("screens/app.py", False)],
)
def test_every_file_counts_unless_it_cannot_shape_a_result(tmp_path, monkeypatch, name, counts):
    monkeypatch.setattr(version, "__file__", str(tmp_path / "core/version.py"))
    digests = set()
    for content in ("before", "after"):
        write_files(tmp_path, {name: content})
        digests.add(version.code_digest.__wrapped__())
    assert (len(digests) == 2) is counts
