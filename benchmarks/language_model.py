"""Compare the SNM language model with KenLM's 5-gram, in perplexity, time and memory.

    python benchmarks/language_model.py DATA KENLM_BIN

DATA holds train.txt, dev.txt and test.txt; KENLM_BIN holds lmplz and query. Times are medians of runs that alternate
with lmplz's. Exits with 1 if a figure is over its limit.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from lexcurate import LanguageModel

Row = tuple[str, float, float | None]
Job = Callable[[], object]

# A child's peak counts its parent's memory at the fork, so the command is started from a small process.
PEAK = "import resource as r, subprocess, sys; subprocess.run(sys.argv[1:], check=True); print(r.getrusage(-1)[2])"


class Bench:
    def __init__(self, data: Path, kenlm: Path, scratch: Path, runs: int) -> None:
        self.kenlm, self.scratch, self.runs = kenlm, scratch, runs
        self.text, self.dev, self.test = (data / f"{name}.txt" for name in ("train", "dev", "test"))
        for path in (self.text, self.test):  # KenLM would read a blank line as a sentence.
            lines = path.read_text(encoding="utf-8").splitlines()
            (scratch / path.name).write_text("".join(f"{line}\n" for line in lines if line.strip()), encoding="utf-8")

    def lmplz(self) -> None:
        files = ["--text", self.scratch / "train.txt", "--arpa", self.scratch / "arpa", "-T", self.scratch]
        subprocess.run([self.kenlm / "lmplz", "-o", "5", "-S", "100M", *files], check=True, capture_output=True)

    def train(self, features: str, held_out: bool = True, text: Path | None = None) -> LanguageModel:
        dev = self.dev if held_out else None
        return LanguageModel.train(text or self.text, self.scratch / "model", features=features, held_out=dev)

    def command(self, features: str) -> float:
        """Train in a new process, and give its peak memory in GiB."""
        flags = ["--model", self.scratch / "model", "--features", features, "--held-out", self.dev]
        command = [sys.executable, "-c", PEAK, sys.executable, "-m", "lexcurate", "lm", "train", self.text, *flags]
        peak = int(subprocess.run(command, check=True, capture_output=True).stdout.split()[-1])
        return peak / (2**30 if sys.platform == "darwin" else 2**20)

    def rows(self) -> Iterator[Row]:
        yield from self.perplexities()
        yield from self.costs("snm5", 2)
        yield from self.costs("snm10-skip", 10)
        yield from map(self.scaling, ("snm5", "snm10-skip"))

    def perplexities(self) -> list[Row]:
        self.lmplz()
        query = [self.kenlm / "query", "-v", "summary", self.scratch / "arpa"]
        report = subprocess.run(query, input=(self.scratch / "test.txt").read_bytes(), check=True, capture_output=True)
        baseline = float(re.findall(rb"including OOVs:\s+(\S+)", report.stdout)[0])
        rows: list[Row] = [("KenLM's perplexity", baseline, None)]
        for features, held_out, limit in [("snm5", False, 1.03), ("snm5", True, 1.01), ("snm10-skip", True, 0.84)]:
            ratio = self.train(features, held_out).score(self.test)["perplexity"] / baseline
            rows.append((f"perplexity ratio: {features}, {'held-out' if held_out else 'leave-one-out'}", ratio, limit))
        return rows

    def costs(self, features: str, limit: float) -> list[Row]:
        lmplz, warm, command = self.seconds(self.lmplz, partial(self.train, features), partial(self.command, features))
        return [
            ("lmplz, seconds", lmplz, None),
            (f"time over lmplz's: {features}, without start-up", warm / lmplz, limit),
            (f"time over lmplz's: {features}, with start-up", command / lmplz, None),
            (f"peak GiB: {features}", self.command(features), 2.5),
        ]

    def scaling(self, features: str) -> Row:
        """Nine copies have their words renamed, so that there are ten times the features as well."""
        text, larger = self.text.read_text(encoding="utf-8"), self.scratch / "larger.txt"
        copies = [text, *(re.sub(r"(\S+)", rf"\1_{copy}", text) for copy in range(9))]
        larger.write_text("\n".join(copies), encoding="utf-8")
        small, large = self.seconds(partial(self.train, features), partial(self.train, features, text=larger), runs=1)
        return f"time for ten times the text: {features}", large / small, 12

    def seconds(self, *jobs: Job, runs: int | None = None) -> list[float]:
        rounds = [[self.timed(job) for job in jobs] for _ in range(runs or self.runs)]
        return [statistics.median(times) for times in zip(*rounds, strict=True)]

    def timed(self, job: Job) -> float:
        (self.scratch / "model").unlink(missing_ok=True)
        start = time.perf_counter()
        job()
        return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("kenlm", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        for name, figure, limit in Bench(arguments.data, arguments.kenlm, Path(scratch), arguments.runs).rows():
            over = limit is not None and figure > limit
            verdict = f"  {'OVER' if over else 'within'} {limit}" if limit else ""
            print(f"{name:<52}{figure:8.3f}{verdict}", flush=True)
            missed |= over
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
