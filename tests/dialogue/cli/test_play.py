import json

import pytest
import typer
from typer.testing import CliRunner

from dialogue.cli.play import analyse, play
from games.errors import InputError
from games.rulebook import standard_rulebook

APP = typer.Typer()
APP.command()(analyse)
APP.command()(play)


def run(command, *lines):
    return CliRunner().invoke(APP, command.split(), input="".join(line + "\n" for line in lines))


def test_analyse_answers_each_line_and_then_names_the_bad_one():
    won = "1 2 2 3 3 4 3 4 5 4 4"
    result = run("analyse connect-four --seconds 0.05 --json", won, won[:-2], "1 9", "", won + " 1")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert [row["status"] for row in rows] == ["won", "playing", "error", "playing", "error"]
    assert (rows[0]["winner"], rows[0]["best"]) == (1, None)
    assert (rows[1]["winner"], rows[1]["best"], rows[1]["value"]) == (None, 4, "win")
    assert rows[3]["value"] == "unknown"
    assert isinstance(result.exception, InputError)
    assert str(result.exception).startswith("Line 3: move 2: There is no such column")


def test_analyse_in_words():
    result = run("analyse tic-tac-toe", "a1 b1 c1 b2 a2 c2 b3 a3 c3", "a1")
    assert result.stdout.splitlines() == [
        "The game is drawn.",
        "Player 2 to move. Best: b2. The value is a draw.",
    ]


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "inf"])
def test_analyse_needs_a_time_limit(seconds):
    assert "--seconds" in str(run(f"analyse quarto --seconds {seconds}").exception)


def test_play_takes_one_rulebook_of_several_and_ends_with_its_input(tmp_path):
    path = tmp_path / "two.jsonl"
    rulebooks = [standard_rulebook(game).as_dict() for game in ("quarto", "gobblet")]
    path.write_text("\n".join(map(json.dumps, rulebooks)))
    assert "--name quarto" in str(run(f"play {path}").exception)
    result = run(f"play {path} --name gobblet --first agent --level Easy")
    assert result.exit_code == 0
    assert "I put a size 4 on" in result.stdout
