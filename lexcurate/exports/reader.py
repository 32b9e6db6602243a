"""An export of any format, read back as the phrases that it really holds."""

import subprocess
import sys
from pathlib import Path

import polars as pl

from lexcurate.core.catalogue import FORMATS
from lexcurate.core.errors import error_at
from lexcurate.core.files import sha256
from lexcurate.exports.formats.base import PlainFormat
from lexcurate.exports.list_names import own_names
from lexcurate.exports.manifest import Manifest
from lexcurate.exports.registry import load_format
from lexcurate.exports.side_files import HOMOPHONES, IDS, PHRASES, SPELLINGS
from lexcurate.exports.targets.base import READ_SCHEMA, Target
from lexcurate.exports.targets.speech import NO_LIST

_SIGNS_OF_DAMAGE = (
    OSError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    pl.exceptions.PolarsError,
    pl.exceptions.PanicException,
)
"""What a format's `read` may raise on files that somebody has edited. So no reader has to validate them."""
_TRIAL_READ = """
import sys, polars
for batch in polars.scan_parquet(sys.argv[1], glob=False, hive_partitioning=False).collect_batches(): pass
"""


def read_phrases(folder: Path, manifest: Manifest, *, with_homophones: bool = False) -> pl.DataFrame | None:
    """Return an export's phrases in `READ_SCHEMA`, under the lists' own names, with those of its side files.

    The result is None if the manifest names no known format. `with_homophones` adds the entries that an export for
    speech left out because a better one has their phrase.
    """
    format = manifest.get("format")
    if not isinstance(format, str) or format not in FORMATS:
        return None

    record = load_format(format)
    try:
        _try_changed_parquet(folder, manifest)
        if isinstance(record, PlainFormat):
            phrases = record.read(folder)
        else:
            phrases = _read_target(folder, manifest, record, with_homophones)
    except _SIGNS_OF_DAMAGE:
        raise error_at(folder, None, f"is not the {format} export that lexcurate wrote. Export it again.") from None
    return with_side_files(phrases, folder, list(manifest["files"]))


def with_side_files(phrases: pl.DataFrame, folder: Path, file_names: list[str]) -> pl.DataFrame:
    """Add the spellings and ids of the side files among `file_names`. Rows for entries that are absent are ignored."""
    if SPELLINGS.name in file_names:
        spellings = SPELLINGS.read(folder).rename({"spelling": "text"})
        entries = phrases.filter(pl.col("text") == pl.col("entry")).drop("text")
        spellings = spellings.join(entries, ["list", "entry"], maintain_order="left")
        phrases = pl.concat([phrases, spellings.select(READ_SCHEMA.names())])

    if IDS.name in file_names:
        ids = IDS.read(folder).group_by("list", "entry").agg(ids="id")
        phrases = phrases.drop("ids").join(ids, ["list", "entry"], "left", maintain_order="left")
        phrases = phrases.with_columns(pl.col("ids").fill_null([]))
    return phrases


def _try_changed_parquet(folder: Path, manifest: Manifest) -> None:
    """Have another process read a Parquet file first, if it is not as it was written. Damage can make Polars abort."""
    for name, digest in manifest["files"].items():
        path = folder / Path(name).name
        if path.suffix == ".parquet" and sha256(path) != digest:
            command = [sys.executable, "-P", "-c", _TRIAL_READ, str(path)]
            if subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False).returncode:
                raise error_at(path, None, "is not a ranking that lexcurate wrote. Export it again.")


def _read_target(folder: Path, manifest: Manifest, target: Target, with_homophones: bool) -> pl.DataFrame:
    names = own_names(manifest, target.list_names) if target.list_names else {}
    phrases = target.read(folder).with_columns(pl.col("list").replace(names))
    if target.speech is None or PHRASES.name not in manifest["files"]:
        return phrases
    side_file = PHRASES.read(folder)
    if HOMOPHONES.name in manifest["files"]:
        homophones = HOMOPHONES.read(folder)  # Even if it is not wanted, so that every command refuses a damaged one.
        side_file = pl.concat([side_file, homophones]) if with_homophones else side_file
    return _mapped_back(phrases, side_file, manifest["format"], target.speech.is_one_list)


def _mapped_back(held: pl.DataFrame, side_file: pl.DataFrame, format: str, is_one_list: bool) -> pl.DataFrame:
    """Return the phrases that an export for speech holds under their entries, with each one's name and written form.

    A phrase that was added by hand is its own entry. If its file names no list, it is in one named for the format.
    """
    side_file = side_file.with_columns(pl.col("bin").cast(pl.Int64), text="phrase")
    shared = ["text"] if is_one_list or (held["list"] == NO_LIST).all() else ["list", "text"]
    known = side_file.join(held, shared, "semi", maintain_order="left")
    if known.is_empty() and len(held) and len(side_file):
        raise ValueError("The files have none of the export's phrases.")
    # In a list that minds case, "OR" must not match every "or". Any other name must match as a recogniser writes it.
    is_acronym = pl.col("phrase").str.to_uppercase() == pl.col("written")
    known = known.with_columns(phrase=pl.when(is_acronym).then("written").otherwise("phrase"))
    texts = known.with_columns(text=pl.concat_list("entry", "written", "phrase")).explode("text", empty_as_null=False)
    texts = texts.drop_nulls("text").unique(["list", "entry", "text"], keep="first", maintain_order=True)

    added = held.join(side_file, shared, "anti", maintain_order="left")
    added = added.with_columns(pl.col("list").replace(NO_LIST, format))
    no_ids = pl.lit([], READ_SCHEMA["ids"])
    return pl.concat([texts.with_columns(ids=no_ids).select(READ_SCHEMA.names()), added])
