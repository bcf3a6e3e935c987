import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.equipment import load_equipment
from games.grid import cells_of
from nlu_nlg.generation.loading import load_nlg
from nlu_nlg.generation.phrasebook import Phrasebook
from nlu_nlg.mrl import Meaning, Signal, acts, parse, topics
from nlu_nlg.protocols import Scene

QUARTO, CONNECT_FOUR = load_equipment("quarto"), load_equipment("connect-four")
COLUMN = QUARTO.grid.column(3)
SCENE = Scene(QUARTO, COLUMN, dict(zip(cells_of(COLUMN), QUARTO.pieces, strict=False)), shown=2)
SCENES = [
    Scene(),
    Scene(QUARTO),
    SCENE,
    Scene(CONNECT_FOUR, CONNECT_FOUR.grid.mask(["a1", "b2", "b1"])),
]
PLAIN = load_nlg("plain")

points = st.builds(topics.Point, st.integers(0, 30), st.integers(0, 8))
lanes = st.builds(topics.Lane, st.sampled_from(["col", "row"]), st.integers(0, 30))
angles = st.sampled_from([0, 30, 45, 90, 135, 180, 270, 720])
names = st.sampled_from(["color", "height", "weight"])
cells = st.lists(st.sampled_from(["a1", "b1", "c1", "b2", "z9"]), min_size=1, max_size=4).map(tuple)
moves = st.builds(topics.Translate, st.none() | points | lanes) | st.builds(
    topics.Rotate, st.none() | points, st.none() | angles
)
checkable = st.one_of(
    moves,
    st.builds(topics.Reason, names | st.sampled_from(["quantity", "property"])),
    st.builds(topics.RemovePiece, points),
    st.builds(topics.ChangePiece, points, st.none() | names),
    st.builds(topics.Layout, cells, st.lists(names, unique=True).map(tuple)),
)
told = st.sampled_from(
    [
        "Win(row(9), length(4)), NoWin(within(row(7), row(8), row(9)))",
        "Ask(span(b1,b4), all(round))",
        "Show(piece(a1, tall), piece(b2))",
        "Lose()",
        "Unsupported(scoring)",
        "Ambiguous(row)",
        "Negate(), Only()",
    ]
).map(parse)
any_act = st.one_of(
    st.sampled_from(Signal),
    st.builds(acts.ContextSwitch, st.none() | st.integers(0, 200)),
    st.builds(acts.Confirm, checkable),
    st.builds(acts.Request, moves | st.just(topics.Orientation()), st.just(()) | cells),
    st.builds(acts.Inform, st.lists(angles | lanes | points, max_size=3).map(tuple)),
    st.builds(acts.Conflict, st.integers(0, 200)),
    st.builds(acts.Clarify, told),
    told.map(lambda meaning: acts.ReadBack(tuple(meaning.every(acts.Claim)))),
    told.map(lambda meaning: meaning.acts[0]),
)


@pytest.mark.parametrize("name", ["plain", "default", "phrasebook"])
@settings(max_examples=250, derandomize=True, deadline=None)
@given(st.lists(any_act, min_size=1, max_size=3), st.sampled_from(SCENES))
def test_every_meaning_gets_words(name, turn, scene):
    nlg = Phrasebook("test") if name == "phrasebook" else load_nlg(name)
    text = nlg.say(Meaning(tuple(turn)), scene)
    assert text.strip()
    assert not set(text) & set("{}<>\n")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(checkable, checkable)
def test_different_questions_get_different_sentences(one, other):
    first, second = (PLAIN.say(Meaning.of(acts.Confirm(t)), Scene()) for t in (one, other))
    assert (first == second) == (one == other)


@pytest.mark.parametrize(
    ("mrl", "scene", "words"),
    [
        ("ContextSwitch(D_1), Confirm(translate(col0))", Scene(), ["first win", "column a"]),
        ("ContextSwitch(D_22), RequestOth()", Scene(), ["22nd win", "undo"]),
        ("Same, Confirm(rotate((3,0), 135))", SCENE, ["column d", "on d1", "diagonal a4 to d1"]),
        ("Confirm(rotate((3,0), 135))", Scene(), ["on d1", "up and to the left"]),
        ("Confirm(changepiece((0,1), color))", Scene(), ["on a2", "different colour"]),
        ("Confirm(board([a4,b4,c4,d4], [height]))", SCENE, ["the top row", "only their height"]),
        ("Confirm(board([a1,b1,c1], [color]))", SCENES[3], ["a1 to c1", "of one colour"]),
        ("Confirm(board([a1,b1], []))", SCENE, ["nothing in common"]),
        ("Request(translate(), cells(d1,d2,d3))", SCENE, ["Where else", "d1 to d3"]),
        ("ReadBack(Win(diagonal, length(3)))", SCENE, ["any diagonal of three", "exactly right?"]),
        (
            "Start(), RequestNewWinCondition()",
            Scene(CONNECT_FOUR),
            ["Connect Four", "a way to win"],
        ),
        ("RequestNewWinCondition()", SCENE, ["another"]),
    ],
)
def test_sentences_name_what_the_question_is_about(mrl, scene, words):
    text = PLAIN.say(parse(mrl), scene)
    assert [word for word in words if word not in text] == []


def test_fixed_sentences_need_no_torch():
    code = (
        "import sys; from nlu_nlg.generation.loading import load_nlg; load_nlg('plain');"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
