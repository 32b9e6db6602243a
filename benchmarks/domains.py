"""Labelled domains, and variants of them that stand for other users' data.

A domain is a workspace with `answers.tsv`: for each entry that matches in the logs, its list, how many of its matches
were true mentions, and how many there were. Benchmarks read it; the product never does.
"""

import random
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.hashing import uniform
from lexcurate.algorithms.phrases import PhraseSet, find_phrases, outermost
from lexcurate.core.layout import locate
from lexcurate.core.progress import silent
from lexcurate.core.settings import Settings
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.pipeline import EvidencePipeline
from lexcurate.sources.folders import data_files
from lexcurate.sources.lines import read_lines
from lexcurate.sources.lists import list_files
from lexcurate.storage.cache import Cache
from lexcurate.text.tokens import entry_keys, tokenize

Mention = tuple[str, str]
"""A slot and its text."""


@dataclass(frozen=True)
class Domain:
    folder: Path
    answers: pl.DataFrame
    """`list`, `key` and `true`."""

    def evidence(self, state: Path) -> Evidence:
        layout = locate(self.folder, state=state)
        return EvidencePipeline(layout, Settings(), Cache(layout.cache)).evidence(silent)


def load_domain(folder: Path) -> Domain:
    rows = pl.Series(lines_of([folder / "answers.tsv"])[1:]).str.split_exact("\t", 3).struct.unnest()
    name, entry, right, matches = rows.get_columns()
    true = 2 * right.cast(pl.Int64) >= matches.cast(pl.Int64)
    return Domain(folder, pl.DataFrame({"list": name, "key": entry_keys(entry), "true": true}))


def with_short_lists(domain: Domain, folder: Path, size: int = 200) -> Domain:
    """As noisy as before, but too short for their length to give that away."""
    _copy(domain, folder, "logs", "kg")
    for name, paths in list_files(domain.folder / "gazetteers").items():
        entries = pl.Series(lines_of(paths))
        keys = entry_keys(entries)
        judged = np.isin(keys, domain.answers.filter(list=name)["key"].to_numpy())
        chances = np.where(judged, size / max(judged.sum(), 1), size / len(keys))
        _write(folder / "gazetteers" / f"{name}.txt", entries.filter(uniform(keys, 0) < chances).to_list())
    return Domain(folder, domain.answers)


def with_short_logs(domain: Domain, folder: Path, lines: int = 3000) -> Domain:
    _copy(domain, folder, "gazetteers", "kg")
    _write(folder / "logs" / "sample.txt", random.Random(0).sample(lines_of(data_files(domain.folder / "logs")), lines))
    return Domain(folder, domain.answers)


def with_mined_slots(domain: Domain, folder: Path) -> Domain:
    """Lists for the slots of the training text that have none, each with junk from the logs and from other slots."""
    _copy(domain, folder, "logs", "kg")
    sentences = _labelled(domain.folder / "labelled" / "train.conll")
    _write(folder / "logs" / "labelled.txt", texts := [text for text, _ in sentences])
    mentions = Counter(mention for _, found in sentences for mention in found)
    chance, words = random.Random(0), sorted({word for text in texts for word in text.split()})
    lists = {}
    for slot in sorted({slot for slot, _ in mentions} - set(list_files(domain.folder / "gazetteers"))):
        values = sorted(text for name, text in mentions if name == slot and not any(map(str.isdigit, text)))
        if len(values) >= 10:
            strays = chance.sample(sorted(text for _, text in mentions), len(values) // 4)
            lists[slot] = (
                values + strays + chance.sample(words, len(values) // 2) + chance.sample(" ".join(texts).split(), 3)
            )
            _write(folder / "gazetteers" / f"{slot}.txt", lists[slot])
    return Domain(folder, _answers(lists, texts, mentions))


def average_precision(scores: Array, true: Array) -> float:
    hits = true[np.argsort(-scores, kind="stable")]
    return float((hits * np.cumsum(hits) / np.arange(1, len(hits) + 1)).sum() / max(hits.sum(), 1))


def lines_of(paths: list[Path]) -> list[str]:
    return [line for path in paths for batch in read_lines(path, "utf-8") for line in batch["text"] if line]


def _answers(lists: dict[str, list[str]], texts: list[str], mentions: Counter[Mention]) -> pl.DataFrame:
    keys = {name: entry_keys(pl.Series(entries)) for name, entries in lists.items()}
    tokens = tokenize(pl.Series(texts))
    spans = find_phrases(tokens.words, tokens.offsets, PhraseSet(map(np.sort, keys.values()), longest=16))
    matches = Counter(spans.phrase[outermost(spans)].tolist())
    rows = {
        (name, key, 2 * mentions[name, entry] >= matches[key])
        for name, entries in lists.items()
        for entry, key in zip(entries, keys[name].tolist(), strict=True)
        if matches[key]
    }
    return pl.DataFrame(sorted(rows), {"list": pl.String, "key": pl.UInt64, "true": pl.Boolean}, orient="row")


def _labelled(path: Path) -> list[tuple[str, list[Mention]]]:
    sentences = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines()]
        found: list[Mention] = []
        for word, tag in rows:
            if tag.startswith("B-"):
                found.append((tag[2:], word))
            elif tag.startswith("I-") and found:
                found[-1] = (found[-1][0], f"{found[-1][1]} {word}")
        sentences.append((" ".join(word for word, _ in rows), found))
    return sentences


def _copy(domain: Domain, folder: Path, *parts: str) -> None:
    for part in parts:
        (folder / part).mkdir(parents=True, exist_ok=True)
        for path in data_files(domain.folder / part):
            shutil.copyfile(path, folder / part / path.name)


def _write(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
