"""The lexicons to compare: hot words that `lexcurate export` has chosen by each method, with no review."""

from pathlib import Path

from benchmarks.costs import lexcurate

METHODS = {"random": "random", "most frequent": "frequency", "curated": "curated"}
"""The value of `--method` for each row of the report. All get their spoken forms and boosts in the same way."""


def export_hot_words(domain: Path, method: str, size: int, tokens: Path, work: Path) -> Path:
    """Export a domain's lists for a model's tokens, and return the file of hot words."""
    out = work / f"{method}-{size}"
    flags = ["--format", "hotwords", "--tokens", tokens, "--method", method, "--size", size]
    lexcurate("export", domain, "--state", work / f"state-{method}", "--out", out, "--json", *flags)

    hot_words = out / "hotwords.txt"
    lines = len(hot_words.read_bytes().splitlines())
    if lines != size:
        raise SystemExit(f"{hot_words} has {lines:,} phrases and not {size:,}, so the sizes would not be equal.")
    return hot_words
