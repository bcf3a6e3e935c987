"""Decides what there is to say: from a meaning and its scene to clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from games.errors import InputError
from nlu_nlg.generation import naming
from nlu_nlg.generation.clauses import Clause
from nlu_nlg.generation.templates import plain_sentence
from nlu_nlg.mrl import Meaning, Signal, acts, topics
from nlu_nlg.mrl.geometry import moved, pivot_cell, point_mask, rotated
from nlu_nlg.protocols import Scene
from nlu_nlg.summary.wording import describe, listed, name_cells, number, property_word

_FRAMES = {
    Signal.START: "greeting",
    Signal.FINISH: "goodbye",
    Signal.NEW_WIN: "new_win",
    Signal.OTHER_PLAYER: "undo_win",
    Signal.AFFIRM: "yes",
    Signal.NEGATE: "no",
}
# Each completes "Did you mean ...?"
_GUESSES = {
    Signal.AFFIRM: "yes",
    Signal.NEGATE: "no",
    Signal.UNKNOWN: "that you don't know",
    Signal.START: "that you are ready to begin",
    Signal.FINISH: "that you want to stop",
    Signal.UNDO: "that I should take back your last answer",
    Signal.REPEAT: "that I should ask that again",
    Signal.HELP: "that you would like some help",
    Signal.SHOW_RULES: "that you want to see the rules so far",
    Signal.PLAY: "that you want to play now",
    Signal.WHY: "that I should give my reasons",
    Signal.ONLY: "that nothing else wins",
}


def plan(meaning: Meaning, scene: Scene) -> list[Clause]:
    """The clauses of a turn. `Same` and `ContextSwitch` join the question that they introduce."""
    clauses: list[Clause] = []
    context: acts.ContextSwitch | Signal | None = None
    for act in _grouped(meaning.acts):
        if isinstance(act, acts.ContextSwitch) or act is Signal.SAME:
            clauses += _focus(context, scene)
            context = act
            continue
        if isinstance(act, acts.Confirm) and isinstance(act.topic, topics.Layout):
            # It names its own cells, so staying with the same win is not worth saying.
            clauses += _focus(None if context is Signal.SAME else context, scene)
            clauses.append(_board(act.topic, scene))
        elif isinstance(act, acts.Confirm | acts.Request) or act is Signal.OTHER_PLAYER:
            clauses.append(_about_a_win(_question(act, scene), context, scene))
        else:
            clauses += [*_focus(context, scene), _statement(act, scene)]
        context = None
    return clauses + _focus(context, scene)


def _focus(context: acts.Act | None, scene: Scene) -> list[Clause]:
    return [] if context is None else [_about_a_win(Clause("focus"), context, scene)]


def _grouped(turn: Sequence[acts.Act]) -> Iterator[acts.Act | list[acts.Claim]]:
    """Claims that follow each other are worded together, since one may be another's exception."""
    for claims, run in groupby(turn, lambda act: isinstance(act, acts.Claim)):
        if claims:
            yield [act for act in run if isinstance(act, acts.Claim)]
        else:
            yield from run


def _named(scene: Scene, cells: int | None) -> str:
    return name_cells(scene.equipment.grid, cells) if scene.equipment and cells else ""


def _cell_forms(names: Sequence[str], scene: Scene) -> naming.Forms:
    try:
        named = _named(scene, scene.equipment.grid.mask(names) if scene.equipment else 0)
    except InputError:
        named = ""
    return tuple(dict.fromkeys(filter(None, (named, listed(names)))))


def _about_a_win(clause: Clause, context: acts.Act | None, scene: Scene) -> Clause:
    if isinstance(context, acts.ContextSwitch):
        if context.number is None:
            clause.need("D_i", nth="earlier")
        else:
            place = context.number
            clause.need(f"D_{place}", nth=naming.ordinal(place), number=str(place))
    if "part" in clause.slots:
        return clause
    # Two lists of cells in one question are hard to follow, so the new one comes first.
    add = clause.offer if "cells" in clause.slots else clause.want
    return add(shown=_named(scene, scene.cells))


def _piece(clause: Clause, at: topics.Point | None, scene: Scene) -> Clause:
    """Slots for the piece on `at`, or for the demonstration's first."""
    equipment, index = scene.equipment, None
    if equipment and scene.cells and (at is None or point_mask(equipment.grid, at)):
        index = pivot_cell(equipment.grid, scene.cells, at)
    if equipment is None or index is None:
        return clause if at is None else clause.need(f"at{at}", cell=naming.cell(at))
    where = {"cell": equipment.grid.name(index)}
    spot = naming.spot(equipment.grid, scene.cells, index)
    if at is not None:
        clause.need(f"at{at}", **where, spot=spot)
    return clause.want(**where, spot=spot).offer(kind=naming.kind(scene, index))


def _move(target: topics.Lane | topics.Point | None, scene: Scene) -> Clause:
    clause = Clause("move")
    if target is None:
        return clause
    if isinstance(target, topics.Point):
        clause.need(str(target), corner=naming.cell(target))
    else:
        clause.need(
            str(target), **{"row" if target.axis == "row" else "column": naming.lane(target)}
        )
    if scene.equipment and scene.cells:
        cells = _named(scene, moved(scene.equipment.grid, scene.cells, target))
        clause.need(str(target), cells=cells).want(cells=cells)
    return clause


