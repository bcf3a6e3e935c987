import csv
import json
import re
from pathlib import Path
from statistics import fmean

import pytest

from dialogue.agents import load_reasoner
from dialogue.lesson import Lesson
from dialogue.notebook import Notebook
from dialogue.partners import StandardPartner
from dialogue.rl.seeds import generator
from dialogue.studies.informativeness import informativeness
from dialogue.transcript import Entry
from games.rulebook import standard_rulebook
from nlu_nlg.mrl import Signal, parse

ROWS = "Win(row, length(3), same(color)), Only()"
LINES = "Win(row, column, diagonal, length(3), same(color)), Only()"
FORMULA = '=HYPERLINK("x")'


@pytest.fixture
def study(tutee, protocol):
    """One id teaches rows only, one everything after two poor replies, and one breaks off."""
    protocol(games=1, turns=3)
    first = [ROWS, "/stop", "resign", "5", "", "4", "[/oops] \x1b[2J", "5", FORMULA]
    second = ["mumble", "Win(cells(a1,b1,c1))", LINES, "resign", "2", "none", "", "", "1", ""]
    for name, typed in {"p1": first, "@p2": second, "p3": ["Help()"]}.items():
        tutee("study", "run", "pilot.toml", name, typed=typed)


def test_the_report_gives_what_the_logs_hold(tutee, study):
    tutee("corpus", "label", "pilot", "--by", "x", typed=["3", "Win(span(a1,c1))", *[""] * 4])
    tables = tutee.tables("study", "report", "pilot.toml")
    assert [row["finished"] for row in tables["participants"]] == [True, True, False]
    known = {row["win_type"]: row for row in tables["knowledge"]}
    assert [known["row"][key] for key in ("mean", "min", "max", "sd")] == [1, 1, 1, 0]
    assert [known["column"][key] for key in ("mean", "min", "max")] == [0.5, 0, 1]
    assert known["all"]["mean"] == pytest.approx((3 / 8 + 1) / 2)
    (dialogues,) = tables["dialogues"]
    assert (dialogues["count"], dialogues["mean_turns"], dialogues["exact"]) == (2, 2, 0.5)
    # "mumble" was misread; the span is another way to write the cells that were read.
    expected = {"replies": 5, "labelled": 5, "act_right": 0.8, "meaning_right": 0.8}
    assert tables["understanding"][0] == {"group": "all"} | expected
    told = {row["participant"]: row["mean"] for row in tables["informativeness"]}
    assert told == pytest.approx({"p1": 1, "@p2": 2 / 3, "(all)": 3 / 4})
    assert tables["games"] == [
        {"condition": "main", "games": 2, "wins": 1, "losses": 0, "draws": 0}
    ]
    scales = {row["question"]: (row["answers"], row["mean"]) for row in tables["questionnaire"]}
    assert scales == {"understood": (2, 3.5), "fluency": (1, 4), "again": (2, 3)}


def test_text_stays_text_and_scripted_input_is_named(tutee, study):
    shown = tutee("study", "report", "pilot")
    assert "[/oops] ?[2J" in shown
    assert "For 3 of 3 ids, input came from a pipe or a file" in shown
    assert "Replies without a label: 5." in shown
    cells = [
        cell
        for path in Path("pilot/report").glob("*.csv")
        for row in csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
        for cell in row
    ]
    assert {f"'{FORMULA}", "'@p2"} <= set(cells)
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@")) or "\x1b" in cell]
    plots = list(Path("pilot/report").glob("*.png"))
    assert [path.read_bytes()[1:4] for path in plots] == [b"PNG"] * 5


def test_a_study_can_be_counted_and_its_questions_rated(tutee, study):
    everything = tutee.tables("corpus", "stats", "pilot")["counts"][0]
    assert (everything["dialogues"], everything["exchanges"]) == (3, 6)
    assert "English:  Hello!" in tutee("corpus", "rate", "pilot", "--by", "x", typed=["5", "2"])
    assert tutee.tables("corpus", "stats", "ratings")["ratings"][1]["who"] == "NLG"


def test_no_word_or_number_of_the_report_is_broken_at_60_columns(tutee, study, monkeypatch):
    shown = {}
    for columns in ("60", "200"):
        monkeypatch.setenv("COLUMNS", columns)
        shown[columns] = set(re.findall(r"[\w%.]+", tutee("study", "report", "pilot")))
    assert shown["60"] == shown["200"]


