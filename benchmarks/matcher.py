"""Time `Matcher` against spaCy's `PhraseMatcher`, on a workspace's logs: python -m benchmarks.matcher DATA_FOLDER

Every entry is exported, and both sides get the same phrases and the same lines. Each run is a new process, so that
neither side starts with warm caches, and the two sides take turns. Imports, and spaCy's blank pipeline, are not timed.
The times are CPU seconds of all threads, so lexcurate gains nothing from a second core.
"""

import argparse
import json
import multiprocessing
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Sized
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from lexcurate import Matcher, Workspace
from lexcurate.core.catalogue import FORMATS
from lexcurate.matching.line_stream import stream_lines
from lexcurate.matching.phrases import ExportedPhrases
from lexcurate.sources.folders import data_files

PHRASES = "phrases.json"
EXPORT = "lexicon"
MEASURES = ("loading", "in bulk", "one at a time")


class Ours:
    """`Matcher`. Loading includes reading the export and checking its hashes."""

    def load(self, folder: Path) -> None:
        self.matcher = Matcher(folder / EXPORT)

    def in_bulk(self, lines: list[str]) -> Iterable[Sized]:
        return self.matcher.match_many(lines)

    def one_at_a_time(self, lines: list[str]) -> Iterable[Sized]:
        return map(self.matcher.match, lines)


class Spacy:
    """`PhraseMatcher`, with the tokeniser alone. It is spared character offsets, overlaps and looking up entries."""

    def __init__(self) -> None:
        import spacy
        from spacy.matcher import PhraseMatcher

        self.tokenizer = spacy.blank("en").tokenizer
        self.matcher = PhraseMatcher(self.tokenizer.vocab, attr="LOWER")

    def load(self, folder: Path) -> None:
        for name, phrases in json.loads((folder / PHRASES).read_bytes()).items():
            self.matcher.add(name, self.tokenizer.pipe(phrases))

    def in_bulk(self, lines: list[str]) -> Iterable[Sized]:
        return map(self.matcher, self.tokenizer.pipe(lines))

    def one_at_a_time(self, lines: list[str]) -> Iterable[Sized]:
        return map(self.matcher, map(self.tokenizer, lines))


def export_everything(data: Path, folder: Path, format: str) -> int:
    """Write the export, and its phrases by list for spaCy. Return the number of phrases."""
    Workspace(data, state=folder / "state", size="100%").export(folder / EXPORT, format=format)
    table = ExportedPhrases(folder / EXPORT).table
    by_list = table.group_by("list", maintain_order=True).agg("text")
    (folder / PHRASES).write_text(json.dumps(dict(by_list.iter_rows())))
    return len(table)


def time_one_run(side_class: Callable[[], Ours | Spacy], method: str, folder: Path, lines: list[str]) -> list[float]:
    """Return the seconds that loading takes, those that one of the methods takes, and the number of its matches."""
    side = side_class()
    start = time.process_time()
    side.load(folder)
    loaded = time.process_time()
    matches = sum(map(len, getattr(side, method)(lines)))
    return [loaded - start, time.process_time() - loaded, matches]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a workspace whose logs are plain text; nothing is written in it")
    parser.add_argument("--format", default="txt", choices=list(FORMATS))
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()

    log_files = data_files(arguments.data / "logs")
    lines = [line for path in log_files for batch in stream_lines(path, "utf-8") for line in batch]
    seconds: dict[tuple[type, str], list[float]] = {(side, name): [] for side in (Ours, Spacy) for name in MEASURES}
    matches = {}
    fresh_processes = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as scratch, fresh_processes:
        folder = Path(scratch)
        phrases = export_everything(arguments.data, folder, arguments.format)
        for measure in MEASURES[1:] * arguments.runs:
            for side in (Ours, Spacy):
                run = fresh_processes.submit(time_one_run, side, measure.replace(" ", "_"), folder, lines)
                loading, matching, matches[side] = run.result()
                seconds[side, "loading"].append(loading)
                seconds[side, measure].append(matching)

    print(f"{phrases:,} phrases, {len(lines):,} lines, medians of {arguments.runs} runs")
    print(f"matches: lexcurate {matches[Ours]:,}, spaCy {matches[Spacy]:,} with the nested ones")
    for measure in MEASURES:
        ours = statistics.median(seconds[Ours, measure])
        theirs = statistics.median(seconds[Spacy, measure])
        print(f"{measure:<14} lexcurate {ours:6.3f} s   spaCy {theirs:6.3f} s   {theirs / ours:5.2f} times as fast")


if __name__ == "__main__":
    main()
