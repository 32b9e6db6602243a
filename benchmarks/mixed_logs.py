"""What `--mixed-logs` sets aside when each domain's logs are mixed with those of others.

    python -m benchmarks.mixed_logs DOMAIN... [--lines N]

Each domain's lists are run on its own logs, and then on those and each other domain's. A cell has two shares of lines
that were set aside: of the domain's own, which should be none, and of the other domain's.
"""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

from benchmarks.domains import lines_of
from lexcurate.core.layout import locate
from lexcurate.core.progress import silent
from lexcurate.core.settings import Settings
from lexcurate.evidence.pipeline import EvidencePipeline
from lexcurate.sources.folders import data_files
from lexcurate.storage.cache import Cache


def shares_set_aside(workspace: Path, logs: dict[str, list[str]]) -> list[float]:
    """Give a workspace these logs, and return the share of each that is set aside."""
    shutil.rmtree(workspace / "logs", ignore_errors=True)
    (workspace / "logs").mkdir()
    for name, lines in logs.items():
        (workspace / "logs" / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")

    layout = locate(workspace)
    record = EvidencePipeline(layout, Settings(mixed_logs=True), Cache(layout.cache)).evidence(silent).set_aside
    assert record is not None
    shares = {file["file"]: file["share"] for file in record["files"]}
    return [shares[f"logs/{name}.txt"] for name in logs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("domains", nargs="+", type=Path, metavar="DOMAIN")
    parser.add_argument("--lines", type=int, help="cut each domain's logs to a sample of this many lines")
    args = parser.parse_args()

    logs = {domain.name: lines_of(data_files(domain / "logs")) for domain in args.domains}
    if args.lines:
        logs = {name: random.Random(0).sample(lines, min(args.lines, len(lines))) for name, lines in logs.items()}

    print("| Lists |", " | ".join(f"with {name}" for name in logs), "|")
    print("|---|" + "--:|" * len(logs))
    for domain in args.domains:
        with tempfile.TemporaryDirectory() as folder:
            workspace = Path(folder)
            shutil.copytree(domain / "gazetteers", workspace / "gazetteers", copy_function=shutil.copyfile)
            (workspace / "gazetteers").chmod(0o700)
            cells = []
            for other in logs:
                shares = shares_set_aside(workspace, {name: logs[name] for name in (domain.name, other)})
                cells.append(", ".join(f"{share:.0%}" for share in shares))
        print(f"| {domain.name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
