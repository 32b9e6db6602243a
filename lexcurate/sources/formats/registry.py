"""Every format that is read, and which of them a file is in.

The user's setting decides, or else the file's ending, and among the formats with that ending, what the file declares.
"""

from pathlib import Path

from lexcurate.core.errors import LexcurateError, error_at, suggestion
from lexcurate.core.read_options import ReadOptions
from lexcurate.sources.file_names import is_gzipped, suffix
from lexcurate.sources.formats.assistants.alexa import ALEXA
from lexcurate.sources.formats.assistants.dialogflow import DIALOGFLOW
from lexcurate.sources.formats.assistants.google_speech import GOOGLE_SPEECH
from lexcurate.sources.formats.assistants.hassil import HASSIL
from lexcurate.sources.formats.assistants.lex import LEX
from lexcurate.sources.formats.assistants.mindmeld import MINDMELD, MINDMELD_QUERIES
from lexcurate.sources.formats.assistants.rasa import RASA
from lexcurate.sources.formats.assistants.snips import SNIPS
from lexcurate.sources.formats.assistants.synonym_rows import ALEXA_ROWS, SYNONYM_ROWS
from lexcurate.sources.formats.base import Format
from lexcurate.sources.formats.counted_lines import COUNTED
from lexcurate.sources.formats.csv_files import CSV_FORMAT
from lexcurate.sources.formats.documents.by_key import LISTS_BY_KEY, SYNONYMS_BY_KEY
from lexcurate.sources.formats.documents.tables import COLUMNS_BY_KEY, JSON_TABLE, YAML_TABLE
from lexcurate.sources.formats.json_lines import JSON_LINES_FORMAT
from lexcurate.sources.formats.not_data import refuse_stand_in
from lexcurate.sources.formats.own_exports.hotwords import HOT_WORDS
from lexcurate.sources.formats.own_exports.rankings import RANKING_CSV, RANKING_PARQUET, REVIEW_XLSX
from lexcurate.sources.formats.own_exports.speech import SPEECH
from lexcurate.sources.formats.parquet_files import PARQUET
from lexcurate.sources.formats.search_exports import ANALYTICS
from lexcurate.sources.formats.taggers.gate import GATE, LST
from lexcurate.sources.formats.taggers.spacy import EXPORTED_SPACY, SPACY
from lexcurate.sources.formats.text_files import PLAIN_LINES, TSV_FORMAT, VERBATIM
from lexcurate.sources.formats.vocabularies.obo import OBO
from lexcurate.sources.formats.vocabularies.skos import VOCABULARY
from lexcurate.sources.formats.vocabularies.sparql import SPARQL_JSON, SPARQL_TSV, SPARQL_XML
from lexcurate.sources.formats.xlsx_files import XLSX
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import LIST, LOG, InputKind

FORMATS = (
    # A file beside its own says what this is, whatever it declares.
    SPEECH,
    # Assistants.
    RASA,
    MINDMELD,
    MINDMELD_QUERIES,
    DIALOGFLOW,
    ALEXA,
    LEX,
    GOOGLE_SPEECH,
    SNIPS,
    HASSIL,
    SYNONYM_ROWS,
    ALEXA_ROWS,
    # Taggers.
    EXPORTED_SPACY,
    SPACY,
    GATE,
    LST,
    # Vocabularies.
    VOCABULARY,
    OBO,
    SPARQL_TSV,
    SPARQL_JSON,
    SPARQL_XML,
    # lexcurate's own exports.
    RANKING_CSV,
    RANKING_PARQUET,
    REVIEW_XLSX,
    HOT_WORDS,
    # Tables and lines.
    JSON_LINES_FORMAT,
    JSON_TABLE,
    YAML_TABLE,
    LISTS_BY_KEY,
    SYNONYMS_BY_KEY,
    COLUMNS_BY_KEY,
    PARQUET,
    XLSX,
    ANALYTICS,
    TSV_FORMAT,
    CSV_FORMAT,
    COUNTED,
    PLAIN_LINES,
    VERBATIM,
)
"""The first that a file has the ending of, and declares, is its format. So the most general come last."""

_PACKED = {".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar"}
_UNREAD = {".xml", ".html", ".htm", ".xls", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".rtf"}
"""With `_PACKED`, the endings of files that would give nonsense as plain lines."""
_BINARY = {".xlsx", ".parquet"}
_KNOWN_ENDINGS = {*_PACKED, *_UNREAD, *(ending for format in FORMATS for ending in format.endings)}


def format_of(path: Path, kind: InputKind, options: ReadOptions) -> Format:
    """Return the format that a file is to be read in, as one kind of input."""
    refuse_stand_in(path)
    formats = formats_for(kind)
    if options.read_as:
        if options.read_as not in formats:
            advice = suggestion(options.read_as, formats) or f" The formats for {kind.name}: {', '.join(formats)}."
            raise error_at(path, None, f"cannot be read as {options.read_as!r}.{advice}")
        return formats[options.read_as]

    ending = suffix(path) if suffix(path) in _KNOWN_ENDINGS else ".txt"
    if ending in _BINARY and is_gzipped(path):
        raise error_at(path, None, "is packed twice. Unpack it first.")
    candidates = [format for format in formats.values() if ending in format.endings]
    for format in candidates:
        if format.is_declared_by is None or format.is_declared_by(path, options):
            return format
    raise _no_format(path, candidates)


def open_grid(finder: ColumnFinder, report: ReadReport, format: Format | None = None) -> Grid:
    """Return a file that is a table or plain lines. `format` saves finding that again."""
    format = format or format_of(finder.path, finder.kind, finder.options)
    assert format.open_table
    report.found["read_as"] = format.name
    return format.open_table(finder, report)


def formats_for(kind: InputKind) -> dict[str, Format]:
    """Return the formats that can hold a kind of input, by name."""
    return {
        format.name: format
        for format in FORMATS
        if format.open_table or (kind is LIST and format.read_lists) or (kind is LOG and format.read_utterances)
    }


def _no_format(path: Path, candidates: list[Format]) -> LexcurateError:
    if suffix(path) in _PACKED:
        return error_at(path, None, "is an archive. Unpack it, and name the files in it. Only .gz is read as it is.")
    problem = "is not plain lines or a table that can be read"
    if candidates:
        problem = f"is in none of the formats that are read from {suffix(path)}"
        problem += f" ({', '.join(format.title for format in candidates)})"
    return error_at(
        path, None, f"{problem}. Save it as .txt, .csv, .tsv, .json or .jsonl (gzipped or not), .xlsx or .parquet."
    )
