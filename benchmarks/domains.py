"""Labelled domains, and variants of them that stand for other users' data.

A domain is a workspace with `answers.tsv`. For each entry that matches in the logs, that file has its list, the entry,
how many of its matches were true mentions, and how many there were. Benchmarks read it, and the product never does.
"""

import random
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from lexcurate.algorithms.arrays import Array
from lexcurate.algorithms.hashing import uniform
from lexcurate.core.layout import locate
from lexcurate.core.progress import silent
from lexcurate.core.settings import Settings
from lexcurate.evidence.evidence import Evidence
from lexcurate.evidence.pipeline import EvidencePipeline
from lexcurate.sources.file_names import stem
from lexcurate.sources.folders import data_files
from lexcurate.sources.lines import read_lines
from lexcurate.storage.cache import Cache
from lexcurate.text.batch import TextBatch
from lexcurate.text.keys import LOOSE
from lexcurate.text.spans import KeySet, find_spans, survivors
from lexcurate.text.tokens import entry_keys

FEWEST_MINED_VALUES = 10
"""A slot with fewer values than this gets no mined list."""
LONGEST_MINED_MATCH = 16
"""In tokens."""
JUNK_IN_A_CLEAN_LIST = 0.05
NAMES_IN_A_FIRST_TRY = 40
NAMES_FOR_EACH_JUNK = 5
LINES_IN_A_FIRST_TRY = 150
CARELESS_SHARE = 0.6
LEAST_PUNCTUATED_SHARE = 0.5
_IS_TRUE = 2 * pl.col("true_matches") >= pl.col("matches")


class Mention(NamedTuple):
    """Some words of a labelled sentence, and the slot that they fill."""

    slot: str
    text: str


class Sentence(NamedTuple):
    """A labelled sentence."""

    text: str
    mentions: list[Mention]


@dataclass(frozen=True)
class Domain:
    """A workspace, and which of its matched entries are true."""

    folder: Path
    answers: pl.DataFrame
    """`list`, `key`, `true_matches`, `matches` and `true`. An entry is true if at least half of its matches are."""

    def evidence(self, state: Path) -> Evidence:
        """Read and match the workspace, with its cache under `state`."""
        layout = locate(self.folder, state=state)
        return EvidencePipeline(layout, Settings(), Cache(layout.cache)).evidence(silent)


def load_domain(folder: Path) -> Domain:
    return Domain(folder, read_answers(folder).with_columns(true=_IS_TRUE))


def read_answers(folder: Path) -> pl.DataFrame:
    """Return a domain's `answers.tsv` as `list`, `key`, `true_matches` and `matches`."""
    _header, *lines = lines_of([folder / "answers.tsv"])
    cells = pl.Series(lines).str.split_exact("\t", 3).struct.unnest()
    list_names, entries, true_matches, matches = cells.get_columns()
    return pl.DataFrame(
        {
            "list": list_names,
            "key": entry_keys(entries),
            "true_matches": true_matches.cast(pl.Int64),
            "matches": matches.cast(pl.Int64),
        }
    )


def list_files(folder: Path) -> dict[str, list[Path]]:
    """Return the files of each list in a folder of plain lists, by the list's name."""
    return {
        stem(path): [other for other in data_files(folder) if stem(other) == stem(path)] for path in data_files(folder)
    }


def with_short_lists(domain: Domain, folder: Path, size: int = 200, junk_kept: float = 1.0) -> Domain:
    """Cut each list to about `size` entries with answers, and as many without.

    The lists are as noisy as before, but too short for their length to give that away. Or they keep only a share of
    their false entries.
    """
    _copy_inputs(domain, folder, "logs", "kg")
    for name, paths in list_files(domain.folder / "gazetteers").items():
        entries = pl.Series(lines_of(paths))
        keys = entry_keys(entries)
        answers = domain.answers.filter(list=name)
        is_false = np.isin(keys, answers.filter(~pl.col("true"))["key"].to_numpy())
        has_answer = np.isin(keys, answers["key"].to_numpy())

        shares = np.where(is_false, junk_kept, 1)
        chances = shares * np.where(has_answer, min(size / max(shares @ has_answer, 1), 1), size / len(keys))
        _write_lines(folder / "gazetteers" / f"{name}.txt", entries.filter(uniform(keys, 0) < chances).to_list())
    return Domain(folder, domain.answers)


