# A case reads best on one line.
# ruff: noqa: E501
"""Time every command and the Python API, cold and warm, on a small input and on ten times it.

Run: python benchmarks/commands.py [--only WORD ...] [--skip WORD ...]

Each figure is the wall time of a whole process. Cold is the first run, with an empty Numba cache;
warm is the same again. Base weights that are already downloaded stay so.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import count, cycle, islice
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from dialogue.corpus.building import rows_of
from dialogue.corpus.simulation import simulate as dialogue
from dialogue.lesson import Lesson
from dialogue.rulebook_generator import generate_rulebooks

BIN = Path(sys.executable).parent
SCALES = (1, 10)
REPLIES = ["the bottom row, all tall", "yes", "no idea", "column b, all dark", "nope", "undo"]
QUESTIONS = ["Same, Confirm(color)", "RequestNewWinCondition()", "Same, Request(rotate())"]
SCRIPTS = {
    "hear.py": """
from dialogue.lesson import Lesson
lesson = Lesson("quarto")
for line in sys.stdin:
    lesson.hear(line)
""",
    "receive.py": """
from dialogue.lesson import Lesson
lesson = Lesson("quarto")
for line in sys.stdin:
    lesson.receive(line)
    lesson.save("received.json")
""",
    "population.py": """
from naming_game.population import Population
population = Population()
population.step(int(sys.argv[1]))
population.measure()
""",
}
MEANINGS = [
    "Win(row(1), all(tall))",
    "Affirm()",
    "Unknown()",
    "Win(column(b), all(dark))",
    "Negate()",
]


class Case(NamedTuple):
    """A command line, in which {n} is the size and {out} a new folder, and what it reads."""

    name: str
    command: str
    size: int = 0
    typed: Callable[[int], str] = lambda size: ""
    long: bool = False


def lines(*options: str) -> Callable[[int], str]:
    return lambda size: "".join(f"{line}\n" for line in islice(cycle(options), size))


def replies(size: int) -> str:
    rows = ({"question": f"Does example {n} win?", "say": REPLIES[n % 6]} for n in range(size))
    return "".join(f"{json.dumps(row)}\n" for row in rows)


NAMING = "--iterations 10000 --runs {n} --out {out}"
CASES = [
    Case("`tutee --help`", "tutee --help"),
    Case("`tutee`, the menu", "tutee"),
    Case("`teach`, to its first question", "tutee teach quarto --save {out}.json"),
    Case("`teach`, default NLU: replies", "tutee teach quarto --save {out}.json", 10, lines(*REPLIES)),
    Case("`teach --nlu embedded`: replies", "tutee teach quarto --nlu embedded --save {out}.json", 10, lines(*REPLIES)),
    Case("`rules`: turns", "tutee rules lesson-{n}.json", 10),
    Case("`replay`: turns", "tutee replay lesson-{n}.json", 10),
    Case("`play`: moves", "tutee play connect-four", 8, lines(*"4435261", "again")),
    Case("`analyse --seconds 0.05`: games", "tutee analyse connect-four --seconds 0.05", 4, lines("4 4 3", "1 2")),
    Case("`simulate`: rulebooks", "tutee simulate rules-{n}.jsonl --informativeness 0.5", 3),
    Case("`compare`: rulebooks", "tutee compare rules-{n}.jsonl --repeats 1 --policy trained --policy random", 2),
    Case("`understand`, default NLU: lines", "tutee understand", 10, replies),
    Case("`say`: lines", "tutee say", 20, lines(*QUESTIONS)),
    Case("`train policy --agent paper`: dialogues", "tutee train policy --agent paper --dialogues {n} --out {out}", 40),
    Case("`train nlu --encoder rnn`, an epoch: rows", "tutee train nlu --corpus rows-{n}.jsonl --encoder rnn --epochs 1 --out {out}", 100),
    Case("`train nlg`, an epoch: rows", "tutee train nlg --corpus rows-{n}.jsonl --epochs 1 --out {out}", 100),
    Case("`evaluate nlu --nlu embedded`: rows", "tutee evaluate nlu --nlu embedded --corpus rows-{n}.jsonl --baseline rows-1000.jsonl", 100),
    Case("`evaluate nlg`: dialogues", "tutee evaluate nlg --dialogues {n}", 6),
    Case("`corpus build`: dialogues", "tutee corpus build --dialogues {n} --jobs 2 --out {out}", 60),
    Case("`corpus stats`: rows", "tutee corpus stats rows-{n}.jsonl", 100),
    Case("`corpus translate`: entries", "tutee corpus translate --by a --out {out}.jsonl", 10, lines("yes")),
    Case("`corpus rate`: answers", "tutee corpus rate rows-1000.jsonl --by a --out {out}.jsonl", 10, lines("5")),
    Case("`corpus label`: entries", "tutee corpus label study-20 --by a --out {out}.jsonl", 2, lines("")),
    Case("`corpus merge`: entries", "tutee corpus merge translated-{n}.jsonl --out {out}.jsonl", 10),
    Case("`study new`", "tutee study new {out}.toml"),
    Case("`study run`, default NLU: replies", "tutee study run study.toml p1 --out {out}", 2, lines(*REPLIES)),
    Case("`study report`: replies", "tutee study report study-{n} --out {out}", 2),
    Case("`reproduce --quick`", "tutee reproduce --quick --out {out}"),
    Case("`naming-game --help`", "naming-game --help"),
    Case("`naming-game run`: runs", f"naming-game run {NAMING}", 2),
    Case("`naming-game sweep` of two points: runs", f"naming-game sweep --rate 0.5,0.7 {NAMING}", 1),
    Case("`naming-game plot`: runs", "naming-game plot naming-{n}", 2),
    Case("`naming-game reproduce --quick`", "naming-game reproduce --quick --out {out}", long=True),
    Case("`Lesson.hear`, default NLU: replies", "python hear.py", 10, lines(*REPLIES)),
    Case("`Lesson.receive` and `save`: replies", "python receive.py", 10, lines(*MEANINGS)),
    Case("`Population.step`: iterations", "python population.py {n}", 10_000),
]  # fmt: skip
# The files that cases read, by a word of their command: how to make each, and at which size.
INPUTS = {
    "translated-": Case("", "tutee corpus translate --by a --out translated-{n}.jsonl", 10, lines("yes")),
    "study-": Case("", "tutee study run study.toml p1 --out study-{n}", 2, lines(*REPLIES)),
    "naming-": Case("", "naming-game run --iterations 3000 --runs {n} --out naming-{n}", 2),
}  # fmt: skip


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
        print(f"{command} failed:\n{done.stderr}", file=sys.stderr)
        return math.nan
    return perf_counter() - start


def prepare(folder: Path, cases: list[Case]) -> None:
    """Write the files that these cases read."""
    arguments = " ".join(case.command.partition(" ")[2] for case in cases)
    for name, script in SCRIPTS.items():
        (folder / name).write_text(f"import sys{script}")
    for size in (2, 3, 20, 30):
        rulebooks = generate_rulebooks("house", size, seed=4242)
        text = "".join(f"{json.dumps(one.as_dict())}\n" for one in rulebooks)
        (folder / f"rules-{size}.jsonl").write_text(text)
    for turns in (10, 100) if "lesson-" in arguments else ():
        lesson = Lesson("quarto")
        for meaning in islice(cycle(MEANINGS), turns):
            lesson.receive(meaning)
        lesson.save(folder / f"lesson-{turns}.json")
    for size in (100, 1000) if "rows-" in arguments else ():
        rows = islice((row for number in range(42) for row in rows_of(dialogue(number))), size)
        text = "".join(f"{json.dumps(row)}\n" for row in rows)
        (folder / f"rows-{size}.jsonl").write_text(text)
    run("tutee study new study.toml", folder)
    for case in (case for word, case in INPUTS.items() if word in arguments):
        for size in (case.size * scale for scale in SCALES):
            run(case.command.format(n=size), folder, case.typed(size))


def timings(case: Case, folder: Path, numbers: Iterator[int]) -> Iterator[float | None]:
    """Cold, warm, and warm at ten times the size. A long case is not run twice at one size."""
    cache = f"cache-{next(numbers)}"
    for scale in (1, 0 if case.long else 1, SCALES[1] if case.size else 0):
        command = case.command.format(n=case.size * scale, out=f"out{next(numbers)}")
        yield run(command, folder, case.typed(case.size * scale), cache) if scale else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", default=[""], help="Words in the names to time.")
    parser.add_argument("--skip", nargs="+", default=[], help="Words in the names to leave out.")
    options, numbers = parser.parse_args(), count()
    cases = [case for case in CASES if any(word in case.name for word in options.only)]
    cases = [case for case in cases if not any(word in case.name for word in options.skip)]
    with tempfile.TemporaryDirectory() as scratch:
        prepare(folder := Path(scratch), cases)
        print("| Command: what is counted | Size | Cold, s | Warm, s | Ten times the size, s |")
        print("|---|--:|--:|--:|--:|")
        for case in cases:
            seconds = (f"{took:.2f}" if took else "" for took in timings(case, folder, numbers))
            size = f"{case.size:,}" if case.size else ""
            print(f"| {case.name} | {size} | {' | '.join(seconds)} |", flush=True)


if __name__ == "__main__":
    main()
