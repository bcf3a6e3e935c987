"""The chat as a person runs it: the real command, in English, on the embedded model."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

from dialogue.evidence import Question
from dialogue.knowledge import load_rules
from dialogue.lesson import Lesson
from dialogue.library import lessons_folder, locked, new_lesson_path, saved_paths
from dialogue.table_talk import TableTeacher
from dialogue.terminal import Terminal
from dialogue.transcript import read_lesson
from games.equipment import load_equipment
from nlu_nlg.mrl import parse

TUTEE = str(Path(sys.executable).with_name("tutee"))
# Slash commands and /mrl need no model, which makes a test that only uses them quick.
NO_MODEL = ("--nlu", "unittest.mock:Mock", "--nlg", "plain")


def tutee(*arguments, typed="", **environment):
    return subprocess.run(
        [TUTEE, *map(str, arguments)],
        input=typed if isinstance(typed, bytes) else typed.encode(),
        capture_output=True,
        env=os.environ | environment,
        timeout=120,
    )


def teach(path, *lines, game="gobblet", **environment):
    typed = "".join(f"{line}\n" for line in lines)
    return tutee("teach", game, "--save", path, *NO_MODEL, typed=typed, **environment)


def win_count(path):
    return len(load_rules(str(path))[0].wins)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "lesson.json"


def test_a_game_is_taught_saved_reopened_and_played_to_its_end(path):
    def start(*arguments):
        environment = os.environ | {"TERM": "dumb", "NO_COLOR": "1"}
        return pexpect.spawn(
            TUTEE,
            list(arguments),
            encoding="utf-8",
            timeout=40,
            env=environment,
            dimensions=(50, 200),
        )

    chat = start("teach", "connect-four", "--save", str(path), "--nlu", "embedded")
    chat.expect("Hello")
    chat.sendline("you need four of your colour in a line, across or up and down. nothing else")
    chat.expect(r"row\s+or\s+column\s+of\s+four")
    chat.expect("> ")
    chat.waitnoecho()
    chat.sendeof()
    chat.expect(pexpect.EOF)
    assert chat.wait() == 0
    assert win_count(path) == 45

    chat = start("teach", "--save", str(path), "--nlu", "embedded")
    chat.expect("Welcome back")
    chat.expect("> ")
    chat.sendline("let's play a game")
    chat.expect("Let's play")
    for move in range(200):
        if chat.expect([r"your move> $", "again, undo or quit> "]):
            break
        chat.sendline("1234567"[move // 3 % 7])
    else:
        pytest.fail("the game never ended")
    chat.sendline("quit")
    chat.expect("Back to the lesson|Thanks for the game")
    chat.expect("> ")
    chat.waitnoecho()
    chat.sendintr()
    chat.expect(pexpect.EOF)
    assert "Traceback" not in chat.before
    assert chat.wait() == 0


def test_the_chat_says_once_that_the_hub_is_out_of_reach_and_goes_on(path, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    typed = "the bottom row\nyes\n"
    done = tutee("teach", "gobblet", "--save", path, typed=typed, **offline)
    assert done.returncode == 0
    assert done.stderr.decode().count("embedded") == 1
    assert win_count(path) >= 1
    failed = tutee("simulate", "gobblet", "--channel", "english", **offline)
    assert failed.returncode == 2


def test_teaching_again_goes_on_and_overwrites_nothing(path):
    teach(path, "/mrl Win(row), Only()")
    first = read_lesson(path).transcript
    done = teach(path, "/mrl Win(corners)")
    assert b"Welcome back" in done.stdout
    assert read_lesson(path).transcript[: len(first)] == first
    assert win_count(path) == 5


def test_a_file_that_is_something_else_is_left_alone(path):
    teach(path, "/mrl Win(row)")
    saved = path.read_bytes()
    done = teach(path, game="quarto")
    assert (done.returncode, path.read_bytes()) == (2, saved)
    assert b"gobblet, not quarto" in done.stderr
    path.write_text('{"shopping": []}')
    assert b"not a lesson" in teach(path).stderr
    assert path.read_text() == '{"shopping": []}'


def test_a_second_chat_on_one_file_is_refused(path):
    with locked(path):
        done = teach(path)
    assert done.returncode == 2
    assert b"open in another chat" in done.stderr
    teach(path, "/mrl Win(row)")
    (link := path.with_name("link.json")).symlink_to(path)
    with locked(path):
        assert b"open in another chat" in tutee("play", link).stderr


def test_markup_escape_codes_and_bad_bytes_stay_harmless(path):
    typed = "[bold]hi[/]\n[/oops]\n\x1b[31mred \U0001f600\n".encode() + b"\xff\xfe\n" + b"x" * 10**6
    done = tutee("teach", "gobblet", "--save", path, "--nlu", "embedded", typed=typed)
    shown = done.stdout + tutee("replay", path).stdout
    assert done.returncode == 0
    assert shown.count(b"[bold]hi[/]") == 2
    assert b"\x1b" not in shown
    assert b"limit is 2,000 characters" in shown


def test_noise_teaches_nothing_and_cells_may_be_named_in_any_way():
    learned = set()
    for cells in ("A1, B1, C1 and D1", "a1-d1", "the bottom row"):
        lesson = Lesson("gobblet", nlu="embedded", nlg="plain")
        lesson.hear(cells)
        learned.add(lesson.notebook.manager.demonstrations[0].cells)
    assert learned == {0b1111}
    yes_or_no = Question(
        parse("Confirm(translate(row1))").acts[0], *lesson.notebook.manager.demonstrations
    )
    for noise in ("asdfgh", "what's the weather", "42"):
        lesson.proceed(yes_or_no)
        lesson.hear(noise)
        assert len(lesson.notebook.steps) == 1


def test_the_same_seed_gives_the_same_chat(tmp_path):
    lines = ("/mrl Win(row(1), all(tall))", "/mrl Affirm()", "/mrl Negate()", "/rules")
    chats = [
        teach(tmp_path / f"{n}" / "a.json", *lines, game="quarto", PYTHONHASHSEED=n) for n in "12"
    ]
    assert chats[0].stdout == chats[1].stdout
    assert (tmp_path / "1" / "a.json").read_bytes() == (tmp_path / "2" / "a.json").read_bytes()


def test_boards_fit_a_narrow_console_that_is_not_utf_8(path):
    lines = ("/mrl Win(row(1), all(tall))", "/rules")
    done = teach(path, *lines, game="quarto", PYTHONIOENCODING="ascii", COLUMNS="60")
    boards = [line for line in done.stdout.decode("ascii").splitlines() if line.startswith("|")]
    assert any("T" in line for line in boards)
    assert max(map(len, boards)) <= 60


def test_a_closed_pipe_leaves_no_traceback(path):
    command = f"yes /help | {TUTEE} teach gobblet --save {path} {' '.join(NO_MODEL)} | head -n 1"
    done = subprocess.run(command, shell=True, capture_output=True, timeout=60)
    assert b"Traceback" not in done.stderr
    assert read_lesson(path).transcript


def test_a_chat_that_got_no_answer_leaves_no_lesson_in_the_library(path):
    for typed in ("", "/help\n/stop\n"):
        done = tutee("teach", "gobblet", *NO_MODEL, typed=typed)
        assert (done.returncode, done.stderr, saved_paths()) == (0, b"", [])
    tutee("teach", "gobblet", *NO_MODEL, typed="/mrl Win(row)\n")
    assert [saved.name for saved in saved_paths()] == ["gobblet-1.json"]
    teach(path)
    assert read_lesson(path).transcript


def test_a_new_lesson_never_takes_the_name_of_an_open_chat():
    gobblet = load_equipment("gobblet")
    with locked(new_lesson_path(gobblet)):
        assert new_lesson_path(gobblet).stem == "gobblet-2"


def test_bare_tutee_teaches_then_copies_a_lesson_as_a_variant():
    tutee(typed="gobblet\n/mrl Win(row, column), Only()\n", HF_HUB_OFFLINE="1")
    done = tutee(typed="6\ncopy\n/mrl NoWin(column)\n", HF_HUB_OFFLINE="1")
    assert done.returncode == 0
    assert [win_count(lessons_folder() / f"gobblet-{n}.json") for n in (1, 2)] == [8, 4]
    assert b"any horizontal row of four" in tutee("rules", "gobblet-2").stdout


def test_i_just_won_and_thats_not_a_win_correct_the_saved_rules(path):
    lesson = Lesson("gobblet", nlu="embedded", nlg="plain")
    lesson.receive("Win(row), Only()")
    teacher = TableTeacher(lesson, Terminal(io.StringIO("yes\nyes\n")), lambda: lesson.save(path))
    column = {cell: {"color": "light"} for cell in (0, 4, 8, 12)}
    won = teacher.hear("I just won", column, 12, None)
    (new,) = (win for win in won.wins if win.cells == 0x1111)
    assert new in load_rules(str(path))[0].wins
    assert new not in teacher.hear("that's not a win", column, 12, new).wins
    assert new not in load_rules(str(path))[0].wins


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rules", "nowhere.json"], "nowhere.json"),
        (["rules", "."], "folder"),
        (["play", Path(__file__).parents[2] / "data" / "equipment" / "quarto.toml"], "tutee teach"),
        (["rules", "qarto"], "Did you mean 'quarto'"),
        (["teach", "quatro"], "Did you mean 'quarto'"),
        (["teach", "quarto", "--save", "."], "folder"),
        (["teach", "quarto", "--nlu", "no/such/folder"], "no/such/folder"),
        (["teach", "quarto", "--agnet", "paper"], "--agent"),
        (["simulate", "quarto", "--informativeness", "2"], "--informativeness"),
        (["simulate", "quarto", "--partner", "tearse"], "terse"),
        (["simulate", "quarto", "--policy", "nomodule:thing"], "nomodule"),
    ],
)
def test_bad_input_is_named_with_status_2(arguments, cause):
    done = tutee(*arguments)
    assert done.returncode == 2
    assert cause in done.stderr.decode()
    assert b"Traceback" not in done.stderr


def test_help_imports_nothing_heavy():
    imported = tutee("--help", PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    assert "typer" in imported
    assert not {"torch", "numba", "numpy", "pydantic"} & set(imported.split())


def test_simulated_lessons_replay_and_repeat_with_the_seed(tmp_path):
    arguments = ("simulate", "quarto", "--informativeness", 0.5, "--turns", 4, "--json")
    first = tutee(*arguments, "--save-dir", tmp_path, PYTHONHASHSEED="1").stdout
    assert tutee(*arguments, "--save-dir", tmp_path, PYTHONHASHSEED="2").stdout == first
    result = json.loads(first)
    assert (result["name"], result["turns"]) == ("quarto", 4)
    for command in ("replay", "rules"):
        shown = tutee(command, tmp_path / "quarto.json", "--json").stdout
        assert json.loads(shown)["wins"] == result["wins"]


def test_a_simulation_never_replaces_a_persons_lesson(tmp_path):
    teach(tmp_path / "gobblet.json", "/mrl Win(row)")
    assert tutee("simulate", "gobblet", "--save-dir", tmp_path).returncode == 2
    assert win_count(tmp_path / "gobblet.json") == 4


def test_200_kills_at_random_moments_lose_no_answered_turn(tmp_path):
    script = Path(__file__).with_name("kill_lessons.py")
    done = subprocess.run([sys.executable, script, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    answered = list(map(int, done.stdout.split()))
    assert len(answered) == 200
    assert sum(answered) > 0
    for saved in tmp_path.glob("*.json"):
        assert Lesson.open(saved).rulebook() == load_rules(str(saved))[0]
