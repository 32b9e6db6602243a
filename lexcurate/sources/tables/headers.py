"""Find a table's header, and the place of each column that is wanted."""

import re
from dataclasses import dataclass
from pathlib import Path

from lexcurate.core.errors import LexcurateError, error_at
from lexcurate.core.settings import Column, ReadOptions
from lexcurate.sources.folders import stem
from lexcurate.sources.tables.grid import Row
from lexcurate.sources.tables.roles import LIST, Role, Shape, simplified


@dataclass(frozen=True)
class Headers:
    path: Path
    shape: Shape
    read_options: ReadOptions

    def is_header(self, cells: list[str]) -> bool:
        names = set(map(simplified, cells))
        return all(names.intersection(self._names(role)) for role in self.shape.roles if role.required)

    def find(self, head: list[Row]) -> Row | None:
        """Only a title may come above a header, or else an entry called `Name` would hide those before it."""
        if self.read_options.no_header:
            return None
        widest = max((_filled(cells) for _, cells in head), default=0)
        for at, (line, cells) in enumerate(head):
            if self.is_header(cells) and (at == 0 or _filled(cells) > 1 or widest == 1):
                if at and widest == 1 and head[at - 1][0] == line - 1:
                    problem = f"{''.join(cells)!r} may be a header below a title. Remove the rows above it"
                    raise error_at(self.path, line, f"{problem}, or pass --no-header {self.shape.kind}.")
                return line, cells
            if _filled(cells) >= max(widest, 2) or at > 5:
                break
        return None

    def refuse_numbers_alone(self, names: list[str] | None, head: list[Row]) -> None:
        """A lone column is otherwise taken for the text, whatever it is called."""
        main, number = self.shape.roles[:2]
        if self.shape.ordered or self.read_options.no_header or self._chosen(main):
            return
        rows = ([names] if names else []) + [cells for _, cells in head]
        name, *below = ("".join(cells).strip() for cells in rows)
        if any(_filled(cells) > 1 for cells in rows) or self.is_header([name]):
            return
        if simplified(name) in self._names(number) and all(re.fullmatch(r"[0-9.,\s]+", cell) for cell in below):
            problem = f"has only the column {name!r}, and no {main.name} column. Add one, with the header {main.name}."
            raise error_at(self.path, None, problem)

    def named_places(self, names: list[str]) -> dict[str, int]:
        simple, places = list(map(simplified, names)), dict[str, int]()
        for role in self.shape.roles:
            chosen = self._chosen(role)
            found = [simple.index(name) for name in self._names(role) if name in simple]
            found = [chosen - 1] if isinstance(chosen, int) else [at for at in found if at not in places.values()]
            if chosen == "none" and not role.required:
                continue
            if found and found[0] < len(names):
                places[role.name] = found[0]
            elif len(names) == 1 and role.required and not chosen and not places:
                places[role.name] = 0
            elif role.required or chosen:
                raise self._unclear(role, names, f"has no column {chosen!r}" if chosen else None)
        return self._with_spare(places, len(names))

    def unnamed_places(self, cells: list[str]) -> dict[str, int]:
        """For a table in which no header was found, from its fullest row."""
        places = {}
        for at, role in enumerate(self.shape.roles):
            chosen = self._chosen(role)
            if isinstance(chosen, int) and chosen <= len(cells):
                places[role.name] = chosen - 1
            elif chosen and (role.required or chosen != "none"):
                raise self._unclear(role, cells, f"has no column {chosen!r}")
            elif not chosen and (role.required or self.shape.ordered) and at not in places.values():
                places[role.name] = at
            elif role.required:
                raise self._unclear(role, cells, None)
        if not (self.shape.ordered or self.read_options.no_header or _filled(cells) == len(cells) == 1):
            raise self._unclear(self.shape.roles[0], cells, "has no header that is known")
        return places

    def _with_spare(self, places: dict[str, int], width: int) -> dict[str, int]:
        """With one column unaccounted for, and one cell, they can only be each other."""
        spare = set(range(width)) - set(places.values())
        missing = [role for role in self.shape.roles if role.name not in places and not self._chosen(role)]
        alone = self.shape.ordered and len(missing) == len(spare) == 1
        return places | {missing[0].name: spare.pop()} if alone else places

    def _chosen(self, role: Role) -> Column | None:
        return self.read_options.columns.get(role.setting or "")

    def _names(self, role: Role) -> list[str]:
        if isinstance(chosen := self._chosen(role), str):
            return [simplified(chosen)]
        own = simplified(stem(self.path))
        return role.headers.split() + [own] * (role is LIST.roles[0] and bool(own))

    def _unclear(self, role: Role, cells: list[str], problem: str | None) -> LexcurateError:
        listed = ", ".join(f"{number} {cell.strip()[:40]!r}" for number, cell in enumerate(cells[:40], 1))
        text = f"{problem or f'has no obvious {role.name} column'}. Its columns are {listed}."
        if role.setting:
            flag = "--" + role.setting.replace("_", "-")
            text += f" Name one with {flag}, or if there is no header, give its number and pass --no-header"
            text += f" {self.shape.kind}."
        if self.shape is LIST:
            text += f" For this list alone, set them under [lists.{stem(self.path)}] in lexcurate.toml."
        return error_at(self.path, None, text)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
