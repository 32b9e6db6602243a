"""The share of whole names at the front of the `missing` queue: python -m benchmarks.missing DOMAIN...

A domain's labelled sentences are added to its logs, without their labels. Only the phrases that those sentences have
can be judged, and the first 20 such of each list are. One is a whole name if at least half of its uses are labelled
spans, of any slot, and is of its list if that many are of the list's own slot.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import polars as pl

from benchmarks.domains import Mention, lines_of, read_conll
from lexcurate import Workspace
from lexcurate.text.keys import match_key

JUDGED_PER_LIST = 20


def folded(texts: list[str]) -> list[str]:
    return [" ".join(key.split()) for key in match_key(pl.Series(texts, dtype=pl.String))]


def measure(folder: Path) -> Counter[str]:
    """Return how many phrases were `judged`, and how many of them are `whole` and `of the list`."""
    labelled = folder / "labelled"
    sentences = [sentence for part in ("train", "test") for sentence in read_conll(labelled / f"{part}.conll")]
    texts = [sentence.text for sentence in sentences]
    mentions = [mention for sentence in sentences for mention in sentence.mentions]
    spans = Counter(map(Mention, [slot for slot, _ in mentions], folded([text for _, text in mentions])))
    spans_of_any_slot = Counter(text for _, text in spans.elements())
    all_text = "".join(f" {line} \n" for line in folded(texts))

    with tempfile.TemporaryDirectory() as state:
        as_written = labelled / "text.txt"
        log = Path(state, "labelled.txt")
        log.write_text("\n".join(lines_of([as_written]) if as_written.exists() else texts), encoding="utf-8")
        queue = Workspace(folder, logs=[folder / "logs", log], state=state).queue("missing", limit=sys.maxsize)

    totals: Counter[str] = Counter()
    for (name,), phrases in queue.group_by("list"):
        uses = {text: all_text.count(f" {text} ") for text in folded(phrases["entry"].to_list())}
        for text in [text for text, count in uses.items() if count][:JUDGED_PER_LIST]:
            totals["judged"] += 1
            totals["whole"] += 2 * spans_of_any_slot[text] >= uses[text]
            totals["of the list"] += 2 * spans[Mention(name, text)] >= uses[text]
    return totals


def main(folders: list[Path]) -> None:
    print("| Domain | Judged | Whole names | Of the list |\n|---|--:|--:|--:|")
    for folder in folders:
        totals = measure(folder)
        print(f"| {folder.name} | {totals['judged']} | {totals['whole']} | {totals['of the list']} |", flush=True)


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
