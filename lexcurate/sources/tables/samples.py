"""What a column holds, going by its first cells. This only ever rules a column out, or shows that a row is data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_NUMBER = re.compile(r"[-+−]?[0-9][0-9.,\s]*(?:[eE][-+]?[0-9]+)?%?")
_AMOUNT = re.compile(r"(?:0|[1-9][0-9]{0,8}|[1-9][0-9]{0,2}(?:[,\s][0-9]{3}){1,2})(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]+)?")
"""A postcode may start with a zero, and a timestamp has ten digits or more, so neither is an amount."""
_TIME = re.compile(r"[0-9]{10}|[0-9]{13}|(?:19|20)[0-9]{2}[01][0-9][0-3][0-9](?:[0-9]{6})?")
"""Seconds or milliseconds since 1970, or a date such as 20260501."""
_URL = re.compile(r"<?(?:[a-zA-Z][a-zA-Z0-9+.-]*://|urn:|www\.)\S+")
_CODE = re.compile(r"[!-~]*[0-9][!-~]*(?: [0-9:.+Z]+)?|[A-Z]{2,3}")
"""One ASCII word with a digit in it, such as Q42; a date and a time; or the code of a country or an airport."""
_LONGEST_CELL_TESTED = 200


@dataclass(frozen=True)
class Sample:
    """The cells of one column in a table's first rows, without those that are empty."""

    cells: list[str]

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], index: int) -> "Sample":
        cells = [row[index].strip().strip('"')[:_LONGEST_CELL_TESTED] for row in rows if index < len(row)]
        return cls([cell for cell in cells if cell])

    @property
    def has_numbers(self) -> bool:
        return self._are_all(_NUMBER)

    @property
    def has_amounts(self) -> bool:
        """Whether the cells could be counts or weights."""
        return self._are_all(_AMOUNT) and not self.has_times

    @property
    def has_times(self) -> bool:
        return self._are_all(_TIME)

    @property
    def has_urls(self) -> bool:
        return self._are_all(_URL)

    @property
    def has_words(self) -> bool:
        """Whether the cells are what people say or call things, and not numbers, addresses or codes."""
        return bool(self.cells) and not (self.has_numbers or self.has_urls or self._are_all(_CODE))

    def _are_all(self, pattern: re.Pattern[str]) -> bool:
        return bool(self.cells) and all(map(pattern.fullmatch, self.cells))


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None
