"""Measure word and entity error rates of a real recogniser, on synthetic speech.

    python -m benchmarks.speech DOMAIN... --kenlm KENLM_BIN --work FOLDER

Each DOMAIN is an English workspace with labelled/train.conll and labelled/test.conll. KENLM_BIN holds lmplz. What the
recogniser has heard is kept in FOLDER, so a second run is much quicker. docs/speech-benchmark.md says what to install.
Exits with 1 if a figure for all the domains together misses its limit.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.speech import language_models
from benchmarks.speech.acoustics import hear
from benchmarks.speech.error_rates import Estimate, Outcome, outcome
from benchmarks.speech.hot_word_search import DEFAULT_PATHS, HotWordSearch
from benchmarks.speech.lexicons import METHODS, export_hot_words
from benchmarks.speech.sentences import Utterance, log_sentences, utterances

TEST_SENTENCES = 500
TRAINING_SENTENCES = 300
LEAST_PERCENT_FEWER = 25
"""Of the entity errors, with the largest curated lexicon."""
MOST_POINTS_WORSE = 1
"""In the word error rate of the sentences that have no entity."""
NO_LEXICON = "no lexicon"

Transcripts = dict[str, list[str]]
"""For each row of the report, what was recognised of each sentence."""


class Comparison(NamedTuple):
    """A difference between two rows of the report, and whether it is within its limit, if it has one."""

    name: str
    estimate: Estimate
    is_within: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "within", False: "MISSED", None: ""}[self.is_within]
        return f"{self.name:<66}{self.estimate!s:<24}{verdict}".rstrip()


def transcribe(domain: Path, spoken: list[Utterance], arguments: argparse.Namespace) -> Transcripts:
    """Return a domain's transcripts under every lexicon and every language model."""
    work = arguments.work / domain.name
    heard = [hear(utterance.text, arguments.work / "heard") for utterance in spoken]
    search = HotWordSearch(heard, work / "recogniser")
    transcripts = {NO_LEXICON: search.transcripts(None)}
    for size in arguments.sizes:
        for name, method in METHODS.items():
            hot_words = export_hot_words(domain, method, size, search.tokens, work)
            transcripts[f"{name}, {size:,}"] = search.transcripts(hot_words)
        curated = work / f"curated-{size}" / "hotwords.txt"
        transcripts[f"curated, {size:,}, {DEFAULT_PATHS} paths"] = search.transcripts(curated, DEFAULT_PATHS)

    models = language_models.Models(log_sentences(domain), work / "models")
    kenlm = models.kenlm(arguments.kenlm)
    snm = models.snm()
    transcripts["first pass, KenLM"] = language_models.first_pass(heard, kenlm)
    transcripts["first pass, SNM"] = language_models.first_pass(heard, language_models.as_arpa(snm))

    training = utterances(domain, "train", TRAINING_SENTENCES)
    training_heard = [hear(utterance.text, arguments.work / "heard") for utterance in training]
    held_out = language_models.n_best_lists(training, training_heard)
    lists = language_models.n_best_lists(spoken, heard)
    class_model = models.snm_with_lexicon(domain / "gazetteers")
    transcripts["no language model"] = [next(iter(n_best.scores)) for n_best in lists]
    transcripts["rescoring, KenLM"] = language_models.rescored_by_kenlm(kenlm, lists, held_out)
    transcripts["rescoring, SNM"] = language_models.rescored_by_snm(snm, lists, held_out)
    transcripts["rescoring, SNM with lexicon"] = language_models.rescored_by_snm(class_model, lists, held_out)
    return transcripts


def compare_lexicons(outcomes: dict[str, Outcome], sizes: list[int]) -> Iterator[Comparison]:
    plain = outcomes[NO_LEXICON]
    for size in sizes:
        label = f"curated, {size:,}"
        curated = outcomes[label]
        fewer = curated.entities.percent_fewer_than(plain.entities)
        is_enough = fewer.value >= LEAST_PERCENT_FEWER if size == max(sizes) else None
        yield Comparison(f"{label}: % fewer entity errors than no lexicon", fewer, is_enough)

        for name in ("random", "most frequent"):
            fewer = curated.entities.percent_fewer_than(outcomes[f"{name}, {size:,}"].entities)
            yield Comparison(f"{label}: % fewer entity errors than {name}", fewer, fewer.value > 0)

        worse = curated.words_without_entity.points_above(plain.words_without_entity)
        yield Comparison(f"{label}: points more word errors with no entity", worse, worse.value <= MOST_POINTS_WORSE)


def compare_models(outcomes: dict[str, Outcome]) -> Iterator[Comparison]:
    for stage, model in [("first pass", "SNM"), ("rescoring", "SNM"), ("rescoring", "SNM with lexicon")]:
        worse = outcomes[f"{stage}, {model}"].words.points_above(outcomes[f"{stage}, KenLM"].words)
        yield Comparison(f"{stage}, {model}: points more word errors than KenLM", worse, worse.low <= 0)


def report(title: str, spoken: list[Utterance], transcripts: Transcripts, sizes: list[int]) -> list[Comparison]:
    """Print the error rates of some sentences and the comparisons between them, and return those."""
    outcomes = {name: outcome(spoken, texts) for name, texts in transcripts.items()}
    entity_count = sum(len(utterance.entities) for utterance in spoken)
    without_entity = sum(not utterance.entities for utterance in spoken)
    print(f"\n{title}: {len(spoken):,} sentences, {without_entity:,} of them with no entity; {entity_count:,} entities")
    print(f"{'% wrong':<30}{'words':<24}{'entities':<24}words, with no entity")
    for name, errors in outcomes.items():
        print(f"{name:<30}" + "".join(f"{kind.rate()!s:<24}" for kind in errors).rstrip())

    comparisons = [*compare_lexicons(outcomes, sizes), *compare_models(outcomes)]
    print("", *comparisons, sep="\n", flush=True)
    return comparisons


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("domains", type=Path, nargs="+")
    parser.add_argument("--kenlm", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 5000, 50_000, 250_000])
    parser.add_argument("--tune", action="store_true", help="use the training sentences, and leave the test unseen")
    arguments = parser.parse_args()
    arguments.work = arguments.work.resolve()
    part = ("train", TRAINING_SENTENCES) if arguments.tune else ("test", TEST_SENTENCES)

    all_spoken: list[Utterance] = []
    all_transcripts: Transcripts = {}
    for domain in arguments.domains:
        spoken = utterances(domain, *part)
        transcripts = transcribe(domain, spoken, arguments)
        report(domain.name, spoken, transcripts, arguments.sizes)
        all_spoken += spoken
        for name, texts in transcripts.items():
            all_transcripts.setdefault(name, []).extend(texts)

    comparisons = report("all", all_spoken, all_transcripts, arguments.sizes)
    return int(any(comparison.is_within is False for comparison in comparisons))


if __name__ == "__main__":
    sys.exit(main())
