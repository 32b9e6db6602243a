"""Mapped files hold no descriptor, and small files are not mapped."""

import gc
import os
from pathlib import Path

import numpy as np
import pytest

from lexcurate.storage import maps
from lexcurate.storage.files import ArrayWriter, mapped_array, read_array, write_arrays

LARGE = np.arange(50_000)
pytestmark = pytest.mark.skipif(
    not Path("/proc/self/maps").exists(), reason="Counts files and maps as Linux shows them."
)


def open_files():
    return len(os.listdir("/proc/self/fd"))  # noqa: PTH208


def maps_in(folder):
    return Path("/proc/self/maps").read_text().count(str(folder))


@pytest.mark.parametrize("read", [read_array, mapped_array])
def test_a_map_keeps_no_file_open_and_goes_with_its_array(tmp_path, read):
    write_arrays(tmp_path, large=LARGE, small=LARGE[:10])
    gc.collect()
    before = open_files()
    arrays = [read(tmp_path, name) for name in ("large", "small") for _ in range(300)]
    assert open_files() <= before
    assert maps_in(tmp_path) == 300

    (tmp_path / "large.npy").unlink()
    maps.release_pages()
    assert np.array_equal(arrays[0], LARGE)
    assert not any(array.flags.writeable for array in arrays)
    del arrays
    assert maps_in(tmp_path) == 0


def test_a_writer_keeps_no_file_open_and_writes_what_numpy_reads(tmp_path):
    rows = LARGE.reshape(-1, 2)
    before = open_files()
    with ArrayWriter(tmp_path, rows=np.int32, none=np.uint8) as writer:
        for chunk in np.split(rows, [3, 3, 20_000, 20_005]):
            writer.append(rows=chunk)
            assert open_files() <= before
    assert np.array_equal(np.load(tmp_path / "rows.npy"), rows)
    assert np.load(tmp_path / "none.npy").shape == (0,)
