"""Reads MRL text into typed acts."""

from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

from games.errors import InputError
from nlu_nlg.mrl import acts, topics
from nlu_nlg.mrl.descriptions import MIDDLE, Description, Piece, Place

if TYPE_CHECKING:
    from lark import Lark

MAX_LENGTH = 20_000

_SIGNALS = {signal.value.lower(): signal for signal in acts.Signal} | {
    "newwinc": acts.Signal.NEW_WIN,
    "confirmotherplayer": acts.Signal.OTHER_PLAYER,
}
_VERBS = {verb.lower(): verb for verb in ("Win", "NoWin", "Lose", "Ask", "Show")}
_INDICES = {"bottom": 1, "left": 1, "top": -1, "right": -1, "last": -1, "middle": MIDDLE}

Parts = list[Any]


class MRLError(InputError):
    """Text that is not MRL."""


def _only(parts: Parts, kind: type) -> Any:
    return next((part for part in parts if isinstance(part, kind)), None)


def _claim(parts: Parts) -> acts.Claim:
    verb, *terms = parts
    fields: dict[str, Any] = defaultdict(tuple)
    for term in terms:
        if isinstance(term, Place | Piece):
            fields["patterns" if isinstance(term, Place) else "pieces"] += (term,)
        elif isinstance(term, str):
            fields[term] = True
        else:
            fields[term[0]] += tuple(term[1])
    return acts.Claim(verb, Description(**fields))


def _pattern(parts: Parts) -> Place:
    kind, *arguments = (
        part if isinstance(part, int) else str(part)
        for part in parts
        if part not in ("(", ",", ")")
    )
    return Place(str(kind), () if arguments == [2, 2] else tuple(arguments))


def _point(parts: Parts) -> topics.Point:
    if len(parts) == 2:
        return topics.Point(*parts)
    return topics.Point(ascii_lowercase.index(parts[0][0]), max(int(parts[0][1:]) - 1, 0))


def _switch(parts: Parts) -> acts.ContextSwitch:
    number = parts[0].lstrip("d_") if parts else ""
    return acts.ContextSwitch(int(number) if number.isdigit() else None)


def _layout(parts: Parts) -> topics.Layout:
    # Cells are still the lexer's tokens; properties are plain strings by now.
    cells = tuple(str(part) for part in parts if type(part) is not str)
    return topics.Layout(cells, tuple(part for part in parts if type(part) is str))


class _Builder:
    """One callback for each rule of the grammar, from its parts to its typed value."""

    def __init__(self) -> None:
        vars(self).update(
            meaning=lambda parts: acts.Meaning(tuple(parts)),
            reply=lambda parts: acts.Meaning(tuple(parts)),
            signal=lambda parts: _SIGNALS[parts[0]],
            claim=_claim,
            verb=lambda parts: _VERBS[parts[0]],
            inform=lambda parts: acts.Inform(tuple(parts)),
            unsupported=lambda parts: acts.Unsupported(str(parts[2])),
            ambiguous=lambda parts: acts.Ambiguous(str(parts[2])),
            pattern=_pattern,
            row=lambda parts: Place("row", tuple(parts)),
            column=lambda parts: Place("column", tuple(parts)),
            row_word=lambda parts: _INDICES[parts[0]],
            column_word=lambda parts: _INDICES[parts[0]],
            cells=lambda parts: Place("cells", tuple(map(str, parts))),
            span=lambda parts: Place("span", tuple(map(str, parts))),
            piece=lambda parts: Piece(str(parts[0]), tuple(parts[1:])),
            flag=lambda parts: str(parts[0]),
            length=lambda parts: ("lengths", parts),
            same=lambda parts: ("same", parts),
            alike=lambda parts: ("alike", parts),
            only=lambda parts: ("only", parts),
            within=lambda parts: ("within", parts),
            touching=lambda parts: ("touching", parts),
            switch=_switch,
            confirm=lambda parts: acts.Confirm(parts[0]),
            request=lambda parts: acts.Request(parts[0], parts[1].arguments if parts[1:] else ()),
            translate=lambda parts: topics.Translate(*parts),
            rotate=lambda parts: topics.Rotate(_only(parts, topics.Point), _only(parts, int)),
            orientation=lambda parts: topics.Orientation(),
            remove=lambda parts: topics.RemovePiece(*parts),
            change=lambda parts: topics.ChangePiece(*parts),
            layout=_layout,
            reason=lambda parts: topics.Reason(*parts),
            read_back=lambda parts: acts.ReadBack(tuple(parts)),
            clarify=lambda parts: acts.Clarify(*parts),
            conflict=lambda parts: acts.Conflict(*parts),
            point=_point,
            lane=lambda parts: topics.Lane(parts[0][:3], int(parts[0][3:])),
            number=lambda parts: int(parts[0]),
            index=lambda parts: int(parts[0]),
            letter=lambda parts: ascii_lowercase.index(parts[0]) + 1,
            property=lambda parts: "color" if parts[0] == "colour" else str(parts[0]),
            value=lambda parts: str(parts[0]),
        )


@cache
def grammar() -> "Lark":
    """The LALR parser of lower-case MRL; it starts from `meaning` or from `reply`."""
    from lark import Lark

    source = files(__package__).joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(source, start=["meaning", "reply"], parser="lalr", transformer=_Builder())


@lru_cache(maxsize=4096)
def parse(text: str) -> acts.Meaning:
    """Read one turn's MRL, or raise `MRLError` naming the place where it stops being MRL."""
    from lark import UnexpectedInput

    if len(text) > MAX_LENGTH:
        raise MRLError(f"An MRL holds at most {MAX_LENGTH:,} characters; this has {len(text):,}.")
    try:
        meaning: Any = grammar().parse(text.lower(), start="meaning")
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        start = error.pos_in_stream or 0
        cause = "it ends too soon" if ended else f"cannot read {text[start : start + 20]!r}"
        raise MRLError(f"{text[:80]!r} is not MRL: {cause}.") from None
    assert isinstance(meaning, acts.Meaning)
    return meaning
