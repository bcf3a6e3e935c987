"""How the agent tells what it knows: its rules and its doubts."""

from collections.abc import Iterator, Sequence

from dialogue.knowledge import Knowledge
from dialogue.turns import Figure, Panel, Remark, blank_pieces
from games.equipment import Equipment
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import places
from nlu_nlg.mrl.acts import Claim
from nlu_nlg.mrl.grounding import Context, ground
from nlu_nlg.summary import wording
from nlu_nlg.summary.claims import claims_for

MOST_WORDS = 60
_MOST_DOUBTS_TOLD = 3
_LONGEST_DOUBT = 160  # characters


def is_long(claims: Sequence[Claim], equipment: Equipment) -> bool:
    return len(wording.describe(claims, equipment).split()) > MOST_WORDS


def _shapes(claim: Claim, equipment: Equipment) -> list[int]:
    """The patterns in a claim that are easier to see than to read."""
    grid = equipment.grid
    masks = (places.region(grid, p) for p in claim.about.patterns if p.kind == "cells")
    return [mask for mask in masks if not places.line_kind(grid, mask)]


def _figures(masks: Sequence[int], equipment: Equipment) -> list[Figure]:
    return [Figure(blank_pieces(m), m, "-".join(equipment.grid.names(m))) for m in masks]


def _examples(rule: Claim, exceptions: Sequence[Claim], equipment: Equipment) -> list[int]:
    """One placement of each orientation that a rule allows."""
    grid, statement = equipment.grid, ground([rule, *exceptions], Context(equipment))
    wins = [win for one in statement.wins for win in one.wins(equipment)] or statement.losses
    return list({grid.placements(win.cells)[0]: win.cells for win in wins[::-1]}.values())[::-1]


def rule_boards(
    claims: Sequence[Claim], equipment: Equipment, examples: bool = False
) -> Iterator[Remark]:
    """The boards for a short summary's odd shapes, or a long summary a part at a time.

    With `examples`, lines and blocks are drawn too.
    """
    parts = wording.parts(claims)
    if not is_long(claims, equipment):
        masks = []
        for rule, *exceptions in parts:
            odd = _shapes(rule, equipment)
            masks += odd or (_examples(rule, exceptions, equipment) if examples else [])
        if masks:
            yield Panel(_figures(masks, equipment))
        return
    said = wording.sentences(claims, equipment)
    for (rule, *exceptions), sentence in zip(parts, said, strict=True):
        masks = _shapes(rule, equipment) or _examples(rule, exceptions, equipment)
        yield Panel(_figures(masks, equipment), sentence)


def summary(claims: Sequence[Claim], equipment: Equipment, examples: bool = False) -> list[Remark]:
    """The rules in a sentence or two, and then their boards."""
    opening = "The rules take a few boards to show:"
    if not is_long(claims, equipment):
        opening = wording.describe(claims, equipment)
    return [opening, *rule_boards(claims, equipment, examples)]


def rules_account(knowledge: Knowledge, examples: bool = False) -> list[Remark]:
    """The summary, and what is still in doubt."""
    rulebook = knowledge.rulebook()
    remarks = summary(claims_for(rulebook), rulebook.equipment, examples)
    if rulebook.wins and not knowledge.sure:
        remarks.append(_doubts(knowledge))
    return remarks


def closing(knowledge: Knowledge, just_agreed: bool) -> list[Remark]:
    """What the agent says of the rules as a lesson ends, unless it has just read them back."""
    if not len(knowledge.tree):
        return ["I have not learned a way to win yet."]
    if just_agreed:
        return ["Then I am sure of the rules." if knowledge.sure else "Then I'll play by that."]
    sure = ["I am sure of that."] if knowledge.sure else []
    return ["Here is what I have learned.", *rules_account(knowledge), *sure]


def _doubts(knowledge: Knowledge) -> str:
    equipment = knowledge.tree.equipment
    doubted = Rulebook("doubts", equipment, frozenset(win for win, _ in knowledge.doubts))
    if not doubted.wins:
        return "There may be more to learn."
    if doubted.wins == knowledge.rulebook().wins:
        return "I have yet to check that."
    claims = claims_for(doubted)
    is_brief = len(wording.describe(claims, equipment)) <= _LONGEST_DOUBT
    if len(wording.parts(claims)) == len(claims) <= 2 and is_brief:
        phrases = [wording.phrase(claim.about, equipment) for claim in claims]
        return f"I am still unsure about {'; and about '.join(phrases)}."
    some = [name_win(win, equipment) for win, _ in knowledge.doubts[:_MOST_DOUBTS_TOLD]]
    return f"I am still unsure about some wins, such as {'; '.join(some)}."


def name_win(win: Win, equipment: Equipment) -> str:
    sharing = f"all {win.value}" if win.value else f"all of one {wording.property_word(win.shared)}"
    return f"{wording.name_cells(equipment.grid, win.cells)}, {sharing}"
