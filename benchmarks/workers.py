"""Time the counting stages on one single-threaded Dask worker and on two: python -m benchmarks.workers WORKSPACE

Those stages are reading, matching and the counts of fit's features, with the merges that the client does between them.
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


def seconds_on(workers: int, workspace: Path, scratch: Path) -> float:
    """Return how long a new cluster of so many workers takes to count a workspace. It writes only in `scratch`."""
    # Without the variable, Polars would give one worker every core.
    with mock.patch.dict(os.environ, POLARS_MAX_THREADS="1"), loopback_cluster(workers) as cluster:
        # The sample goes first, so that the workers have done their imports.
        sample = copy_sample(scratch / "sample")
        _time_counting(sample, scratch, cluster.address)
        return _time_counting(workspace, scratch, cluster.address)


def _time_counting(workspace: Path, scratch: Path, scheduler: str) -> float:
    # The workers run in another folder, so they need an absolute path.
    with tempfile.TemporaryDirectory(dir=scratch.absolute()) as state:
        session = Session.open(locate(workspace, state=state), {"scheduler": scheduler})
        start = time.perf_counter()
        with session.executor() as executor:
            evidence = session.evidence_pipeline().evidence(silent, executor)
            count_views(Path(state), evidence, executor)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    workspace = parser.parse_args().workspace

    with tempfile.TemporaryDirectory() as scratch:
        one = seconds_on(1, workspace, Path(scratch))
        two = seconds_on(2, workspace, Path(scratch))
    print(f"One worker: {one:.1f} s. Two: {two:.1f} s, which is {one / two:.2f} times as fast.")


if __name__ == "__main__":
    main()
