"""Seeded damage to a valid sample, to check that a parser gives a result or a `LexcurateError` for any bytes.

`FUZZ_TIMES=100` runs a hundred times as many rounds, and `FUZZ_SEED=word` runs other ones.
"""

import io
import json
import os
import random
import re
import signal
import traceback
import zipfile
from contextlib import contextmanager, suppress

import pytest

from lexcurate import LexcurateError

ROUNDS = [pytest.param(1, id="few"), pytest.param(12, id="many", marks=pytest.mark.slow)]
"""Values for a test's parameter, so that it runs briefly in the default suite and for longer in the slow one."""
CPU_SECONDS_OF_A_HANG = 20
DEPTH = 3000  # More than Python's limit on recursion.

NUMBERS = [b"0", b"-1", b"0.5", b"1e39", b"1e308", b"1e999", b"-1e999", b"1e-999", b"NaN", b"Infinity", b"-inf"]
NUMBERS += [b"4294967296", b"9223372036854775807", b"18446744073709551616", b"9" * 400, b"9" * 5000]
NUMBERS += [b"0x1F", b"1_0", "²".encode(), "٣".encode()]
MARKS = [bytes([byte]) for byte in b"\0\t\n\r\x0b\x1b\x1f \"'\\,;|:=#&*!?@$%^~<>[]{}()-./"]
MARKS += [b"", b"\r\n", b"\n\n", b"\xff", b"\xc3", b"\xed\xa0\x80", b"\xef\xbb\xbf", b"\xff\xfe", b"\x1f\x8b"]
MARKS += [b"\\ud800", b"\\u0000", b"\\U00110000", b"&#0;", b"..", b"null", b"true", b"[]", b"{}", b'""', b"^.*$"]
MARKS += [text.encode() for text in ("\u2028", "\x85", "\u0301", "\u202e", "İ", "青", "😀")]
NESTS = [b"[" * DEPTH + b"]" * DEPTH, b'{"a":' * DEPTH + b"1" + b"}" * DEPTH, b"(" * DEPTH + b")" * DEPTH]
NESTS += [b"<a>" * DEPTH + b"</a>" * DEPTH, b"a." * DEPTH + b"a", b"x" * 20_000, b" " * 20_000]
JSON_VALUES = [None, True, 0, -1, 0.5, 2**64, 10**400, 1e308, float("nan"), float("inf"), "", " ", "x", "\ud800", "\0"]
JSON_VALUES += ["../x", "x" * 20_000, [], [None], [1], ["x"], [[]], [{}], {}, {"x": 1}, {"": None}]


def check_parser(parse, sample, rounds=10):
    """Fail unless `parse` takes `sample`, and returns or raises a `LexcurateError` for each mutation of it.

    `parse` takes bytes. The failure has one input for each line of code that raised something else. Return
    what `parse` gives for the sample itself.
    """
    result = parse(sample)
    faults = {}
    for data in mutations(sample, rounds):
        try:
            with _stopped_if_it_hangs(), suppress(LexcurateError):
                parse(data)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # A panic of Polars is no `Exception`.
            faults.setdefault(_origin(error), f"{error!r:.300}\n    for {_shortened(data)}")
    assert not faults, "\n".join(f"{origin}: {fault}" for origin, fault in faults.items())
    return result


def mutations(sample, rounds):
    """Yield `rounds` damaged copies of `sample`, times `FUZZ_TIMES`. They are the same in every run."""
    chance = random.Random(os.environ.get("FUZZ_SEED", "").encode() + sample)
    for _ in range(rounds * int(os.environ.get("FUZZ_TIMES", "1"))):
        data = sample
        for _ in range(chance.choice([1, 1, 1, 2, 4])):
            data = _mutate(data, chance)
        yield data


def _mutate(data, chance):
    """Damage the bytes, or else what they hold, which gets past the checks of syntax."""
    if chance.random() < 0.7 and data.startswith(b"PK"):
        with suppress(Exception):  # An earlier round may have broken the archive, in any way.
            return _mutate_zip_member(data, chance)
    if chance.random() < 0.6:
        with suppress(ValueError, RecursionError, IndexError):
            return _mutate_json(data, chance)
    mutate = chance.choices([_replace_word, _replace_number, _mutate_lines, _mutate_bytes], [4, 2, 2, 3])[0]
    return mutate(data, chance)


def _replace_word(data, chance):
    words = re.findall(rb"\w+", data)
    return _replace_match(data, rb"\w+|\W", chance.choice([MARKS, MARKS, NUMBERS, NESTS, words or MARKS]), chance)


def _replace_number(data, chance):
    if chance.random() < 0.2:  # All of them, so that their sum is extreme too.
        return re.sub(rb"\b\d[\d.]*", chance.choice(NUMBERS), data, count=50)
    return _replace_match(data, rb"\d[\d.]*", NUMBERS, chance)


def _replace_match(data, pattern, replacements, chance):
    spans = [match.span() for match in re.finditer(pattern, data)]
    start, end = chance.choice(spans or [(0, 0)])
    return data[:start] + chance.choice(replacements) + data[end:]


def _mutate_lines(data, chance):
    lines = data.split(b"\n")
    index = chance.randrange(len(lines))
    line = lines[index]
    other = chance.choice(lines)
    lines[index : index + 1] = chance.choice(
        [[], [line, line], [other], [line + other], [b"  " + line], [line.strip()]]
    )
    return b"\n".join(lines)


def _mutate_bytes(data, chance):
    start = chance.randint(0, len(data))
    before, after = data[:start], data[start:]
    noise = chance.randbytes(chance.choice([1, 1, 4, 60]))
    inserted = before + chance.choice(MARKS) + after
    overwritten = before + noise + after[len(noise) :]
    return chance.choice([before, after, noise, inserted, inserted, overwritten, overwritten, before + after[3:]])


def _mutate_json(data, chance):
    """Replace or remove one value of a JSON document, or of a line of JSON Lines."""
    try:
        documents = [json.loads(data)]
    except ValueError:
        documents = [json.loads(line) for line in data.splitlines()]
    container, key = chance.choice(list(_slots(documents)))
    if chance.random() < 0.15:
        del container[key]
    else:
        container[key] = chance.choice(JSON_VALUES)
    return "".join(json.dumps(document) + "\n" for document in documents).encode()


def _slots(value):
    """Yield the container and the key of every value inside `value`."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _slots(value[key])


def _mutate_zip_member(data, chance):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(packed, "w") as target:
        chosen = chance.choice(source.namelist())
        for member in source.infolist():
            content = source.read(member)
            target.writestr(member, _mutate(content, chance) if member.filename == chosen else content)
    return packed.getvalue()


class Hang(BaseException):
    """No `Exception`, so that a parser cannot take it for bad input."""


@contextmanager
def _stopped_if_it_hangs():
    def stop(*_):
        raise Hang(f"no end after {CPU_SECONDS_OF_A_HANG} s of CPU")

    previous = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS_OF_A_HANG)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


def _origin(error):
    """Return the last line of the package that the error passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [
        frame for frame in frames if f"{os.sep}lexcurate{os.sep}" in frame.filename and "site-" not in frame.filename
    ]
    frame = (ours or frames)[-1]
    return f"{frame.filename}:{frame.lineno}"


def _shortened(data):
    """Return the bytes as a Python expression, with each long run as a product."""
    return re.sub(r"(.{1,6}?)\1{40,}", lambda run: f"' + b'{run[1]}' * {len(run[0]) // len(run[1])} + b'", repr(data))
