import pytest

from dialogue.agents import load_reasoner
from dialogue.evidence import Question
from dialogue.manager import OPENING, Manager
from dialogue.partners import PARTNERS, UNKNOWN, StandardPartner
from dialogue.rl.seeds import generator
from games.rulebook import standard_rulebook
from nlu_nlg.mrl import parse

QUARTO = standard_rulebook("quarto")


def reading(rulebook, mrl):
    manager = Manager(rulebook.equipment, load_reasoner("default"), 0)
    return manager.read(OPENING, parse(mrl) if isinstance(mrl, str) else mrl)


def shown(partner, rulebook=QUARTO):
    return reading(rulebook, partner.answer(OPENING)).facts[0].demonstration


def ask(partner, mrl, demonstration):
    return partner.answer(Question(parse(mrl).acts[0], demonstration))


@pytest.mark.parametrize("name", PARTNERS)
@pytest.mark.parametrize("game", ["quarto", "connect-four", "gobblet"])
def test_every_demonstration_holds_a_win(name, game):
    rulebook = standard_rulebook(game)
    partner = PARTNERS[name](rulebook, 0.5, generator(0))
    for _ in range(20):
        pieces = shown(partner, rulebook).pieces
        assert any(win.holds(pieces) for win in rulebook.wins)


def test_a_fully_informative_partner_shows_each_win_before_any_twice():
    rulebook = standard_rulebook("gobblet")
    partner = StandardPartner(rulebook, 1, generator(0))
    assert len({shown(partner, rulebook).cells for _ in range(10)}) == 10


def test_the_answers_of_appendix_a():
    partner = StandardPartner(QUARTO, 1, generator(0))
    column = reading(QUARTO, "Win(column(d), all(dark))").facts[0].demonstration
    answers = {
        "Confirm(translate(col0))": "Affirm()",
        "Request(rotate())": "Inform([135, 180])",
        "Confirm(quantity)": "Affirm()",
        "Confirm(removepiece((3,1)))": "Negate()",
        "Confirm(changepiece((3,1), color))": "Negate()",
        "RequestOth()": "Negate()",
    }
    assert {mrl: str(ask(partner, mrl, column)) for mrl in answers} == answers


def test_it_declines_as_often_as_it_is_uninformative_and_never_changes_its_mind():
    row = reading(QUARTO, "Win(row(1), all(dark))").facts[0].demonstration
    declined = 0
    for seed in range(300):
        partner = StandardPartner(QUARTO, 0.3, generator(seed))
        first = ask(partner, "Confirm(translate(row1))", row)
        assert ask(partner, "Confirm(board([a2,b2,c2,d2], [color]))", None) == first
        declined += first == UNKNOWN
    assert declined / 300 == pytest.approx(0.7, abs=0.08)


def test_a_read_back_gets_a_yes_or_one_true_difference():
    partner = StandardPartner(QUARTO, 1, generator(0))
    act = parse("ReadBack()").acts[0]
    assert partner.answer(Question(act, wins=QUARTO.wins)).act == "Affirm"
    fewer = frozenset(QUARTO.sorted_wins()[1:])
    answer = partner.answer(Question(act, wins=fewer))
    assert str(answer) == "Negate(), Win(cells(a1,a2,a3,a4), same(color))"
