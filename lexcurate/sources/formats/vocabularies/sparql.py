"""The results of a SPARQL query, in TSV, JSON or XML, as a table with a column `?name` for each variable.

A cell is a term's own text, without its quotes, brackets, language or datatype. pyoxigraph's parser of results is not
used, as it refuses a whole file for one IRI that is not quite valid, and public endpoints return many.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lexcurate.core.display import some_of
from lexcurate.core.errors import error_at
from lexcurate.core.read_options import Column, ReadOptions
from lexcurate.sources.file_names import suffix
from lexcurate.sources.formats.base import Format, require_text
from lexcurate.sources.formats.json_files import JsonCursor, document_start
from lexcurate.sources.formats.text_files import first_lines, read_item_lines
from lexcurate.sources.formats.vocabularies.wikidata import UNLABELLED
from lexcurate.sources.formats.vocabularies.xml_files import XmlReader, root_name
from lexcurate.sources.read_report import ReadReport
from lexcurate.sources.tables.grid import Grid, batches_from_rows
from lexcurate.sources.tables.headers import ColumnFinder
from lexcurate.sources.tables.roles import LIST, simplify_name

_TITLE = "SPARQL results"
_MOST_VARIABLES = 1000
_VARIABLE = re.compile(r"\?\w+")
_REQUOTED = re.compile(r'"(?:""|<|\?)(?:[^"]|"")*+"')
"""A term or a variable that a spreadsheet has saved, with quotes of its own around it."""
_WITHOUT_QUOTES = re.compile(r"(?P<text>.+)@(?P<language>[a-z]{2,3}(?:-[A-Za-z]+)*)")
"""A text that a spreadsheet has opened, taking its quotes off and leaving its language."""
_TSV_TERM = re.compile(r"""<(?P<iri>.*)>|(?P<quote>["'])(?P<text>.*)(?P=quote)(?:@(?P<language>[\w-]+)|\^\^\S+)?""")
_ESCAPE = re.compile(r"""(?:\\u[0-9A-Fa-f]{4})+|\\U00(?:0[0-9A-Fa-f]|10)[0-9A-Fa-f]{4}|\\[tbnrf"'\\]""")
_ESCAPED = {"t": "\t", "b": " ", "n": "\n", "r": "\n", "f": " "}
_ITEM_NUMBER = re.compile(r"[QPL][0-9]+|t[0-9]+|https?://www\.wikidata\.org/\.well-known/genid/\w+")
"""What Wikidata's label service gives, with no language, for an item that has no label or a value that is unknown."""


class _Term(NamedTuple):
    text: str
    language: str = ""


_Solution = tuple[int, dict[str, _Term]]
"""A line, and the term of each variable that is bound there."""


def _as_grid(finder: ColumnFinder, variables: list[str], solutions: Iterable[_Solution], report: ReadReport) -> Grid:
    """Return the table. `variables` has no question marks, and must be filled by the time of the first solution."""
    path = finder.path
    column_names: list[str] = []

    def read_rows() -> Iterator[tuple[int, list[str]]]:
        languages: set[str] = set()
        for line, terms in solutions:
            if not column_names:
                column_names.extend(_column_names(path, variables))
            numbers = [name for name, term in terms.items() if _stands_for_a_label(name, term)]
            if numbers:
                report.warn(UNLABELLED)
            languages.update(term.language.partition("-")[0].lower() for term in terms.values())
            cells = [terms[name].text if name in terms and name not in numbers else "" for name in variables]
            yield line, [require_text(path, line, cell) for cell in cells]

        if len(tags := sorted(languages - {"", "mul"})) > 1:
            report.warn(f"has texts in several languages ({some_of(tags)}), and all are read. Filter in the query.")

    grid = Grid(_TITLE, batches_from_rows(read_rows()), column_names=column_names)
    if grid.first_rows() and finder.kind is LIST:
        grid.declared_columns = _columns_of_one_thing(column_names, finder.picked(LIST.main_role))
    return grid


def _columns_of_one_thing(column_names: list[str], picked: Column | None) -> dict[str, str]:
    """Return the settings for a result that follows the custom of `?city`, `?cityLabel` and `?cityAltLabel`."""
    things = [name for name in column_names if f"{name}Label" in column_names]
    if picked:
        things = [name for name in things if simplify_name(f"{name}Label") == simplify_name(str(picked))]
    if len(things) != 1:
        return {}

    (thing,) = things
    labels = {name for name in column_names if name.endswith("Label")} - {f"{thing}AltLabel"}
    if not picked and len(labels) > 1 and thing != column_names[0]:
        return {}
    columns = {"entry_column": f"{thing}Label", "id_column": thing, "synonym_column": f"{thing}AltLabel"}
    return {setting: name for setting, name in columns.items() if name in column_names}


def _column_names(path: Path, variables: list[str]) -> list[str]:
    if not 0 < len(variables) <= _MOST_VARIABLES:
        raise error_at(path, None, f"must name from 1 to {_MOST_VARIABLES:,} variables before its results.")
    return [f"?{require_text(path, None, name)}" for name in variables]


def _stands_for_a_label(variable: str, term: _Term) -> bool:
    return variable.endswith("Label") and not term.language and bool(_ITEM_NUMBER.fullmatch(term.text))


def _is_tsv(path: Path, options: ReadOptions) -> bool:
    """Return whether the header is variables. One alone could be an entry, unless a term follows it."""
    header, *rows = first_lines(path, options) or [""]
    if not header.lstrip('" ').startswith("?"):
        return False
    are_variables = [bool(_VARIABLE.fullmatch(cell)) for cell in _cells_of(header)]
    has_terms = any(_TSV_TERM.fullmatch(cell) for row in rows for cell in _cells_of(row))
    return are_variables[0] and (has_terms or (len(are_variables) > 1 and all(are_variables)))


def _cells_of(text: str) -> list[str]:
    return [_without_added_quotes(cell.strip()) for cell in text.rstrip().split("\t")]


def _without_added_quotes(cell: str) -> str:
    """Return a cell as it was before a spreadsheet quoted it. A text such as "?" or "<b>" keeps its own quotes."""
    if not _REQUOTED.fullmatch(cell):
        return cell
    inside = cell[1:-1].replace('""', '"')
    is_term = inside.startswith('"') or _VARIABLE.fullmatch(inside) or re.fullmatch(r"<\w+:.*>", inside)
    return inside if is_term else cell


def _open_tsv(finder: ColumnFinder, report: ReadReport) -> Grid:
    path = finder.path
    variables: list[str] = []

    def read_solutions() -> Iterator[_Solution]:
        for batch in read_item_lines(path, finder.options, report):
            for line, text in batch.iter_rows():
                cells = _cells_of(text)
                if not variables:
                    variables.extend(cell.removeprefix("?") for cell in cells if text.strip())
                elif len(cells) > len(variables):
                    raise error_at(path, line, "has more cells than there are variables. Write a tab in a text as \\t.")
                elif cells[0] != f"?{variables[0]}":  # The pages of a result may have been joined end to end.
                    yield line, dict(zip(variables, map(_parse_term, cells), strict=False))

    return _as_grid(finder, variables, read_solutions(), report)


def _parse_term(cell: str) -> _Term:
    """Return the term in a cell. A number, a truth value and a blank node stay as they are."""
    term = _TSV_TERM.fullmatch(cell)
    if not term:
        tagged = _WITHOUT_QUOTES.fullmatch(cell)
        return _Term(tagged["text"], tagged["language"]) if tagged else _Term(cell)
    text = term["iri"] or term["text"] or ""
    return _Term(_ESCAPE.sub(_unescape, text) if "\\" in text else text, term["language"] or "")


def _unescape(escape: re.Match[str]) -> str:
    kind = escape[0][1]
    if kind == "U":
        return chr(int(escape[0][2:], 16))
    if kind == "u":  # Java writes a character beyond U+FFFF as two of these.
        return bytes.fromhex(escape[0].replace("\\u", "")).decode("utf-16-be", "surrogatepass")
    return _ESCAPED.get(kind, kind)


def _is_json(path: Path, options: ReadOptions) -> bool:
    if suffix(path) == ".srj":
        return True
    start = document_start(path, options.encoding)
    return isinstance(_field(start, "head", "vars"), list) or isinstance(_field(start, "results", "bindings"), list)


def _field(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _open_json(finder: ColumnFinder, report: ReadReport) -> Grid:
    path = finder.path
    encoding = finder.options.encoding
    variables = _field(document_start(path, encoding), "head", "vars") or _variables_at_end(path, encoding)
    if not isinstance(variables, list) or not all(isinstance(name, str) for name in variables):
        raise error_at(path, None, "has no variables under head.vars, as the results of a SELECT query have.")
    return _as_grid(finder, variables, _read_json_solutions(JsonCursor(path, encoding), {}), report)


def _variables_at_end(path: Path, encoding: str) -> Any:
    """Return the variables of a file whose head comes after its results, which takes a pass of its own."""
    other_members: dict[str, Any] = {}
    for _ in _read_json_solutions(JsonCursor(path, encoding), other_members):
        pass
    return _field(other_members, "head", "vars")


def _read_json_solutions(cursor: JsonCursor, other_members: dict[str, Any]) -> Iterator[_Solution]:
    """Yield the solutions one by one, and put the rest of the document in `other_members`."""
    if cursor.peek() != "{":
        raise error_at(cursor.path, cursor.line, "is not an object with head and results, as SPARQL results are.")
    for key in cursor.members():
        if key != "results" or cursor.peek() != "{":
            other_members[key] = cursor.value()
            continue
        for inner_key in cursor.members():
            if inner_key == "bindings" and cursor.peek() == "[":
                yield from (_json_solution(cursor) for _ in cursor.items())
            else:
                cursor.value()
    cursor.require_end()


def _json_solution(cursor: JsonCursor) -> _Solution:
    line = cursor.line
    bindings = cursor.value()
    if not isinstance(bindings, dict) or not all(isinstance(_field(term, "value"), str) for term in bindings.values()):
        raise error_at(cursor.path, line, "has a result that is not a term with a text `value` for each variable.")
    return line, {name: _Term(term["value"], str(term.get("xml:lang") or "")) for name, term in bindings.items()}


class _XmlResults(XmlReader):
    """Gathers the variables and the solutions of a document."""

    def __init__(self, path: Path, encoding: str) -> None:
        super().__init__(path, encoding)
        self.variables: list[str] = []
        self._finished: list[_Solution] = []
        self._solution: _Solution = (0, {})
        self._variable = ""
        self._language = ""
        self._texts: list[str] = []

    def solutions(self) -> Iterator[_Solution]:
        for _ in self.steps():
            yield from self._finished
            self._finished.clear()

    def on_start(self, name: str, attributes: dict[str, str]) -> None:
        self._texts = []
        self._language = attributes.get("xml:lang", "")
        match name.rpartition(":")[2]:
            case "variable" if not self._solution[0]:
                self.variables.append(attributes.get("name", ""))
            case "result":
                self._solution = (self.line, {})
            case "binding":
                self._variable = attributes.get("name", "")

    def on_text(self, text: str) -> None:
        self._texts.append(text)

    def on_end(self, name: str) -> None:
        match name.rpartition(":")[2]:
            case "uri" | "literal" | "bnode":
                self._solution[1][self._variable] = _Term("".join(self._texts), self._language)
            case "result":
                self._finished.append(self._solution)


def _is_xml(path: Path, options: ReadOptions) -> bool:
    return suffix(path) == ".srx" or root_name(path) == "sparql"


def _open_xml(finder: ColumnFinder, report: ReadReport) -> Grid:
    if root_name(finder.path) != "sparql":
        raise error_at(finder.path, None, "does not start with <sparql>, as the results of a query do.")
    results = _XmlResults(finder.path, finder.options.encoding)
    return _as_grid(finder, results.variables, results.solutions(), report)


SPARQL_TSV = Format("sparql-tsv", _TITLE, {".tsv", ".tab", ".txt"}, _is_tsv, open_table=_open_tsv)
SPARQL_JSON = Format("sparql-json", _TITLE, {".srj", ".json"}, _is_json, open_table=_open_json)
SPARQL_XML = Format("sparql-xml", _TITLE, {".srx", ".xml"}, _is_xml, open_table=_open_xml)
