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

import polars as pl

from benchmarks.domains import lines_of
from lexcurate.sources.folders import data_files
from lexcurate.text.keys import match_key

SIZE = 5000


def lexcurate(*arguments: object) -> tuple[str, float]:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "lexcurate", *map(str, arguments)], check=True, stdout=subprocess.PIPE)
    return done.stdout.decode(), time.perf_counter() - start


def write_lists(folder: Path, lists: dict[str, list[str]]) -> Path:
    folder.mkdir()
    for name, entries in lists.items():
        (folder / f"{name}.txt").write_text("\n".join(entries) + "\n", encoding="utf-8")
    return folder


def rivals(domain: Path, good: Path, scratch: Path) -> dict[str, Path]:
    chance = random.Random(0)
    lists = {path.stem: lines_of([path]) for path in sorted(good.glob("*.txt"))}
    words = [word for entries in lists.values() for entry in entries for word in entry.split()]

    def salad(count: int) -> list[str]:
        return [" ".join(chance.choices(words, k=chance.randint(2, 3))) for _ in range(count)]

    made = {
        "word salad": {name: salad(len(entries)) for name, entries in lists.items()},
        "frequent non-entities": {"phrases": frequent_non_entities(domain)},
        "curated, with ten times the junk": {name: each + salad(10 * len(each)) for name, each in lists.items()},
    }
    return {name: write_lists(scratch / name, each) for name, each in made.items()}


def frequent_non_entities(domain: Path) -> list[str]:
    """The logs' commonest phrases of up to three words, of those with no word from a true entry."""
    answers = [row.split("\t") for row in lines_of([domain / "answers.tsv"])[1:]]
    true = [entry for _, entry, right, matches in answers if 2 * int(right) >= int(matches)]
    lines = [key.split() for key in match_key(pl.Series(lines_of(data_files(domain / "logs"))))]
    plain = {word for word, _ in Counter(word for line in lines for word in line).most_common(100)}
    named = {word for entry in true for word in entry.split()} - plain
    phrases = Counter(tuple(line[at : at + n]) for line in lines for n in (1, 2, 3) for at in range(len(line) - n + 1))
    return [" ".join(phrase) for phrase, _ in phrases.most_common() if named.isdisjoint(phrase)][:SIZE]


def measure(domain: Path, scratch: Path) -> None:
    flags = ("--state", scratch, "--size", SIZE)
    _, ranking = lexcurate("select", domain, *flags)
    lexcurate("export", domain, "--out", scratch / "curated", *flags)
    lexcurate("export", domain, "--out", scratch / "random", "--method", "random", *flags)
    folders = {name: scratch / name for name in ("curated", "random")} | rivals(domain, scratch / "curated", scratch)
    for name, folder in folders.items():
        found = json.loads(lexcurate("perplexity", domain, folder, "--json", *flags)[0])
        print(
            f"{domain.name}, {name}:",
            "{ratio:.3f} ({low:.3f} to {high:.3f}), {grade}; random {random_ratio:.3f}".format_map(found),
        )
    _, checking = lexcurate("perplexity", domain, scratch / "curated", *flags)
    times = f"{checking:.1f} s against {ranking:.1f}"
    print(f"{domain.name}: a check takes {checking / ranking:.2f} of the time of ranking ({times})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domains", nargs="+", type=Path)
    for each in parser.parse_args().domains:
        with tempfile.TemporaryDirectory() as folder:
            measure(each, Path(folder))
