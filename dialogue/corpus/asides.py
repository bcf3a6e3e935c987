"""Questions drawn at random, so that the corpus holds those that trained policies seldom ask."""

from collections.abc import Sequence
from typing import TypeVar

from numpy.random import Generator

from dialogue.evidence import Board, Demonstration, Question
from dialogue.questions import board_asked, layout
from games.equipment import Equipment
from nlu_nlg.mrl import Signal, places, topics
from nlu_nlg.mrl.acts import Act, Confirm, Request
from nlu_nlg.mrl.geometry import ANGLES, corner

Item = TypeVar("Item")


def pick(items: Sequence[Item], rng: Generator) -> Item:
    return items[int(rng.integers(len(items)))]


def side_question(shown: Demonstration, equipment: Equipment, rng: Generator) -> Question:
    """Any question that makes sense about a demonstration, each kind as likely as the next."""
    grid = equipment.grid
    at = topics.Point(*pick(grid.points(shown.cells), rng))
    name = pick(list(equipment.properties), rng)
    target = corner(grid, pick(grid.placements(shown.cells), rng))
    targets = (target, topics.Lane("col", target.column), topics.Lane("row", target.row))

    def elsewhere(acts: list[Act]) -> list[Act]:
        boards = ((act, board_asked(Question(act, shown), equipment)) for act in acts)
        return [act for act, board in boards if board and board.cells != shown.cells]

    names = grid.names(shown.cells)
    parts = [(), tuple(names[1:])] if len(names) > 4 else [()]
    bare = (topics.Translate(), topics.Rotate(), topics.Reason(), topics.ChangePiece())
    turned = pick(places.every_way(grid, shown.cells), rng)
    shared = frozenset(one for one in equipment.properties if one == name or rng.random() < 0.2)
    made_up = Confirm(layout(Board(turned, shared), equipment))
    kinds: list[list[Act]] = [
        elsewhere([Confirm(topics.Translate(one)) for one in targets]),
        elsewhere([Confirm(topics.Rotate(at, angle)) for angle in ANGLES]),
        [Confirm(topics.Reason(name))],
        [Confirm(topics.Reason(topics.QUANTITY))],
        [Confirm(topics.RemovePiece(at))],
        [Confirm(topics.ChangePiece(at, name))],
        [
            Request(topic, part)
            for topic in (topics.Translate(), topics.Orientation())
            for part in parts
        ],
        [Request(topics.Rotate()), Request(topics.Rotate(at))],
        [Signal.OTHER_PLAYER],
        [made_up],
        [Confirm(topic) for topic in bare],
    ]
    act = pick(pick([kind for kind in kinds if kind], rng), rng)
    return Question(act, None if act == made_up else shown)
