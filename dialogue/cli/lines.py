"""For commands that answer each line of standard input with one line."""

import json
import sys
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from games.errors import InputError

Answer = tuple[dict[str, Any], str]
_CHUNK = 1 << 16


def _decoded(line: bytes) -> str:
    try:
        return line.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text.") from None


def _arrivals() -> Iterator[list[bytes]]:
    """The lines that have come so far: many from a file, one from a program that awaits each."""
    pending: list[bytes] = []
    while chunk := sys.stdin.buffer.read1(_CHUNK):  # type: ignore[union-attr]
        *whole, rest = chunk.split(b"\n")
        if whole:
            yield [b"".join([*pending, whole[0]]), *whole[1:]]
            pending = []
        pending.append(rest)
    if last := b"".join(pending):
        yield [last]


def answer_lines(
    answer: Callable[[str], Answer],
    failed: dict[str, Any],
    as_json: bool,
    prepare: Callable[[list[str]], None] = lambda _: None,
) -> None:
    """Print each line's record or its text. A bad line gets `failed`, and fails at the end.

    `prepare` sees the lines that arrived together, before any of them is answered.
    """
    from dialogue.terminal import harmless

    problems, encoding, numbers = [], sys.stdout.encoding, count(1)
    for lines in _arrivals():
        prepare([line.decode("utf-8-sig", "replace").strip() for line in lines])
        for line, number in zip(lines, numbers, strict=False):
            try:
                record, text = answer(_decoded(line))
            except InputError as error:
                problems.append(text := f"Line {number}: {error}")
                record = failed | {"error": text}
            shown = " ".join(harmless(text).splitlines()).encode(encoding, "replace")
            print(json.dumps(record) if as_json else shown.decode(encoding), flush=True)
    if problems:
        more = f" There are {len(problems)} such lines." if problems[1:] else ""
        raise InputError(problems[0] + more)
