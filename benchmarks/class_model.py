"""Compare class models with the plain model, in perplexity on labelled sentences and in time.

    python -m benchmarks.class_model TEST --texts FILE... --held-out FILE --lexicons DIR...

TEST is a labelled file, whose labels only sort its sentences into groups. Unknown words cost their spelling, so that
models with different vocabularies can be compared.
"""

import argparse
import itertools
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from lexcurate import LanguageModel
from lexcurate.lm.corpus import lines_of
from lexcurate.lm.lexicon.lists import Lexicon, read_lexicon
from lexcurate.sources.labelled import Sentence, read_labelled

TIMED_SENTENCES = 20_000


def names_in(sentence: Sentence, lists: set[str]) -> list[str]:
    """Return the text of each slot that is named like one of the lists."""
    slot_numbers = itertools.accumulate(not tag.startswith("I-") for tag in sentence.tags)
    names: dict[int, list[str]] = {}
    for word, tag, number in zip(sentence.words, sentence.tags, slot_numbers, strict=True):
        if tag[2:] in lists:
            names.setdefault(number, []).append(word)
    return [" ".join(words) for words in names.values()]


def groups_of(sentences: list[Sentence], texts: list[Path], lexicons: dict[Path, Lexicon]) -> dict[str, list[bool]]:
    """Return which sentences are in each group. A name is unseen if the texts lack it, in any case and punctuation."""
    lists = {name for lexicon in lexicons.values() for name in lexicon.sizes}
    lines = pl.Series([line for path in texts for line in lines_of(path, "utf-8")])
    text = " ".join(["", *plain_words(lines), ""])
    names = [plain_words(pl.Series(names_in(sentence, lists), dtype=pl.String)) for sentence in sentences]
    unseen_names = [{name for name in found if f" {name} " not in text} for found in names]

    groups = {
        "all": [True] * len(sentences),
        "no name": [not found for found in names],
        "an unseen name": [bool(found) for found in unseen_names],
    }
    for path, lexicon in lexicons.items():
        entries = set(plain_words(lexicon.texts["text"]))
        groups[f"one that {path.name} has"] = [bool(found & entries) for found in unseen_names]
    return groups


def plain_words(texts: pl.Series) -> list[str]:
    return texts.str.to_lowercase().str.replace_all("'", "").str.extract_all(r"\w+").list.join(" ").to_list()


def report(name: str, model: LanguageModel, lines: list[str], groups: dict[str, list[bool]]) -> None:
    scores = model.sentence_scores(lines, spell_unknown=True)
    print(name)
    for group, is_in_group in groups.items():
        if not any(is_in_group):
            continue
        logprob, tokens = scores.filter(is_in_group).select("logprob", "tokens").sum().row(0)
        print(f"  {group:<30}{sum(is_in_group):>6,} sentences, perplexity {np.exp(-logprob / tokens):8.1f}")

    start = time.process_time()
    model.score(itertools.islice(itertools.cycle(lines), TIMED_SENTENCES), spell_unknown=True)
    print(f"  {TIMED_SENTENCES / (time.process_time() - start):,.0f} sentences for each second of processor time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("test", type=Path)
    parser.add_argument("--texts", type=Path, nargs="+", required=True)
    parser.add_argument("--held-out", type=Path)
    parser.add_argument("--lexicons", type=Path, nargs="+", required=True)
    arguments = parser.parse_args()

    sentences = read_labelled(arguments.test, "utf-8")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        models = {}
        for number, lexicon in enumerate([None, *arguments.lexicons]):
            path = Path(folder) / str(number)
            start = time.process_time()
            model = LanguageModel.train(arguments.texts, path, held_out=arguments.held_out, lexicon=lexicon)
            cost = f"{time.process_time() - start:.0f} s of processor time, {path.stat().st_size / 1e6:.0f} MB"
            models[f"{lexicon or 'no lexicon'}: {cost}"] = model

        lexicons = {path: read_lexicon(path, "utf-8", Path(folder)) for path in arguments.lexicons}
        groups = groups_of(sentences, arguments.texts, lexicons)
        for name, model in models.items():
            report(name, model, [sentence.text for sentence in sentences], groups)


if __name__ == "__main__":
    main()
