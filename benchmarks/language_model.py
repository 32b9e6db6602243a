"""Compare the SNM language model with KenLM's 5-gram, in perplexity, time and memory.

    python -m benchmarks.language_model DATA KENLM_BIN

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
from typing import NamedTuple

from benchmarks.costs import lexcurate
from lexcurate import LanguageModel

Job = Callable[[], object]

MOST_PEAK_GIB = 2.5
MOST_GROWTH = 12
"""Ten times the text may take so many times as long."""


class Figure(NamedTuple):
    """One line of the report."""

    name: str
    value: float
    limit: float | None = None

    @property
    def is_over(self) -> bool:
        return self.limit is not None and self.value > self.limit

    def __str__(self) -> str:
        line = f"{self.name:<52}{self.value:8.3f}"
        if self.limit is None:
            return line
        return f"{line}  {'OVER' if self.is_over else 'within'} {self.limit}"


class Comparison:
    """The two programs, on one corpus."""

    def __init__(self, data: Path, kenlm: Path, scratch: Path, runs: int) -> None:
        self.kenlm = kenlm
        self.scratch = scratch
        self.runs = runs
        self.train_text = data / "train.txt"
        self.dev_text = data / "dev.txt"
        self.test_text = data / "test.txt"
        self.model_path = scratch / "model"
        self.arpa_path = scratch / "arpa"

        for path in (self.train_text, self.test_text):  # KenLM would read a blank line as a sentence.
            lines = path.read_text(encoding="utf-8").splitlines()
            (scratch / path.name).write_text("".join(f"{line}\n" for line in lines if line.strip()), encoding="utf-8")

    def figures(self) -> Iterator[Figure]:
        kenlm_perplexity = self.kenlm_perplexity()
        yield Figure("KenLM's perplexity", kenlm_perplexity)
        yield self.perplexity_ratio("snm5", kenlm_perplexity, held_out=False, limit=1.03)
        yield self.perplexity_ratio("snm5", kenlm_perplexity, held_out=True, limit=1.01)
        yield self.perplexity_ratio("snm10-skip", kenlm_perplexity, held_out=True, limit=0.84)
        yield from self.costs("snm5", time_limit=2)
        yield from self.costs("snm10-skip", time_limit=10)
        yield self.growth("snm5")
        yield self.growth("snm10-skip")

    def kenlm_perplexity(self) -> float:
        self.train_kenlm()
        query = [self.kenlm / "query", "-v", "summary", self.arpa_path]
        sentences = (self.scratch / self.test_text.name).read_bytes()
        report = subprocess.run(query, input=sentences, check=True, capture_output=True).stdout
        return float(re.findall(rb"including OOVs:\s+(\S+)", report)[0])

    def perplexity_ratio(self, features: str, kenlm_perplexity: float, held_out: bool, limit: float) -> Figure:
        perplexity = self.train_in_process(features, held_out).score(self.test_text)["perplexity"]
        training = "held-out" if held_out else "leave-one-out"
        return Figure(f"perplexity ratio: {features}, {training}", perplexity / kenlm_perplexity, limit)

    def costs(self, features: str, time_limit: float) -> list[Figure]:
        jobs = [self.train_kenlm, partial(self.train_in_process, features), partial(self.train_by_command, features)]
        kenlm_seconds, warm_seconds, command_seconds = self.median_seconds(jobs, self.runs)
        return [
            Figure("lmplz, seconds", kenlm_seconds),
            Figure(f"time over lmplz's: {features}, without start-up", warm_seconds / kenlm_seconds, time_limit),
            Figure(f"time over lmplz's: {features}, with start-up", command_seconds / kenlm_seconds),
            Figure(f"peak GiB: {features}", self.train_by_command(features), MOST_PEAK_GIB),
        ]

    def growth(self, features: str) -> Figure:
        """Time the text with nine copies, whose words are renamed so that there are ten times the features as well."""
        text = self.train_text.read_text(encoding="utf-8")
        copies = [re.sub(r"(\S+)", rf"\1_{copy}", text) for copy in range(9)]
        larger_text = self.scratch / "larger.txt"
        larger_text.write_text("\n".join([text, *copies]), encoding="utf-8")

        small_seconds = self.seconds(partial(self.train_in_process, features))
        large_seconds = self.seconds(partial(self.train_in_process, features, text=larger_text))
        return Figure(f"time for ten times the text: {features}", large_seconds / small_seconds, MOST_GROWTH)

    def train_kenlm(self) -> None:
        files = ["--text", self.scratch / self.train_text.name, "--arpa", self.arpa_path, "-T", self.scratch]
        subprocess.run([self.kenlm / "lmplz", "-o", "5", "-S", "100M", *files], check=True, capture_output=True)

    def train_in_process(self, features: str, held_out: bool = True, text: Path | None = None) -> LanguageModel:
        dev_text = self.dev_text if held_out else None
        return LanguageModel.train(text or self.train_text, self.model_path, features=features, held_out=dev_text)

    def train_by_command(self, features: str) -> float:
        """Train in a new process, and return its peak memory in GiB."""
        flags = ["--model", self.model_path, "--features", features, "--held-out", self.dev_text]
        return lexcurate("lm", "train", self.train_text, *flags).peak_bytes / 2**30

    def median_seconds(self, jobs: list[Job], runs: int) -> list[float]:
        """Return each job's median time, over runs in which the jobs take turns."""
        rounds = [[self.seconds(job) for job in jobs] for _ in range(runs)]
        return [statistics.median(times) for times in zip(*rounds, strict=True)]

    def seconds(self, job: Job) -> float:
        self.model_path.unlink(missing_ok=True)
        start = time.perf_counter()
        job()
        return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("kenlm", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()

    any_over = False
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison(arguments.data, arguments.kenlm, Path(scratch), arguments.runs)
        for figure in comparison.figures():
            print(figure, flush=True)
            any_over |= figure.is_over
    return int(any_over)


if __name__ == "__main__":
    sys.exit(main())
