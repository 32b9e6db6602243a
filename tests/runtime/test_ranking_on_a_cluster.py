"""Ranking on a real Dask scheduler with two worker processes gives what one machine does."""

import pytest
from clusters import closed_address, loopback_cluster
from mixed_logs import with_all_evidence
from polars.testing import assert_frame_equal
from workspaces import snapshot

from benchmarks.synthetic import generate
from lexcurate import Workspace
from lexcurate.evidence import pipeline, read_inputs
from lexcurate.ranking import cca_vectors
from lexcurate.ranking.fit import context_counts

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster():
    with loopback_cluster() as started:
        yield started


@pytest.fixture(scope="module", autouse=True)
def several_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lexcurate.ranking.features._ROWS_PER_BLOCK", 2500)
        yield


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    root = tmp_path_factory.mktemp("generated")
    generate(root, entries=20_000, queries=3000)
    return root


@pytest.fixture(scope="module")
def local(generated):
    return Workspace(generated, size=2000).ranking()


def assert_same(ranking, local):
    columns = ["list", "entry", "count"]
    assert_frame_equal(ranking.select(columns), local.select(columns), check_row_order=False)
    assert local["count"].sum() > 3000
    both = ranking.filter("kept").join(local.filter("kept"), ["list", "entry"])
    assert len(both) >= 0.99 * 2000


def test_the_workers_do_the_partitioned_stages(cluster, generated, local, tmp_path, monkeypatch):
    # The workers have their own copies of these, so the run fails only if this process does their work.
    for module, name in [
        (read_inputs, "build_entries"),
        (read_inputs, "build_log"),
        (pipeline, "count_mentions"),
        (context_counts, "context_views"),
        (cca_vectors, "paper_features"),
        (cca_vectors.cca, "product"),
    ]:
        monkeypatch.delattr(module, name)
    assert_same(Workspace(generated, state=tmp_path, size=2000, scheduler=cluster.address).ranking(), local)


def test_an_export_does_not_show_where_it_was_made(cluster, media, run, tmp_path):
    here = tmp_path / "here"
    there = tmp_path / "there"
    assert run("export", media, "--out", here).status == 0
    flags = ["--state", tmp_path / "state", "--scheduler", cluster.address, "--memory", "4G"]
    assert run("export", media, "--out", there, *flags).status == 0
    assert snapshot(there) == snapshot(here)


def test_mixed_logs_examples_and_scores_give_what_they_do_on_one_machine(cluster, make, tmp_path):
    root = make(with_all_evidence())
    settings = {"mixed_logs": True, "examples": root / "examples.txt", "scores": root / "scores.tsv"}
    here = Workspace(root, **settings)
    there = Workspace(root, state=tmp_path / "state", scheduler=cluster.address, **settings)
    assert there.summary()["set_aside"]["set_aside"] == 681
    assert_frame_equal(there.ranking(), here.ranking())


def test_bad_input_on_a_worker_names_its_file_and_line(cluster, make, run):
    root = make({"gazetteers/film.txt": b"Up\n\xff\n"})
    assert "film.txt, line 2: is not UTF-8" in run("select", root, "--scheduler", cluster.address).refusal


def test_a_worker_killed_during_the_run_changes_nothing(cluster, generated, local, tmp_path):
    victim = cluster.workers[0]

    def progress(stage, done):
        if stage == "Reading the files" and done > 0.05:
            victim.kill()

    workspace = Workspace(generated, state=tmp_path, size=2000, scheduler=cluster.address, progress=progress)
    assert_same(workspace.ranking(), local)
    assert victim.poll() is not None


def test_an_unreachable_scheduler_is_refused(media, run):
    with closed_address() as address:
        assert f"No Dask scheduler answers at {address}" in run("select", media, "--scheduler", address).refusal


def test_a_settings_file_cannot_choose_the_scheduler(media, run):
    with closed_address() as address:
        (media / "lexcurate.toml").write_text(f'scheduler = "{address}"\n')
        assert "Pass --scheduler" in run("select", media).refusal
