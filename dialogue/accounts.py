"""How the agent tells what it knows: its rules, its doubts and its reasons."""

from collections import Counter
from collections.abc import Iterator, Sequence

from dialogue.evidence import Board
from dialogue.knowledge import Knowledge
from dialogue.turns import Figure, Panel, Remark, blank_pieces
from games.equipment import Equipment
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import places
from nlu_nlg.mrl.acts import Claim
from nlu_nlg.mrl.grounding import Context, ground, select
from nlu_nlg.summary import wording
from nlu_nlg.summary.claims import claims_for

MOST_WORDS = 60
_MOST_DOUBTS_TOLD = 3
_LONGEST_DOUBT = 160  # characters
_SOURCES = {"shown": "you showed me", "told": "you told me", "inferred": "I worked out"}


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


def verdict(claim: Claim, context: Context, knowledge: Knowledge) -> str:
    """The answer to "would this win?"."""
    tree, equipment = knowledge.tree, context.equipment
    asked = [win for one in select(claim.about, context) for win in one.wins(equipment)]
    if not asked:
        return "Name the cells, and I'll tell you whether I think they win."
    values = set(claim.about.alike)
    rules = [win for win in tree if win.value is None or not values or win.value in values]
    placements = {win.cells for win in asked}
    boards = [Board(c, frozenset(w.shared for w in asked if w.cells == c)) for c in placements]
    winning = [board for board in boards if board.wins_by(rules)]
    doubted = {win for win, _ in knowledge.doubts}
    hedge = ", though I am not sure" if not knowledge.sure and doubted & set(asked) else ""
    if not winning:
        loses = any(win._replace(outcome="lose") in tree for win in asked)
        return "No: that loses." if loses else f"Not by the rules that I know{hedge}."
    if len(winning) < len(boards):
        return f"I think {len(winning)} of those {len(boards)} placements win."
    rule = next(win for win in rules if min(winning).wins_by([win]))
    source = _SOURCES[tree.source(rule)]
    return f"Yes{hedge}: {source} that {name_win(rule, equipment)}, wins."


def reasons(knowledge: Knowledge, board: Board | None) -> str:
    """The answer to "why?": where the rules came from, and what a question is for."""
    counts = Counter(map(knowledge.tree.source, knowledge.tree))
    if not counts:
        return "I don't know any way to win yet, so I need an example or a rule to start from."
    given = [f"{_SOURCES[source]} {counts[source]}" for source in _SOURCES if counts[source]]
    text = f"Of the wins that I know, {wording.listed(given)}."
    if counts["inferred"]:
        text += " I work wins out by supposing that yours can be moved or turned."
    if board:
        guess = "does" if board.wins_by(knowledge.tree) else "does not"
        text += f" My guess is that this board {guess} win, and your answer will settle others too."
    return text
