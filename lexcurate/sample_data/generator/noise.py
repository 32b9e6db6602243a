"""Lists of the world's entities, with the faults of mined ones."""

from random import Random

from lexcurate.sample_data.generator import vocabulary
from lexcurate.sample_data.generator.entities import World

_COVERAGE = 0.94
_DAMAGED_SHARE = 0.12
_MISFILED_SHARE = 0.025


def mine_list(rng: Random, world: World, kind: str) -> list[str]:
    """Return most entities of one kind, mixed with junk, sorted."""
    names = world[kind].names
    entries = {name for name in names if kind == "genre" or rng.random() < _COVERAGE}
    entries.update(vocabulary.AWKWARD[kind], vocabulary.COMMON_JUNK[kind])
    for _ in range(int(len(names) * _DAMAGED_SHARE)):
        entries.add(_damaged(rng, _pick(rng, world, kind), kind))
    other_kinds = [other for other in world if other != kind]
    for _ in range(int(len(names) * _MISFILED_SHARE)):
        entries.add(_pick(rng, world, rng.choice(other_kinds)))
    return sorted(entries)


def misspell(rng: Random, name: str) -> str:
    """Drop or double one letter."""
    positions = [position for position, character in enumerate(name) if position and character.isalpha()]
    if not positions:
        return name
    at = rng.choice(positions)
    return name[:at] + name[at] * rng.choice((0, 2)) + name[at + 1 :]


def _pick(rng: Random, world: World, kind: str) -> str:
    """Pick any entity, with a lean to the popular ones, which more pages mention."""
    return world[kind].draw(rng) if rng.random() < 0.25 else rng.choice(world[kind].names)


def _damaged(rng: Random, name: str, kind: str) -> str:
    faults = (
        (3, rng.choice((name.lower(), name.upper()))),
        (4, misspell(rng, name)),
        (1, _repunctuated(name)),
        (4, f"{name} {rng.choice(vocabulary.QUALIFIERS[kind])}"),
        (2, rng.choice(vocabulary.MARKUP).format(name)),
        (1, _mojibake(name)),
        (1, rng.choice((str(rng.randrange(2030)), f"{rng.randrange(1, 100)}. {name}"))),
        (1, rng.choice(vocabulary.PAGE_TITLES).format(name)),
        (2, _fragment(rng, name)),
    )
    return rng.choices([text for _, text in faults], [weight for weight, _ in faults])[0]


def _repunctuated(name: str) -> str:
    if name.startswith("The "):
        return f"{name.removeprefix('The ')}, The"
    return name.replace("'", "\N{RIGHT SINGLE QUOTATION MARK}").replace("-", " ").replace(" and ", " & ")


def _mojibake(name: str) -> str:
    """Read UTF-8 as Windows-1252, adding an accent first so that it shows."""
    return name.replace("e", "é", 1).encode().decode("cp1252", errors="replace")


def _fragment(rng: Random, name: str) -> str:
    parts = name.split()
    return " ".join(rng.choice((parts[:-1], parts[1:]))) or name
