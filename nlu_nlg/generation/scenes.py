"""A scene as the columns of a corpus row."""

from typing import Any

from pydantic import BaseModel, NonNegativeInt

from games.errors import InputError
from games.files import validated
from games.grid import cells_of
from nlu_nlg.corpus import Row
from nlu_nlg.protocols import Scene


class _Piece(BaseModel):
    cell: str
    values: list[str] = []


class _Columns(BaseModel):
    board: list[_Piece] = []
    shown: NonNegativeInt = 1


def scene_fields(scene: Scene) -> dict[str, Any]:
    assert scene.equipment is not None
    name = scene.equipment.grid.name
    board = [
        {"cell": name(cell), "values": list(scene.pieces.get(cell, {}).values())}
        for cell in cells_of(scene.cells)
    ]
    return {"equipment": scene.equipment.reference(), "board": board, "shown": scene.shown}


def scene_of(row: Row) -> Scene:
    """What was in view. A row that does not say is taken to come after a demonstration."""
    given = {name: row.fields[name] for name in ("board", "shown") if name in row.fields}
    if not isinstance(given.get("board"), list):
        given.pop("board", None)
    columns = validated(
        _Columns, {k: v for k, v in given.items() if v not in (None, "")}, row.where
    )
    if (equipment := row.equipment) is None:
        return Scene(shown=columns.shown)
    try:
        cells = equipment.grid.mask(piece.cell for piece in columns.board)
    except InputError as error:
        raise InputError(f"{row.where}: {error}") from None
    pieces = {
        equipment.grid.cell(piece.cell): {
            name: value for value in piece.values if (name := equipment.property_of(value))
        }
        for piece in columns.board
    }
    return Scene(equipment, cells, pieces, columns.shown)
