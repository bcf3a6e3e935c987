"""For commands that answer each line of standard input with one line."""

import json
import sys
from collections.abc import Callable
from typing import Any

from games.errors import InputError

Answer = tuple[dict[str, Any], str]


def _decoded(line: bytes) -> str:
    try:
        return line.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text.") from None


def answer_lines(answer: Callable[[str], Answer], failed: dict[str, Any], as_json: bool) -> None:
    """Print each line's record or its text. A bad line gets `failed`, and fails at the end."""
    from dialogue.terminal import harmless

    problems, encoding = [], sys.stdout.encoding
    for number, line in enumerate(sys.stdin.buffer, start=1):
        try:
            record, text = answer(_decoded(line))
        except InputError as error:
            problems.append(text := f"Line {number}: {error}")
            record = failed | {"error": text}
        text = " ".join(harmless(text).splitlines()).encode(encoding, "replace").decode(encoding)
        print(json.dumps(record) if as_json else text, flush=True)
    if problems:
        more = f" There are {len(problems)} such lines." if problems[1:] else ""
        raise InputError(problems[0] + more)