def _turn(topic: topics.Rotate, scene: Scene) -> Clause:
    clause = _piece(Clause("turn"), topic.pivot, scene)
    if topic.angle is None:
        return clause
    cells, bent = "", False
    if scene.equipment and scene.cells:
        grid = scene.equipment.grid
        bent = grid.direction(scene.cells) is None
        if topic.pivot is None or point_mask(grid, topic.pivot):
            cells = _named(scene, rotated(grid, scene.cells, topic.pivot, topic.angle))
    turn = naming.turn(topic.angle, bent)
    return clause.need(f"angle({topic.angle})", turn=turn, cells=cells).want(cells=cells)


def _reason(name: str, scene: Scene) -> Clause:
    if name == topics.QUANTITY:
        count = number(scene.cells.bit_count()) if scene.cells else ""
        return Clause("quantity").want(count=count)
    if name == topics.Reason().name:
        return Clause("reason")
    word = property_word(name)
    clause = Clause("reason").need(name, property=word)
    values = {piece[name] for piece in scene.pieces.values() if name in piece}
    if scene.equipment and len(scene.equipment.properties) > 1 and len(values) < 2:
        # The pieces may share more, so ask whether this much would do.
        matching = (f"having the same {word}", f"matching in {word}", f"sharing their {word}")
        clause.need(name, matching=matching).want(matching=matching)
    return clause


def _board(layout: topics.Layout, scene: Scene) -> Clause:
    clause = Clause("board").need(",".join(layout.cells), cells=_cell_forms(layout.cells, scene))
    pieces = naming.pieces_sharing(layout.shared, scene.equipment)
    names = [property_word(name) for name in layout.shared]
    shared = listed(names, "and") if names else ""
    return clause.need(f"[{','.join(layout.shared)}]", pieces=pieces, shared=shared).want(
        pieces=pieces
    )


def _question(act: acts.Confirm | acts.Request | Signal, scene: Scene) -> Clause:
    if isinstance(act, Signal):
        return Clause(_FRAMES[act])
    if isinstance(act, acts.Request):
        return _request(act, scene)
    match topic := act.topic:
        case topics.Translate(target):
            return _move(target, scene)
        case topics.Rotate():
            return _turn(topic, scene)
        case topics.Reason(name):
            return _reason(name, scene)
        case topics.RemovePiece(at):
            return _piece(Clause("remove"), at, scene)
        case topics.ChangePiece(at, differing):
            clause = _piece(Clause("change"), at, scene) if at else Clause("change")
            return (
                clause.need(differing, property=property_word(differing)) if differing else clause
            )
    return _board(topic, scene)


def _request(request: acts.Request, scene: Scene) -> Clause:
    topic = request.topic
    if isinstance(topic, topics.Orientation):
        clause = Clause("orientations")
    elif isinstance(topic, topics.Translate):
        clause = Clause("where_else")
        if topic.target is not None:
            clause = replace(_move(topic.target, Scene()), frame="where_from")
    else:
        # The first piece of a part is not the first piece of the board.
        clause = _piece(Clause("which_turns"), topic.pivot, Scene() if request.part else scene)
        if topic.angle is not None:
            clause.need(f"angle({topic.angle})", turn=naming.turn(topic.angle, bent=False))
    if request.part:
        clause.need(",".join(request.part), part=_cell_forms(request.part, scene))
    return clause


def _places(items: Sequence[int | topics.Lane | topics.Point], scene: Scene) -> str:
    bent = bool(scene.equipment and scene.cells and not scene.equipment.grid.direction(scene.cells))

    def words(item: int | topics.Lane | topics.Point) -> str:
        if isinstance(item, int):
            return f"turned {naming.turn(item, bent)}"
        if isinstance(item, topics.Lane):
            return f"moved to start in {naming.lane(item)[0]}"
        return f"moved to start at {naming.cell(item)}"

    return listed([words(item) for item in items], "or")


def _rules(frame: str, claims: Sequence[acts.Claim], scene: Scene) -> Clause:
    try:
        rules = describe(claims, scene.equipment)
    except InputError:  # They do not fit this board, and are repeated as they were put.
        rules = describe(claims, None)
    return Clause(frame).need(", ".join(map(str, claims)) or "nothing", rules=rules)


def _clarify(guess: Meaning, scene: Scene) -> Clause:
    first = guess.acts[0]
    if len(guess.acts) == 1 and isinstance(first, Signal) and first in _GUESSES:
        return Clause("clarify").need(str(guess), guess=_GUESSES[first])
    words = " ".join(map(plain_sentence, plan(guess, scene)))
    return Clause("clarify_words").need(str(guess), words=f'"{words}"')


def _statement(act: acts.Act | list[acts.Claim], scene: Scene) -> Clause:
    match act:
        case list():
            return _rules("rules", act, scene)
        case acts.ReadBack(claims):
            return _rules("read_back", claims, scene)
        case acts.Clarify(guess):
            return _clarify(guess, scene)
        case acts.Conflict(reply):
            return Clause("conflict").need(f"reply({reply})", nth=naming.ordinal(reply))
        case acts.Inform(items) if items:
            return Clause("places").need(str(act), places=_places(items, scene))
        case acts.Inform():
            return Clause("nowhere")
        case acts.Unsupported(kind):
            return Clause(f"unsupported_{kind}")
        case acts.Ambiguous(word):
            return Clause(f"ambiguous_{word}")
        case Signal.START if scene.equipment:
            return Clause("greeting").want(game=naming.game(scene.equipment))
        case Signal.NEW_WIN if scene.shown:
            return Clause("new_win").want(
                another=("another", "one more"), other="other", besides="else"
            )
    assert isinstance(act, Signal)
    return Clause(_FRAMES.get(act, act.name.lower()))
