import io
import json
from pathlib import Path

import pytest

from dialogue import language
from dialogue.library import locked
from dialogue.studies.protocol import read_protocol
from dialogue.studies.sitting import run_study
from dialogue.terminal import Terminal
from games.errors import InputError
from nlu_nlg.seq2seq.hub import HubUnavailable

RUN = ("study", "run", "pilot.toml", "p1")
ROWS = "Win(row, length(3), same(color))"
TEACH = ["Win(cells(a1,b1,c1))", "Win(cells(a1,a2,a3))?", "Affirm()", "what?", "/stop"]
CELLS = [f"{column}{row}" for row in "123" for column in "abc"]
ANSWERS = ["4", "1, 3", "too fast", "", "2", "nothing", "5", "colours"]


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_each_turn_is_logged_with_its_time_and_reading(tutee, protocol, events):
    protocol()
    shown = tutee(*RUN, typed=["", "/oops", "x" * 3000, *TEACH, *ANSWERS])
    turns = events("exchange")
    assert [turn["say"] for turn in turns] == TEACH
    assert [turn["confidence"] for turn in turns] == [0.9, 0.4, 0.9, 0.6, 1.0]
    assert [turn["source"] for turn in turns] == ["nlu"] * 4 + ["command"]
    assert (turns[2]["asked"], turns[3]["mrl"]) == ("Clarify(Win(cells(a1,a2,a3)))", "Other()")
    assert [turn["time"] for turn in turns] == sorted(turn["time"] for turn in turns)
    assert all(turn["question"] in shown for turn in turns)
    assert [(one["name"], one["turn"], one["answer"]) for one in events("answered")] == [
        ("understood", None, "4"),
        ("confusing", None, "1 3"),
        ("confusion", 1, "too fast"),
        ("confusion", 3, ""),
        ("fluency", None, "2"),
        ("interesting", None, "nothing"),
        ("again", None, "5"),
        ("interface", None, "colours"),
    ]
    replayed = tutee("replay", "pilot/participants/id-p1/dialogue-1.json", "--json")
    assert json.loads(replayed) == events("learned")[0]["rulebook"]


def test_a_break_after_every_line_changes_nothing_and_only_adds_to_the_log(tutee, protocol):
    protocol(games=1)
    typed = [*TEACH, "b2", "a1", "resign", *ANSWERS]
    tutee(*RUN, "--out", "whole", typed=typed)
    log, before = Path("pilot/participants/id-p1/log.jsonl"), b""
    for line in typed:
        tutee(*RUN, typed=[line])
        assert log.read_bytes().startswith(before)
        before = log.read_bytes()

    def timeless(path):
        rows = map(json.loads, path.read_text().splitlines())
        return [row | {"time": 0, "seconds": 0} for row in rows if row["event"] != "began"]

    assert timeless(log) == timeless(Path("whole/participants/id-p1/log.jsonl"))
    assert timeless(log)[-1]["event"] == "ended"


def test_pieces_placed_by_hand_are_logged_and_survive_a_break(protocol, events):
    protocol()
    terminal = Terminal(io.StringIO("/show\n"), io.StringIO(), io.StringIO())
    terminal.pick_board = lambda equipment: dict.fromkeys((0, 1, 2), equipment.pieces[0])
    assert not run_study(Path("pilot.toml"), "p1", None, terminal)
    terminal = Terminal(io.StringIO("/stop\n"), io.StringIO(), io.StringIO())
    run_study(Path("pilot.toml"), "p1", None, terminal)
    assert [turn["source"] for turn in events("exchange")] == ["board", "command"]
    assert len(events("learned")[0]["rulebook"]["wins"]) >= 1


def test_the_true_rules_referee_whatever_the_agent_believes(tutee, protocol, events):
    wrong = [{"cells": [cell], "shared": "color"} for cell in CELLS]
    Path("wrong.json").write_text(json.dumps({"equipment": "tic-tac-toe", "wins": wrong}))
    protocol(dialogues=0, games=2, knows="wrong.json")
    shown = tutee(*RUN, typed=["hint", "undo", "hard", *CELLS, *CELLS, *CELLS])
    assert shown.count("switched off") == 3
    assert [game["resigned"] for game in events("played")] == [False, False]
    assert all(sum(move["game"] == n for move in events("moved")) >= 5 for n in (1, 2))
    assert [answer["name"] for answer in events("answered")] == ["interface"]


def test_the_agent_plays_by_what_it_was_taught(tutee, protocol, events):
    protocol(games=6)
    every_line = "Win(row, column, diagonal, length(3), same(color)), Only()"
    tutee(*RUN, typed=[every_line, "/stop", *CELLS * 12])
    winners = [game["winner"] for game in events("played")]
    assert len(winners) == 6
    assert winners.count("agent") > winners.count("participant")


def test_nothing_recorded_is_overwritten(tutee, protocol):
    protocol()
    tutee(*RUN, typed=[*TEACH, *ANSWERS])
    before = files_in("pilot")
    with pytest.raises(InputError, match="has finished this study"):
        tutee(*RUN)
    with pytest.raises(InputError, match="only in letter case from 'p1'"):
        tutee("study", "run", "pilot.toml", "P1")
    protocol(turns=7, seed=3)
    with pytest.raises(InputError, match=r"other settings \(seed, turns\)"):
        tutee("study", "run", "pilot.toml", "p2")
    with pytest.raises(InputError, match="neither a study nor an empty folder"):
        tutee(*RUN, "--out", ".")
    with pytest.raises(InputError, match="not overwritten"):
        tutee("study", "new", "pilot.toml")
    assert files_in("pilot") == before


