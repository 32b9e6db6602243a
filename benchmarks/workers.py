"""Time the counting stages on one single-threaded Dask worker and on two: python -m benchmarks.workers WORKSPACE

They are reading, matching and the counts of fit's features, with the merges that the client does between them.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path
from unittest import mock

from lexcurate.core.layout import locate
from lexcurate.core.progress import silent
from lexcurate.ranking.fit.context_counts import count_views
from lexcurate.sample_data import copy_sample
from lexcurate.workspace.session import Session
from tests.clusters import loopback_cluster


def seconds_on(workers: int, workspace: Path) -> float:
    # Or Polars would give one worker both cores.
    with mock.patch.dict(os.environ, POLARS_MAX_THREADS="1"), loopback_cluster(workers) as cluster:
        with tempfile.TemporaryDirectory() as scratch:
            # So that the workers have done their imports.
            _count(copy_sample(Path(scratch, "sample")), cluster.address)
        return _count(workspace, cluster.address)


def _count(workspace: Path, scheduler: str) -> float:
    with tempfile.TemporaryDirectory(dir=workspace) as state:
        session = Session.open(locate(workspace, state=state), {"scheduler": scheduler})
        start = time.perf_counter()
        with session.executor() as executor:
            count_views(Path(state), session.gathering().evidence(silent, executor), executor)
        return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    one, two = (seconds_on(count, parser.parse_args().workspace) for count in (1, 2))
    print(f"One worker: {one:.1f} s. Two: {two:.1f} s, which is {one / two:.2f} times as fast.")
