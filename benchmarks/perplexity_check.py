"""Whether the perplexity check tells good lexicons from bad, and how long it takes beside ranking from scratch.

python -m benchmarks.perplexity_check DOMAIN...
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import polars as pl

from benchmarks.domains import lines_of
from lexcurate.sources.folders import data_files
from lexcurate.text.keys import match_key

SIZE = 5000
_FUNCTION_WORDS = 100
"""This many of the logs' commonest words do not count as the words of an entity, even if one contains them."""


class Run(NamedTuple):
    """What a command printed, and how long it took."""

    output: str
    seconds: float


def run_lexcurate(*arguments: object) -> Run:
    command = [sys.executable, "-m", "lexcurate", *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.run(command, check=True, stdout=subprocess.PIPE)
    return Run(process.stdout.decode(), time.perf_counter() - start)


def write_lists(folder: Path, lists: dict[str, list[str]]) -> Path:
    folder.mkdir()
    for name, entries in lists.items():
        (folder / f"{name}.txt").write_text("\n".join(entries) + "\n", encoding="utf-8")
    return folder


def write_bad_lexicons(domain: Path, curated: Path, scratch: Path) -> dict[str, Path]:
    """Write lexicons that the check should rate below the curated one, and return their folders by description."""
    rng = random.Random(0)
    lists = {path.stem: lines_of([path]) for path in sorted(curated.glob("*.txt"))}
    words = [word for entries in lists.values() for entry in entries for word in entry.split()]

    def salad(count: int) -> list[str]:
        return [" ".join(rng.choices(words, k=rng.randint(2, 3))) for _ in range(count)]

    lexicons = {
        "word salad": {name: salad(len(entries)) for name, entries in lists.items()},
        "frequent non-entities": {"phrases": frequent_non_entities(domain)},
        "curated, with ten times the junk": {
            name: entries + salad(10 * len(entries)) for name, entries in lists.items()
        },
    }
    return {description: write_lists(scratch / description, lexicon) for description, lexicon in lexicons.items()}


def frequent_non_entities(domain: Path) -> list[str]:
    """Return the logs' commonest phrases of up to three words, of those with no word from a true entry."""
    answers = [line.split("\t") for line in lines_of([domain / "answers.tsv"])[1:]]
    true_entries = [entry for _, entry, right, matches in answers if 2 * int(right) >= int(matches)]

    log_lines = pl.Series(lines_of(data_files(domain / "logs")))
    lines = [folded.split() for folded in match_key(log_lines)]
    word_counts = Counter(word for words in lines for word in words)
    function_words = {word for word, _ in word_counts.most_common(_FUNCTION_WORDS)}
    entity_words = {word for entry in true_entries for word in entry.split()} - function_words

    phrases: Counter[tuple[str, ...]] = Counter()
    for words in lines:
        for length in (1, 2, 3):
            phrases.update(tuple(words[start : start + length]) for start in range(len(words) - length + 1))
    return [" ".join(phrase) for phrase, _ in phrases.most_common() if entity_words.isdisjoint(phrase)][:SIZE]


def measure(domain: Path, scratch: Path) -> None:
    """Print the ratio of each lexicon, and the time of a check whose base model is cached."""
    flags = ("--state", scratch, "--size", SIZE)
    ranking = run_lexcurate("select", domain, *flags).seconds

    folders = {"curated": scratch / "curated", "random": scratch / "random"}
    run_lexcurate("export", domain, "--out", folders["curated"], *flags)
    run_lexcurate("export", domain, "--out", folders["random"], "--method", "random", *flags)
    folders |= write_bad_lexicons(domain, folders["curated"], scratch)

    for description, folder in folders.items():
        report = json.loads(run_lexcurate("perplexity", domain, folder, "--json", *flags).output)
        figures = "{ratio:.3f} ({low:.3f} to {high:.3f}), {grade}; random {random_ratio:.3f}".format_map(report)
        print(f"{domain.name}, {description}: {figures}")

    checking = run_lexcurate("perplexity", domain, folders["curated"], *flags).seconds
    times = f"{checking:.1f} s against {ranking:.1f}"
    print(f"{domain.name}: a check takes {checking / ranking:.2f} of the time of ranking ({times})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="+", type=Path)
    for domain in parser.parse_args().domains:
        with tempfile.TemporaryDirectory() as scratch:
            measure(domain, Path(scratch))


if __name__ == "__main__":
    main()
