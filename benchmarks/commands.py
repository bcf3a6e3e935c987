# A case reads best on one line.
# ruff: noqa: E501
"""Time every command and the Python API, cold and warm, on a usual input and on ten times it.

Run: python benchmarks/commands.py [--only WORD ...]

Each figure is the wall time of a whole process. Cold is the first run, with an empty Numba cache;
warm is the same again. Base weights that are already downloaded stay so.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import count, cycle, islice
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from dialogue.rulebook_generator import generate_rulebooks
from dialogue.simulation import simulate
from games.rulebook import standard_rulebook

BIN = Path(sys.executable).parent
SCALES = (1, 10)
REPLIES = ["the bottom row, all tall", "yes", "no idea", "column b, all dark", "nope", "undo"]
QUESTIONS = ["Same, Confirm(color)", "RequestNewWinCondition()", "Same, Request(rotate())"]
API = """
import sys
from dialogue.lesson import Lesson
lesson = Lesson("quarto")
for line in sys.stdin:
    lesson.hear(line)
"""


class Case(NamedTuple):
    """A command line, in which {n} is the size and {out} a new folder, and what it reads."""

    name: str
    command: str
    size: int = 0
    typed: Callable[[int], str] = lambda size: ""


def lines(*options: str) -> Callable[[int], str]:
    return lambda size: "".join(f"{line}\n" for line in islice(cycle(options), size))


def replies(size: int) -> str:
    rows = ({"question": f"Does example {n} win?", "say": REPLIES[n % 6]} for n in range(size))
    return "".join(f"{json.dumps(row)}\n" for row in rows)


NAMING = "--iterations 30000 --runs {n} --out {out}"
CASES = [
    Case("--help", "tutee --help"),
    Case("teach: first question", "tutee teach quarto --save {out}.json"),
    Case("teach: replies", "tutee teach quarto --save {out}.json", 10, lines(*REPLIES)),
    Case("Lesson.hear: replies", "python api.py", 10, lines(*REPLIES)),
    Case("rules: a lesson's turns", "tutee rules lesson-{n}.json", 10),
    Case("replay: turns", "tutee replay lesson-{n}.json", 10),
    Case("play: moves", "tutee play connect-four --level easy", 7, lines(*"1234567", "again")),
    Case("analyse: games", "tutee analyse connect-four --seconds 0.05", 5, lines("4 4 3", "1 2")),
    Case("simulate: rulebooks", "tutee simulate rules-{n}.jsonl --informativeness 0.5", 12),
    Case("compare: rulebooks", "tutee compare rules-{n}.jsonl --repeats 1 --policy trained --policy random", 6),
    Case("understand: lines", "tutee understand", 20, replies),
    Case("say: lines", "tutee say", 20, lines(*QUESTIONS)),
    Case("corpus build: dialogues", "tutee corpus build --dialogues {n} --out {out}", 60),
    Case("corpus stats: rows", "tutee corpus stats rows-{n}.jsonl", 100),
    Case("corpus translate: entries", "tutee corpus translate --by a --out {out}.jsonl", 10, lines("yes")),
    Case("corpus rate: entries", "tutee corpus rate rows-1000.jsonl --by a --out {out}.jsonl", 10, lines("5")),
    Case("study run: replies", "tutee study run study.toml p{out} --out study", 2, lines(*REPLIES)),
    Case("corpus label: entries", "tutee corpus label study --by a --out {out}.jsonl", 2, lines("")),
    Case("study report", "tutee study report study --out {out}"),
    Case("train policy: dialogues", "tutee train policy --agent paper --dialogues {n} --out {out}", 100),
    Case("train nlu: rows", "tutee train nlu --corpus rows-{n}.jsonl --encoder rnn --epochs 1 --out {out}", 100),
    Case("train nlg: rows", "tutee train nlg --corpus rows-{n}.jsonl --epochs 1 --out {out}", 100),
    Case("evaluate nlu: rows", "tutee evaluate nlu --nlu embedded --corpus rows-{n}.jsonl --baseline rows-1000.jsonl", 100),
    Case("evaluate nlg: dialogues", "tutee evaluate nlg --dialogues {n}", 6),
    Case("reproduce --quick", "tutee reproduce --quick --out {out}"),
    Case("naming-game --help", "naming-game --help"),
    Case("naming-game run: runs", f"naming-game run {NAMING}", 2),
    Case("naming-game sweep: runs", f"naming-game sweep --rate 0.5,0.7 {NAMING}", 1),
    Case("naming-game plot", "naming-game plot naming"),
]  # fmt: skip


def run(command: str, folder: Path, typed: str = "", cache: str = "shared") -> float:
    program, *arguments = command.split()
    environment = {"TUTEE_HOME": str(folder), "NUMBA_CACHE_DIR": str(folder / "numba" / cache)}
    start = perf_counter()
    done = subprocess.run(
        [BIN / program, *arguments],
        input=typed,
        text=True,
        capture_output=True,
        cwd=folder,
        env=os.environ | environment,
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr}")
    return perf_counter() - start


def prepare(folder: Path) -> None:
    (folder / "api.py").write_text(API)
    for size in (6, 12, 60, 120):
        rulebooks = generate_rulebooks("house", size, seed=4242)
        text = "".join(f"{json.dumps(one.as_dict())}\n" for one in rulebooks)
        (folder / f"rules-{size}.jsonl").write_text(text)
    for turns in (10, 100):
        lesson = simulate(standard_rulebook("quarto"), 0.2, policy="demonstrations", turns=10)
        while len(lesson.transcript) < 2 * turns:
            lesson.receive(f"Win(row({len(lesson.transcript) % 3 + 1}), all(tall))")
        lesson.save(folder / f"lesson-{turns}.json")
    run("tutee corpus build --dialogues 120 --out corpus", folder)
    rows = (folder / "corpus" / "train.jsonl").read_text().splitlines(keepends=True)
    for size in (100, 1000):
        (folder / f"rows-{size}.jsonl").write_text("".join(rows[:size]))
    run("tutee study new study.toml", folder)
    run("naming-game run --iterations 3000 --runs 2 --out naming", folder)


def timings(case: Case, folder: Path, numbers: Iterator[int]) -> Iterator[float]:
    """Cold, warm, and warm at ten times the size."""
    cache = f"cache-{next(numbers)}"
    for scale in (SCALES[0], *SCALES)[: 3 if case.size else 2]:
        command = case.command.format(n=case.size * scale, out=f"out{next(numbers)}")
        yield run(command, folder, case.typed(case.size * scale), cache)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", default=[""], help="Words in the names to time.")
    words, numbers = parser.parse_args().only, count()
    with tempfile.TemporaryDirectory() as scratch:
        prepare(folder := Path(scratch))
        print("| Command | Usual size | Cold, s | Warm, s | Ten times, s |\n|---|---|---|---|---|")
        for case in (case for case in CASES if any(word in case.name for word in words)):
            seconds = [f"{took:.2f}" for took in timings(case, folder, numbers)] + [""]
            print(f"| {case.name} | {case.size or ''} | {' | '.join(seconds[:3])} |", flush=True)


if __name__ == "__main__":
    main()
