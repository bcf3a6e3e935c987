"""The everyday slips, made at every command that they can be made at."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from dialogue.cli.main import app

TUTEE = str(Path(sys.executable).with_name("tutee"))
# Each reads the path that takes the place of {}.
READERS = [
    *("teach {}", "rules {}", "play {}", "analyse {}", "simulate {}", "replay {}"),
    "compare {} --agent paper",
    *("teach quarto --nlu {}", "teach quarto --nlg {}", "teach quarto --policy {}"),
    *("simulate quarto --channel english --nlu {}", "simulate quarto --channel english --nlg {}"),
    *("understand --nlu {}", "say --nlg {}", "say --equipment {}"),
    *("train policy --out new --game {}", "train nlu --out new --start-from {}"),
    *("train nlu --out new --corpus {}", "train nlu --out new --dev {}"),
    *("train nlg --out new --corpus {}", "train nlg --out new --dev {}"),
    *("evaluate nlu --nlu {}", "evaluate nlu --corpus {}", "evaluate nlu --baseline {}"),
    *("evaluate nlg --nlg {}", "evaluate nlg --corpus {}"),
    *("corpus rate {} --by a", "corpus label {} --by a", "corpus merge {} --out new.jsonl"),
    *("corpus stats {}", "study run {} p1", "study report {}"),
]
FOLDER_WRITERS = [
    *("train policy --out {}", "train nlu --out {}", "train nlg --out {}"),
    *("corpus build --out {}", "reproduce --out {}", "simulate quarto --save-dir {}"),
]
FILE_WRITERS = [
    *("teach quarto --save {}", "corpus translate --by a --out {}", "study new {}"),
    *("evaluate nlu --attention {}", "evaluate nlg --attention {}"),
]


def commands(group=None, words=""):
    for name, command in (group or get_command(app)).commands.items():
        is_group = hasattr(command, "commands")
        yield from commands(command, f"{words}{name} ") if is_group else [words + name]


@pytest.fixture
def run_each(tmp_path):
    def run(lines):
        script = Path(__file__).with_name("each_command.py")
        done = subprocess.run(
            [sys.executable, script],
            input="\n".join(lines),
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=120,
        )
        return dict(zip(lines, map(json.loads, done.stdout.splitlines()), strict=True))

    return run


def test_help_loads_nothing_slow(run_each):
    results = run_each([f"{command} --help" for command in commands()] + ["--version"])
    assert {line: result for line, result in results.items() if result != [0, "", []]} == {}


def test_a_misspelt_option_or_command_gets_the_nearest(run_each):
    meant = {f"{command} --hepl": "--help" for command in commands()} | {"taech": "teach"}
    for line, (status, message, _) in run_each(list(meant)).items():
        assert status == 2
        assert meant[line] in message.splitlines()[-1]


@pytest.mark.parametrize(
    ("lines", "path"),
    [
        (READERS, "wrong.json"),
        (READERS, "wrong-folder"),
        (READERS, "wrong-cut.json"),
        (FOLDER_WRITERS, "wrong-cut.json"),
        (FOLDER_WRITERS + FILE_WRITERS, "wrong-cut.json/inside.png"),
        (FILE_WRITERS, "wrong-folder"),
    ],
    ids=["missing", "empty folder", "cut short", "a file", "under a file", "a folder"],
)
def test_a_wrong_path_is_named_before_any_model_loads(run_each, tmp_path, lines, path):
    (tmp_path / "wrong-folder").mkdir()
    (tmp_path / "wrong-cut.json").write_text('{"name": "cut sh')
    results = run_each([line.format(path) for line in lines])
    faults = {
        line: (status, message, loaded)
        for line, (status, message, loaded) in results.items()
        if status != 2 or loaded or "wrong" not in message or message.count("\n") != 1
    }
    assert faults == {}


@pytest.mark.parametrize(
    ("command", "typed"),
    [
        ("play tic-tac-toe", "help"),
        ("say --nlg plain", "Affirm()"),
        ("analyse tic-tac-toe", "a1 b1 a2 b2 a3"),
    ],
)
def test_ctrl_c_and_a_closed_pipe_leave_no_traceback(command, typed):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    for stop in (
        lambda child: child.send_signal(signal.SIGINT),
        lambda child: child.stdout.close(),
    ):
        with subprocess.Popen([TUTEE, *command.split()], text=True, **pipes) as child:
            print(typed, file=child.stdin, flush=True)
            assert child.stdout.readline()
            stop(child)
            with open(os.devnull) as child.stdout:  # noqa: PTH123
                assert child.communicate(f"{typed}\n", timeout=60)[1].strip() == ""


@pytest.mark.parametrize(
    "command", ["rules quarto --tree", "play gobblet", "corpus stats rows.csv", "--help"]
)
def test_output_fits_a_narrow_console_that_is_not_utf_8(command, tmp_path):
    (tmp_path / "rows.csv").write_text("say,mrl\noui né,Affirm()", encoding="utf-8")
    console = {"PYTHONIOENCODING": "ascii", "COLUMNS": "60", "NO_COLOR": "1", "TTY_COMPATIBLE": "1"}
    done = subprocess.run(
        [TUTEE, *command.split()],
        input=b"",
        cwd=tmp_path,
        env=os.environ | console | {"TERM": "xterm"},
        capture_output=True,
    )
    assert done.returncode == 0
    assert b"?" not in done.stdout
    assert max(map(len, re.sub(rb"\x1b\[[\d;]*m", b"", done.stdout).splitlines())) <= 60