def test_a_model_that_changed_in_mid_study_is_refused(tutee, protocol, monkeypatch):
    monkeypatch.setattr(language, "find_nlu", lambda spec: object())
    Path("tuned").mkdir()
    Path("tuned/model.safetensors").write_text("first")
    protocol(nlu="tuned")
    tutee(*RUN)
    Path("tuned/model.safetensors").write_text("retrained")
    with pytest.raises(InputError, match=r"other settings \(weights\)"):
        tutee(*RUN)


def test_a_shipped_policy_that_changed_in_mid_study_is_refused(tutee, protocol, monkeypatch):
    protocol(policy="trained")
    tutee(*RUN)
    monkeypatch.setattr("dialogue.studies.protocol.shipped_name", lambda *_: "strict")
    with pytest.raises(InputError, match=r"other settings \(weights\)"):
        tutee(*RUN)


def test_one_participant_cannot_sit_twice_at_once(tutee, protocol):
    protocol()
    tutee(*RUN)
    with (
        locked(Path("pilot/participants/id-p1/log.jsonl")),
        pytest.raises(InputError, match="open"),
    ):
        tutee(*RUN)


def test_a_study_fails_when_its_model_is_missing(tutee, protocol, monkeypatch):
    def find_nlu(spec):
        assert spec == "default"
        raise HubUnavailable("Cannot get it from the model hub.")

    monkeypatch.setattr(language, "find_nlu", find_nlu)
    protocol(nlu="default")
    with pytest.raises(HubUnavailable):
        tutee(*RUN, typed=TEACH)
    assert not Path("pilot").exists()


def test_any_id_stays_inside_the_study(tutee, protocol):
    protocol()
    ids = ["../../up", "..", "a/b", "a-b", "=1+1", "李", "王", "[/oops]"]
    for name in ids:
        tutee("study", "run", "pilot.toml", name)
    assert len(list(Path("pilot/participants").glob("id*/log.jsonl"))) == len(ids)
    assert sorted(path.name for path in Path().iterdir()) == ["pilot", "pilot.toml"]
    for name in ("", " ", "a\x1b[2J", "x" * 65):
        with pytest.raises(InputError, match="1 to 64 printable"):
            tutee("study", "run", "pilot.toml", name)


def test_the_order_follows_from_the_seed_and_the_id(protocol):
    conditions = '[[conditions]]\nname = "a"\n[[conditions]]\nname = "b"\nagent = "paper"\n'
    protocol(conditions, dialogues=2, games=2)
    plan = read_protocol(Path("pilot.toml"))
    assert [one.agent for one in plan.conditions] == ["default", "paper"]
    steps = plan.steps("p1")
    assert steps == read_protocol(Path("pilot.toml")).steps("p1")
    assert [step.kind for step in steps] == ["dialogue"] * 4 + ["game"] * 4
    assert sorted(step.after for step in steps[4:]) == [1, 2, 3, 4]
    assert all(steps[game.after - 1].condition == game.condition for game in steps[4:])
    assert sum(game.first for game in steps[4:]) == 2
    orders = {"".join(s.condition.name for s in plan.steps(f"p{n}")[:4]) for n in range(40)}
    assert len(orders) == 6
    assert plan.model_copy(update={"seed": 9}).steps("p1") != steps


def test_the_example_protocol_reads_the_same_however_it_was_saved(tutee):
    tutee("study", "new", "clean.toml")
    text = Path("clean.toml").read_text().replace('agent = "default"', 'Agent = "Default"')
    Path("windows.toml").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    assert read_protocol(Path("windows.toml")) == read_protocol(Path("clean.toml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dialogs = 2", "unknown key 'dialogs'. Did you mean 'dialogues'"),
        ('[[conditions]]\nname = "a"\nagnet = "paper"', "Did you mean 'agent'"),
        ('game = "quatro"', "Did you mean 'quarto'"),
        ('level = "medum"', "Did you mean 'medium'"),
        ('nlu = "models/gone"', "no NLU called"),
        ('game = ""', "Name the game"),
        ("games = -1", "'games'"),
        ("dialogues = 0", "With no dialogues"),
        ('knows = "gobblet"', "different equipment"),
        ('[[conditions]]\nname = "a"\n[[conditions]]\nname = "a"', "2 conditions are called 'a'"),
        ('[[questions]]\nname = "again"\ntext = "?"', "2 questions are called 'again'"),
        ('game = "quarto', "not valid TOML"),
    ],
)
def test_a_bad_protocol_is_refused_with_its_cause(tutee, text, message):
    Path("pilot.toml").write_text(text if text.startswith("game ") else f'game = "quarto"\n{text}')
    with pytest.raises(InputError, match=message):
        tutee(*RUN)
    assert not Path("pilot").exists()


def test_a_later_format_is_refused(tutee, protocol):
    protocol()
    tutee(*RUN, typed=[ROWS])
    for path in map(Path, ("pilot/participants/id-p1/log.jsonl", "pilot/study.json")):
        text = path.read_text().replace('"version": 1', '"version":1')
        path.write_text(text.replace('"version":1', '"version":2'))
        with pytest.raises(InputError, match=rf"{path.name}.* version 2, .* version 1"):
            tutee(*RUN)
