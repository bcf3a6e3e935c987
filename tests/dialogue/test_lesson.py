"""What a lesson does with each kind of reply."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dialogue.knowledge import load_rules
from dialogue.lesson import Lesson
from dialogue.simulation import simulate
from dialogue.turns import Panel
from games.errors import InputError
from games.rulebook import Rulebook, standard_rulebook
from tests.dialogue.teaching import AGENTS, Literal, knows, put, rejects, start, wins


def test_the_first_turn_greets_and_asks_for_a_win():
    lesson = start()
    assert lesson.turn.mrl == "Start(), RequestNewWinCondition()"
    assert not lesson.finished
    assert lesson.rulebook().as_dict()["wins"] == []


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("gobblet", "Win(row, column, length(4), same(color))"),
        ("gobblet", "Win(diagonal, length(4), same(color)), Only()"),
        ("quarto", "Win(row, column, length(4), same(height)), NoWin(row(top))"),
        ("quarto", "Win(line, length(4), same(any))"),
        ("quarto", "Win(row, column, diagonal, corners, length(3), same(color, fill))"),
        ("quarto", "Win(row, column, length(4), only(tall))"),
        ("quarto", "Win(row, column, diagonal, length(4)), NoWin(same(fill))"),
        ("connect-four", "Win(row, column, diagonal, block, length(5), same(color))"),
        ("connect-four", "Win(line, length(4)), Lose(line, length(3))"),
    ],
)
def test_all_the_rules_in_one_message_count_at_once(agent, game, rules):
    lesson = start(game, rules, agent=agent)
    assert lesson.rulebook().wins == wins(rules, lesson)


@pytest.mark.parametrize("agent", AGENTS)
def test_a_typed_demonstration_invents_no_property(agent):
    lesson = start("quarto", agent=agent)
    turn = lesson.hear("Win(row(1), all(tall))")
    panel = next(remark for remark in turn.remarks if isinstance(remark, Panel))
    assert panel.figures[0].pieces == {cell: {"height": "tall"} for cell in range(4)}
    assert knows(lesson, "Win(row(1), same(height))")


def test_it_asks_where_and_keeps_the_rest():
    lesson = start("quarto", "Win(all(tall))")
    assert lesson.turn.mrl == "RequestCells()"
    lesson.hear("Win(span(a2,d2))")
    assert lesson.notebook.manager.demonstrations[0].shared == {"height"}
    assert knows(lesson, "Win(row(2), same(height))")


def test_a_rule_without_a_length_takes_it_from_the_example_that_follows():
    lesson = start("connect-four", "Win(row, column)", "Win(span(a1,e1))")
    assert knows(lesson, "Win(row, column, length(5))")


@pytest.mark.parametrize("agent", AGENTS)
def test_a_no_is_about_this_win_and_never_is_about_every_win(agent):
    lesson = start("quarto", "Win(row(2), all(dark))", "Unknown()", agent=agent)
    lesson.correct("Win(row(1), all(tall, dark))")
    put(lesson, "Confirm(color)")
    lesson.hear("Negate()")
    assert knows(lesson, "Win(row(2), same(color))")
    assert rejects(lesson, "Win(row(1), same(color))")


@pytest.mark.parametrize("agent", AGENTS)
def test_a_rule_volunteered_beside_a_yes_counts_too(agent):
    lesson = start("gobblet", "Win(row(1))", agent=agent)
    put(lesson, "Confirm(translate(row1))")
    lesson.hear("Affirm(), Win(diagonal)")
    assert knows(lesson, "Win(row(1), row(2), diagonal)")


@pytest.mark.parametrize("agent", AGENTS)
def test_an_open_answer_with_an_exception(agent):
    lesson = start("gobblet", "Win(column(a))", agent=agent)
    put(lesson, "Request(translate())")
    lesson.hear("Win(column), NoWin(column(last))")
    assert knows(lesson, "Win(column(a), column(b), column(c))")
    assert rejects(lesson, "Win(column(d))")


@pytest.mark.parametrize("agent", AGENTS)
def test_nowhere_else_is_believed(agent):
    lesson = start("gobblet", "Win(row(1))", agent=agent)
    put(lesson, "Request(translate())")
    lesson.hear("Negate()")
    assert rejects(lesson, "Win(row(2), row(3), row(4))")


def test_only_in_a_narrow_answer_leaves_other_shapes_alone():
    lesson = start("gobblet", "Win(rising)")
    lesson.correct("Win(row(1))")
    put(lesson, "Confirm(translate(row1))")
    lesson.hear("Negate(), Win(row(1)), Only()")
    assert knows(lesson, "Win(rising, row(1))")
    assert rejects(lesson, "Win(row(2), row(3), row(4))")


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("asdfgh", "didn't follow"),
        ("Win(cells(a1,e9))", "e9"),
        ("Win(cells(a1,b1,a1))", "a1 is named twice"),
        (
            "Win(piece(a1,tall,dark,round,solid), piece(b1,tall,dark,round,solid))",
            "only one dark tall round solid piece",
        ),
        ("Moves()", "I know that part"),
        ("Unsupported(different)", "not learned"),
        ("Unsupported(scoring)", "not learned"),
        ("Like()", "no earlier lesson"),
        ("Help()", "/undo"),
        ("/rulez", "Did you mean 'rules'"),
        ("x" * 1_000_000, "2,000 characters"),
        ("", "way to win"),
    ],
    ids=lambda text: text[:20],
)
def test_a_reply_that_teaches_nothing_says_why_and_asks_again(reply, said):
    lesson = start()
    turn = lesson.hear(reply)
    assert said in turn.text
    assert turn.mrl.endswith("RequestNewWinCondition()")
    assert not lesson.rulebook().wins


@pytest.mark.parametrize(("answer", "learned"), [("Affirm()", True), ("Negate()", False)])
def test_when_unsure_it_asks_before_it_learns(answer, learned):
    lesson = start("gobblet", "?Win(row(1))")
    assert lesson.turn.mrl == "Clarify(Win(row(1)))"
    assert not lesson.rulebook().wins
    lesson.hear(answer)
    assert knows(lesson, "Win(row(1))") is learned


def test_an_ambiguous_word_gets_a_question():
    assert start("quarto", "Ambiguous(square)").turn.mrl == "Clarify(Win(block))"


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize(
    ("game", "replies", "rules"),
    [
        ("quarto", ["Win(same(shape))", "Win(row, length(4))"], "Win(row, same(shape))"),
        ("quarto", ["Win(row(2), row(3), same(any))"], "Win(row(2), row(3), same(any))"),
        ("connect-four", ["Win(row, column)", "/rules", "4"], "Win(row, column, length(4))"),
        ("gobblet", ["?Win(row)", "Affirm(), Win(corners)"], "Win(row, corners)"),
        ("gobblet", ["Win(row)", "Undo(), Win(column)"], "Win(column)"),
        ("gobblet", ["Like(), Win(row, length(4))"], "Win(row)"),
    ],
)
def test_no_part_of_what_is_said_is_lost(agent, game, replies, rules):
    lesson = start(game, *replies, agent=agent)
    assert lesson.rulebook().wins == wins(rules, lesson)


def test_a_question_names_the_value_where_only_one_counts():
    lesson = start("quarto", "Win(row, length(4), only(dark))")
    assert "are all dark." in put(lesson, "Confirm(board([a1,b1,c1,d1], [color]))").text
    assert "Suppose that" not in put(lesson, "Confirm(board([a1,b1,c1,d1], [fill]))").text


def test_the_first_question_is_rephrased_on_request():
    lesson = Lesson("gobblet", nlu=Literal())
    assert len({lesson.hear("/repeat").question for _ in range(4)}) > 1


def test_this_after_a_no_is_the_demonstration():
    lesson = start("connect-four", "Win(span(a1,d1))")
    put(lesson, "Confirm(removepiece((0,0)))")
    lesson.hear("Negate(), Win(this, anywhere)")
    assert knows(lesson, "Win(row, length(4))")


def test_undoing_a_correction_at_the_table_puts_the_open_question_again():
    lesson = start("quarto", "Win(row(1), all(tall))")
    question = lesson.notebook.question
    lesson.correct("Win(corners)", "the corners too")
    lesson.proceed()
    lesson.hear("/undo")
    assert lesson.notebook.question == question


def test_a_person_gets_to_check_the_rules_before_the_lesson_ends():
    lesson = start("gobblet", "Win(row, length(4), same(color))")
    while lesson.turn.meaning.act != "ReadBack":
        assert not lesson.finished
        lesson.hear("Unknown()")


def test_turns_count_answered_questions_and_survive_saving(tmp_path):
    lesson = start("gobblet", "/help", "", "/rules", "Why()", "/repeat", "Ask(row(1))", "/undo")
    assert lesson.turns == 0
    for reply in ("Win(row(1))", "Unknown()", "Undo(), Win(row(2))", "/stop", "Affirm()"):
        lesson.hear(reply)
    lesson.correct("Win(corners)")
    assert lesson.turns == 2
    lesson.save(tmp_path / "lesson.json")
    assert Lesson.open(tmp_path / "lesson.json").turns == 2


def test_a_read_back_gives_the_rules_once(tmp_path):
    lesson = start("gobblet", "Win(row, column), Win(cells(a1,b1,b2), anywhere)")
    put(lesson, "ReadBack()")
    lesson.save(tmp_path / "lesson.json")
    for turn in (lesson.hear("/rules"), Lesson.open(tmp_path / "lesson.json").turn):
        assert turn.text.count("row or column") == 1
        assert sum(isinstance(remark, Panel) for remark in turn.remarks) == 1


def test_a_yes_to_which_way_is_told_how_to_name_a_way():
    lesson = start("gobblet", "Win(cells(a1,a2,a3,b1))")
    put(lesson, "Request(orientation())")
    assert "any way round" in lesson.hear("Affirm()").text


def test_a_rulebook_without_a_win_cannot_be_simulated():
    with pytest.raises(InputError, match="'empty' has no win"):
        simulate(Rulebook("empty", standard_rulebook("gobblet").equipment, frozenset()), 1.0)


def test_a_bare_no_to_a_read_back_asks_what_is_wrong():
    lesson = start("gobblet", "Win(row, column)")
    assert "any row or column of four" in put(lesson, "ReadBack()").text
    assert lesson.hear("Negate()").mrl == "RequestCorrection()"
    lesson.hear("Win(corners)")
    assert knows(lesson, "Win(row, column, corners)")


def test_a_summary_that_is_too_long_comes_as_boards():
    shapes = ["a1,b1,b2", "a1,c2,d4", "b1,b3,d2", "a2,d3,c4", "a4,c1,d1"]
    names = ["color", "height", "shape", "fill", "color, fill"]
    rules = (f"Win(cells({c}), anywhere, same({n}))" for c, n in zip(shapes, names, strict=True))
    turn = put(start("quarto", ", ".join(rules)), "ReadBack()")
    assert len(turn.text.split()) < 60
    assert sum(isinstance(remark, Panel) for remark in turn.remarks) >= 5


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ("NoWin(diagonal)", "Win(row, column, length(4))"),
        ("Win(length(5))", "Win(line, length(5))"),
        ("Win(block)", "Win(line, block, length(4))"),
    ],
)
def test_like_my_last_game_but(change, rules):
    last = standard_rulebook("connect-four")
    lesson = start("connect-four", f"Like(), {change}", last_game=lambda equipment: last)
    assert lesson.rulebook().wins == wins(rules, lesson)


def test_a_finished_lesson_offers_a_game_and_can_learn_more():
    lesson = start("gobblet", "Win(row)")
    assert lesson.hear("/stop").action == "leave"
    assert lesson.finished
    assert lesson.hear("Affirm()").action == "play"
    lesson.hear("Win(corners)")
    assert knows(lesson, "Win(row, corners)")


REPLIES = st.sampled_from(
    [
        *("Affirm()", "Negate()", "Unknown()", "?Affirm()", "?Negate()", "Only()", "Inform()"),
        *("Win(row(1), all(tall))", "Win(rising)", "Win(cells(a1,b1,b2))", "Win(all(dark))"),
        *("Win(column, length(3))", "Affirm(), Win(block)", "Win(this, anywhere)", "Win(this)"),
        *("NoWin(row)", "NoWin(this)", "NoWin(same(color))", "NoWin(touching(border))", "NoWin()"),
        *("Win(row), Only()", "Lose(line, length(3))", "Win(only(light))", "Inform([90, col2])"),
        *("Win(same(color)), Only()", "Win(cells(a1))", "Win(centre)", "Show()", "Lose(this)"),
        *("Ask(this)", "Ask()", "Like()", "Ambiguous(row)", "/undo", "/why", "/rules", "/stop"),
        *("Undo(), Win(column(b))", "Undo(), Win(length(3))", "NoWin(this, turned)"),
    ]
) | st.text(max_size=8)
LESSONS = st.tuples(
    st.sampled_from(["quarto", "connect-four", "tic-tac-toe"]),
    st.sampled_from(AGENTS),
    st.lists(REPLIES, max_size=12),
)


@given(LESSONS)
def test_any_messages_leave_a_lesson_that_opens_and_replays(tmp_path, case):
    game, agent, replies = case
    lesson, path = start(game, *replies, agent=agent), tmp_path / "lesson.json"
    lesson.save(path)
    assert load_rules(str(path)) == [lesson.rulebook()]
    assert Lesson.open(path).knowledge().stored() == lesson.knowledge().stored()


@given(LESSONS, REPLIES)
def test_undo_restores_the_knowledge_and_the_question(case, reply):
    game, agent, replies = case
    lesson = start(game, *replies, agent=agent)
    before = lesson.knowledge().stored(), lesson.notebook.question
    steps = len(lesson.notebook.steps)
    lesson.hear(reply)
    if len(lesson.notebook.steps) == steps + 1:
        lesson.hear("/undo")
        assert (lesson.knowledge().stored(), lesson.notebook.question) == before


@pytest.mark.parametrize("agent", AGENTS)
def test_the_transcript_alone_gives_the_same_knowledge(agent, tmp_path):
    lesson = simulate(standard_rulebook("quarto"), 0.5, agent=agent, seed=3)
    lesson.save(path := tmp_path / "lesson.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"knowledge": None}))
    assert lesson.rulebook().wins
    assert load_rules(str(path)) == [lesson.rulebook()]


def test_a_later_format_is_refused_with_both_versions(tmp_path):
    start().save(path := tmp_path / "lesson.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 9}))
    with pytest.raises(InputError, match=r"version 9.*version 1"):
        Lesson.open(path)
