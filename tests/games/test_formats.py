import json
import subprocess
import sys

import pytest

from games.equipment import Equipment, builtin_equipment, load_equipment
from games.errors import InputError
from games.files import check_version, read_text
from games.rulebook import Rulebook, Win, read_rulebooks, shipped_rulebooks, standard_rulebook

CLEAN = {
    "name": "bottom-row",
    "equipment": "gobblet",
    "wins": [{"cells": ["a1", "b1", "c1", "d1"], "shared": "color"}],
}
TOML = """
columns = 5
rows = 5
picker = "opponent"

[properties]
size = ["big", "small"]
color = ["red", "green", "blue"]
"""


def saved(folder, name, text):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.mark.parametrize(
    ("game", "wins"), [("quarto", 40), ("Connect Four", 69), ("gobblet", 10), ("tictactoe", 8)]
)
def test_standard_games(game, wins):
    assert len(standard_rulebook(game).wins) == wins


@pytest.mark.parametrize("name", ["house-rules.jsonl", "wild-rules.jsonl"])
def test_shipped_rulebooks_survive_a_round_trip(name):
    rulebooks = shipped_rulebooks(name)
    assert len(rulebooks) == 120
    assert all(Rulebook.from_dict(rules.as_dict()) == rules for rules in rulebooks[::10])


@pytest.mark.parametrize("name", builtin_equipment())
def test_equipment_survives_a_round_trip(name):
    equipment = load_equipment(name)
    assert {Equipment.from_dict(equipment.as_dict())} == {equipment}
    assert equipment.reference() == name


def test_files_as_people_save_them_read_as_clean_ones(tmp_path):
    line = json.dumps(CLEAN).upper().replace("COLOR", "Colour").replace("BOTTOM-ROW", "bottom-row")
    path = saved(tmp_path, "rules.JSONL", f"\ufeff{line}\r\n\r\n{line}\r\n")
    assert [rules.as_dict() for rules in read_rulebooks(path)] == [CLEAN, CLEAN]
    clean = load_equipment(saved(tmp_path, "mine.toml", TOML))
    messy = "\ufeff" + TOML.upper().replace("COLOR", "Colour").replace("\n", "\r\n\r\n")
    assert load_equipment(saved(tmp_path, "mine.toml", messy)) == clean


def test_a_rulebook_carries_its_own_equipment(tmp_path):
    equipment = load_equipment(saved(tmp_path, "quarto.toml", TOML))
    assert (equipment.owned, equipment.distinct, len(equipment.pieces)) == (False, True, 6)
    assert equipment.property_of("green") == "color"
    rules = Rulebook("mine", equipment, frozenset({Win(0b111, "size", "big", "lose")}))
    assert Rulebook.from_dict(json.loads(json.dumps(rules.as_dict()))) == rules


def test_a_win_that_contains_another_is_dropped():
    kept = {
        Win(0b11, "height"),
        Win(0b110, "color", "dark"),
        Win(0b1110, "color"),
        Win(0b111, "height", None, "lose"),
    }
    dropped = {Win(0b111, "height"), Win(0b11, "height", "tall"), Win(0b111, "color", "dark")}
    assert Rulebook("x", load_equipment("quarto"), kept | dropped).wins == kept


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps(CLEAN).encode("utf-16"), "line 1: not UTF-8"),
        ("\n" + json.dumps(CLEAN)[:50], "line 2: not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", "expected keys and values"),
        ("", "holds no rulebook"),
        (json.dumps(CLEAN).replace("shared", "shard"), "'shard'. Did you mean 'shared'"),
        (json.dumps(CLEAN).replace("d1", "e9"), "line 1, win 1: There is no cell 'e9'"),
        (json.dumps(CLEAN).replace("color", "height"), "unknown property 'height'"),
        (json.dumps(CLEAN).replace("gobblet", "goblet"), "Did you mean 'gobblet'"),
    ],
    ids=range(9),
)
def test_a_bad_rulebook_is_refused_in_one_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause) as error:
        read_rulebooks(saved(tmp_path, "rules.jsonl", text))
    assert "rules.jsonl" in str(error.value)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("columns", "colums", "Did you mean 'columns'"),
        ("rows = 5", "rows = 50", "limit of 64 cells"),
        ("rows = 5", "rows = ", "line 3"),
        ('"small"', '"red"', "'red' is used twice"),
        ('"small"', '"very small"', "one word"),
        ("rows = 5", 'rows = 5\npieces = "owned"', "one property, color"),
        ("rows = 5", "rows = 5\nsizes = 3\nstacks = 2", "must be owned"),
    ],
)
def test_bad_equipment_is_refused(tmp_path, old, new, cause):
    with pytest.raises(InputError, match=f"mine.toml.*{cause}"):
        load_equipment(saved(tmp_path, "mine.toml", TOML.replace(old, new)))


def test_wrong_paths_large_files_and_later_versions(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        read_text(tmp_path)
    with pytest.raises(InputError, match="No such file"):
        load_equipment(str(tmp_path / "absent.toml"))
    with pytest.raises(InputError, match="limit of 5 bytes"):
        read_text(saved(tmp_path, "big", "123456"), limit=5)
    with pytest.raises(InputError, match=r"version 3.*version 2"):
        check_version(3, 2, "lesson.json")


def test_a_game_starts_without_the_heavy_libraries():
    code = (
        "import sys, games.tree, games.matches, dialogue.table.game, dialogue.cli.play;"
        "print(*{'numba', 'numpy', 'networkx', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
