import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlu_nlg.mrl import Meaning, MRLError, Signal, acts, parse, topics
from nlu_nlg.mrl.descriptions import LINE_KINDS, NAMED_SHAPES, Description, Piece, Place

PAPER = [
    "Start()",
    "RequestNewWinCondition()",
    "ContextSwitch(D_1), Confirm(translate(col0))",
    "Same, Request(rotate())",
    "Inform([135, 180])",
    "Same, Confirm(shape)",
    "Same, Confirm(quantity)",
    "RequestOth()",
    "Inform()",
    "Affirm()",
    "Negate()",
    "Unknown()",
    "Finish",
]
OTHER_SPELLINGS = {
    "ContextSwitch (D_3), Confirm(Color)": "ContextSwitch(D_3), Confirm(color)",
    "ContextSwitch(D_2), Confirm(removepiece((0,1))": (
        "ContextSwitch(D_2), Confirm(removepiece((0,1)))"
    ),
    "Conf(ChangeDisk)": "Confirm(changepiece())",
    "Conf(ShiftBoard)": "Confirm(translate())",
    "Conf(Property)": "Confirm(property)",
    "Req(ShiftBoard)": "Request(translate())",
    "WinC(i)": "ContextSwitch(D_i)",
    "NewWinC()": "RequestNewWinCondition()",
    "WIN(same(Colour), column(3), row(bottom))": "Win(row(1), column(c), same(color))",
}


def some(items, least=0):
    return st.lists(items, min_size=least, max_size=3).map(tuple)


cells = st.builds("{}{}".format, st.sampled_from("abcz"), st.integers(1, 12))
words = st.sampled_from(["color", "height", "tall", "square", "texture", "any"])
indices = st.sampled_from([1, 2, 8, -1, -2, "middle"])
points = st.builds(topics.Point, st.integers(0, 9), st.integers(0, 9))
lanes = st.builds(topics.Lane, st.sampled_from(["col", "row"]), st.integers(0, 9))
located = st.one_of(
    st.builds(Place, st.sampled_from(["row", "column"]), st.tuples(indices)),
    st.builds(Place, st.just("cells"), some(cells, 1)),
    st.builds(Place, st.just("span"), st.tuples(cells, cells)),
    st.builds(Place, st.sampled_from(["corners", "centre"])),
)
patterns = located | st.builds(Place, st.sampled_from([*LINE_KINDS, *NAMED_SHAPES, "this"]))
regions = located | st.sampled_from([Place("border"), Place("half", ("top",))])
descriptions = st.builds(
    Description,
    patterns=some(patterns),
    pieces=some(st.builds(Piece, cells, some(words))),
    anywhere=st.booleans(),
    turned=st.booleans(),
    lengths=some(st.integers(2, 9)),
    same=some(words),
    alike=some(words),
    only=some(words),
    within=some(regions),
    touching=some(regions),
)
claims = st.builds(acts.Claim, st.sampled_from(["Win", "NoWin", "Lose", "Ask"]), descriptions)
turning = st.builds(topics.Rotate, st.none() | points, st.none() | st.integers(0, 359))
moving = st.builds(topics.Translate, st.none() | points | lanes)
checkable = st.one_of(
    turning,
    moving,
    st.builds(topics.Reason, words),
    st.builds(topics.RemovePiece, points),
    st.builds(topics.ChangePiece, points, st.none() | words),
    st.builds(topics.Layout, some(cells, 1), some(words)),
)
any_act = st.one_of(
    st.sampled_from(Signal),
    claims,
    st.builds(acts.Confirm, checkable),
    st.builds(acts.Request, turning | moving | st.just(topics.Orientation()), some(cells)),
    st.builds(acts.ContextSwitch, st.integers(1, 99)),
    st.builds(acts.Inform, some(st.integers(0, 359) | points | lanes)),
    st.builds(acts.ReadBack, some(claims)),
    st.builds(acts.Clarify, st.builds(Meaning, some(claims, 1))),
    st.builds(acts.Conflict, st.integers(1, 99)),
)


@given(st.builds(Meaning, some(any_act, 1)))
def test_printing_then_parsing_gives_the_same_meaning(meaning):
    assert parse(str(meaning)) == meaning


@pytest.mark.parametrize("text", PAPER)
def test_the_papers_forms_are_written_as_they_are_read(text):
    assert str(parse(text)) == text


@pytest.mark.parametrize(("text", "canonical"), OTHER_SPELLINGS.items())
def test_other_spellings_have_one_canonical_form(text, canonical):
    assert str(parse(text)) == canonical


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "ends too soon"),
        ("Win(row", "ends too soon"),
        ("Win(rwo)", "rwo"),
        ("Clarify(" * 1000, "not MRL"),
        ("Affirm(), " * 5000, "at most 20,000"),
    ],
)
def test_what_is_not_mrl_is_refused_with_the_cause(text, cause):
    with pytest.raises(MRLError, match=cause):
        parse(text)


@pytest.mark.parametrize(
    ("text", "act"),
    [("Affirm(), Win(row)", "Affirm"), ("NoWin(row)", "Inform"), ("Ask(this)", "Ask")],
)
def test_the_act_is_the_first(text, act):
    assert parse(text).act == act