def test_the_commonest_label_stands(tutee, study):
    for by, answer in {"x": "3", "y": "3", "z": "4"}.items():
        tutee("corpus", "label", "pilot", "--by", by, typed=[answer])
    assert tutee.tables("study", "report", "pilot")["understanding"][0]["act_right"] == 0
    assert tutee.tables("corpus", "stats", "pilot/labels")["agreement"][0]["same"] == 1 / 3


@pytest.mark.parametrize(
    ("typed", "mrl"),
    [
        ([""], "Other()"),
        (["99", "2"], "Negate()"),
        (["yes", ""], "Affirm()"),
        (["Win(row", "Confirm(color)", "nowin(ROW(top))", ""], "NoWin(row(top))"),
        (["Finish", ""], "Finish"),
        (["f", "", "w", "a1, b1, c1", "", "", "", "", ""], "Win(cells(a1,b1,c1))"),
        (
            "f|maybe|no|w|rwo|row, column|3|colour|does|e9|a1-a3||||yes|".split("|"),  # noqa: SIM905
            "Negate(), Win(row, column, length(3), same(color)), NoWin(span(a1,a3)), Only()",
        ),
        (["1", "/back", "3"], "Unknown()"),
    ],
)
def test_a_labeller_needs_no_mrl(tutee, protocol, typed, mrl):
    protocol()
    tutee("study", "run", "pilot.toml", "p1", typed=[ROWS, "mumble"])
    tutee("corpus", "label", "pilot", "--by", "x", "--nlu", "study_parts:nlu", typed=typed)
    (label,) = map(json.loads, Path("pilot/labels/id-x.jsonl").read_text().splitlines())
    assert (label["say"], label["author"], label["by"]) == ("mumble", "p1", "x")
    assert (label["read"], label["mrl"]) == ("Other()", str(parse(mrl)))


@pytest.mark.parametrize(
    ("asked", "reply", "expected"),
    [
        ("Same, Confirm(translate(row1))", "Affirm()", 1),
        ("Same, Confirm(translate(row1))", "Win(row)", 1),
        ("Same, Confirm(translate(row1))", "Negate()", 0),
        ("Same, Confirm(translate(row1))", "Unknown()", 0),
        ("Same, Confirm(translate(row1))", "Help()", None),
        ("Same, Request(translate())", "Win(row(2))", 1 / 3),
        ("Same, Request(translate())", "Win(this, anywhere)", 1),
        ("Same, Request(orientation())", "Win(column)", 1 / 3),
        ("Same, Request(orientation())", "Win(column, diagonal)", 1),
        ("RequestNewWinCondition()", "Win(column(a))", 1),
        ("RequestNewWinCondition()", "Win(row(1))", 0),
        ("RequestNewWinCondition()", "Win(corners)", 0),
        ("RequestNewWinCondition()", "Win(cells(e9))", 0),
        ("RequestNewWinCondition()", "Negate()", 1),
        ("ReadBack(Win(row, length(4), same(color)))", "Affirm()", 0),
        ("ReadBack(Win(row, length(4), same(color)))", "Negate()", 0.5),
        ("ReadBack(Win(row, length(4), same(color)))", "Negate(), Win(column)", 1),
    ],
)
def test_informativeness_is_the_true_share_of_a_full_answer(asked, reply, expected):
    truth = standard_rulebook("gobblet")
    notebook = Notebook(truth.equipment, load_reasoner("default"), 0)
    shown = "Win(cells(a1,b1,c1,d1))"
    notebook.note(Entry(speaker="agent", text="", mrl="RequestNewWinCondition()"))
    notebook.note(Entry(speaker="teacher", text="", mrl=shown, taken=shown))
    notebook.note(Entry(speaker="agent", text="", mrl=asked))
    assert informativeness(parse(reply), notebook, truth) == expected


@pytest.mark.parametrize(("level", "tolerance"), [(1.0, 0), (0.5, 0.15)])
def test_a_simulated_partner_scores_its_own_informativeness(level, tolerance):
    truth, scores = standard_rulebook("quarto"), []
    for seed in range(12):
        partner = StandardPartner(truth, level, generator(seed))
        lesson = Lesson("quarto", seed, policy="random", nlg="plain", turns=8)
        while question := lesson.notebook.question:
            answer = partner.answer(question)
            if question.act is not Signal.NEW_WIN:
                scores.append(informativeness(answer, lesson.notebook, truth))
            lesson.receive(answer)
    assert len(scores) > 40
    assert fmean(scores) == pytest.approx(level, abs=tolerance)