def with_clean_lists(domain: Domain, folder: Path) -> Domain:
    """Make the lists short and nearly clean, as if someone had looked them over."""
    return with_short_lists(domain, folder, junk_kept=JUNK_IN_A_CLEAN_LIST)


def with_a_first_try(domain: Domain, folder: Path) -> Domain:
    """Make what someone might type to try the product: the best-known names, a little junk, and a few lines."""
    for name, paths in list_files(domain.folder / "gazetteers").items():
        answers = domain.answers.filter(list=name).sort("matches", "key", descending=True)
        known = answers.filter("true").head(NAMES_IN_A_FIRST_TRY)
        junk = answers.filter(~pl.col("true"))
        junk = junk.sample(min(len(known) // NAMES_FOR_EACH_JUNK, len(junk)), seed=0)
        entries = pl.Series(lines_of(paths))
        is_kept = np.isin(entry_keys(entries), pl.concat([known, junk])["key"].to_numpy())
        _write_lines(folder / "gazetteers" / f"{name}.txt", entries.filter(is_kept).to_list())

    log_lines = lines_of(data_files(domain.folder / "logs"))
    _write_lines(folder / "logs" / "sample.txt", random.Random(0).sample(log_lines, LINES_IN_A_FIRST_TRY))
    return Domain(folder, domain.answers)


def with_short_logs(domain: Domain, folder: Path, lines: int = 1500) -> Domain:
    """Cut the logs to a random sample of their lines."""
    _copy_inputs(domain, folder, "gazetteers", "kg")
    log_lines = lines_of(data_files(domain.folder / "logs"))
    _write_lines(folder / "logs" / "sample.txt", random.Random(0).sample(log_lines, lines))
    return Domain(folder, domain.answers)


def with_tiny_logs(domain: Domain, folder: Path) -> Domain:
    """Cut the logs to as few lines as someone might write by hand."""
    return with_short_logs(domain, folder, lines=200)


def with_one_list(domain: Domain, folder: Path) -> Domain:
    """Keep only the list with the most true entries, so that no other list can take the names that it has wrongly."""
    _copy_inputs(domain, folder, "logs", "kg")
    name = domain.answers.group_by("list").agg(pl.col("true").sum()).sort("true", "list")["list"][-1]
    _write_lines(folder / "gazetteers" / f"{name}.txt", lines_of(list_files(domain.folder / "gazetteers")[name]))
    return Domain(folder, domain.answers.filter(list=name))


def with_plain_logs(domain: Domain, folder: Path, share: float = 1.0) -> Domain | None:
    """Take the capitals and the punctuation from a share of the lines, as a speech recogniser does from them all.

    Return None if the labelled text has no punctuation to take.
    """
    sentences = read_conll(domain.folder / "labelled" / "train.conll")
    if pl.Series([sentence.text for sentence in sentences]).str.contains(r"\p{P}").mean() < LEAST_PUNCTUATED_SHARE:
        return None
    _copy_inputs(domain, folder, "gazetteers", "kg")
    lines = pl.Series(lines_of(data_files(domain.folder / "logs")))
    plain = lines.str.to_lowercase().str.replace_all(r"[\p{P}--['’]]", " ")
    is_changed = np.random.default_rng(0).random(len(lines)) < share
    _write_lines(folder / "logs" / "plain.txt", plain.zip_with(pl.Series(is_changed), lines).to_list())
    return Domain(folder, domain.answers)


def with_careless_logs(domain: Domain, folder: Path) -> Domain | None:
    """Take the capitals and the punctuation from most of the lines, as in a forum."""
    return with_plain_logs(domain, folder, CARELESS_SHARE)


def with_mined_slots(domain: Domain, folder: Path) -> Domain | None:
    """Replace the lists with small noisy ones, for the slots of the training text that have none, if there are any."""
    sentences = read_conll(domain.folder / "labelled" / "train.conll")
    texts = [sentence.text for sentence in sentences]
    mentions = Counter(mention for sentence in sentences for mention in sentence.mentions)
    slots = {mention.slot for mention in mentions} - set(list_files(domain.folder / "gazetteers"))
    lists = _mine_lists(sorted(slots), texts, mentions)
    if not lists:
        return None

    _copy_inputs(domain, folder, "logs", "kg")
    _write_lines(folder / "logs" / "labelled.txt", texts)
    for slot, entries in lists.items():
        _write_lines(folder / "gazetteers" / f"{slot}.txt", entries)
    return Domain(folder, _answers_for(lists, texts, mentions))


def average_precision(scores: Array, true: Array) -> float:
    """Return the mean, over the true entries, of the share that is true among those down to each by falling score."""
    hits = true[np.argsort(-scores, kind="stable")]
    precisions_at_hits = hits * np.cumsum(hits) / np.arange(1, len(hits) + 1)
    return float(precisions_at_hits.sum() / max(hits.sum(), 1))


def lines_of(paths: list[Path]) -> list[str]:
    """Return the files' lines, less the empty ones."""
    return [line for path in paths for batch in read_lines(path, "utf-8") for line in batch["text"] if line]


def _mine_lists(slots: list[str], texts: list[str], mentions: Counter[Mention]) -> dict[str, list[str]]:
    """Return each slot's values, with junk: values of any slot, words of the text, and a few of its commonest words."""
    chance = random.Random(0)
    running_words = " ".join(texts).split()
    vocabulary = sorted(set(running_words))
    all_values = sorted(mention.text for mention in mentions)

    lists = {}
    for slot in slots:
        values = sorted(mention.text for mention in mentions if mention.slot == slot)
        values = [value for value in values if not any(character.isdigit() for character in value)]
        if len(values) < FEWEST_MINED_VALUES:
            continue
        strays = chance.sample(all_values, len(values) // 4)
        words = chance.sample(vocabulary, len(values) // 2)
        common_words = chance.sample(running_words, 3)
        lists[slot] = values + strays + words + common_words
    return lists


def _answers_for(lists: dict[str, list[str]], texts: list[str], mentions: Counter[Mention]) -> pl.DataFrame:
    """Return `Domain.answers` for mined lists, by comparing each entry's matches with its labelled mentions."""
    keys = {name: entry_keys(pl.Series(entries)) for name, entries in lists.items()}
    key_set = KeySet.in_memory(LOOSE, map(np.sort, keys.values()), LONGEST_MINED_MATCH)
    spans = find_spans(TextBatch(pl.Series(texts)), [key_set])
    matches = Counter(spans.phrase[survivors(spans, "longest")].tolist())

    answers = set()
    for name, entries in lists.items():
        for entry, key in zip(entries, keys[name].tolist(), strict=True):
            if matches[key]:
                answers.add((name, key, min(mentions[Mention(name, entry)], matches[key]), matches[key]))
    schema = {"list": pl.String, "key": pl.UInt64, "true_matches": pl.Int64, "matches": pl.Int64}
    return pl.DataFrame(sorted(answers), schema, orient="row").with_columns(true=_IS_TRUE)


def read_conll(path: Path) -> list[Sentence]:
    sentences = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        words = []
        mentions: list[Mention] = []
        for line in block.splitlines():
            word, tag = line.split("\t")
            words.append(word)
            if tag.startswith("B-"):
                mentions.append(Mention(tag.removeprefix("B-"), word))
            elif tag.startswith("I-") and mentions:
                last = mentions[-1]
                mentions[-1] = Mention(last.slot, f"{last.text} {word}")
        sentences.append(Sentence(" ".join(words), mentions))
    return sentences


def _copy_inputs(domain: Domain, folder: Path, *subfolders: str) -> None:
    for subfolder in subfolders:
        (folder / subfolder).mkdir(parents=True, exist_ok=True)
        for path in data_files(domain.folder / subfolder):
            shutil.copyfile(path, folder / subfolder / path.name)


def _write_lines(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
