import io

from rich.console import Console

from games.drawing import draw_board, legend, piece_code, side_by_side
from games.equipment import Equipment, load_equipment

QUARTO = load_equipment("quarto")


def drawn(renderable):
    """The lines on a narrow ASCII console without colour."""
    file = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    Console(file=file, width=60).print(renderable)
    return file.buffer.getvalue().decode().splitlines()


def test_only_what_is_known_is_drawn():
    pieces = {0: {"height": "tall"}, 1: {}}
    *_, bottom_row, labels, _ = drawn(draw_board(QUARTO, pieces, marked=0b101))
    assert bottom_row.strip("| ") == "1 [T] * [.] ."
    assert labels.strip("| ").split() == list("abcd")
    assert drawn(legend(QUARTO, pieces.values())) == ["T tall, * a piece"]


def test_the_largest_board_fits_and_its_pieces_differ_without_colour():
    properties = {
        "size": ["small", "smaller", "smallest", "slim"],
        "metal": ["silver", "steel", "sodium", "solder"],
        "edge": ["sharp", "smooth"],
        "top": ["spiked", "sunk"],
    }
    equipment = Equipment.from_dict(
        {"name": "x", "columns": 8, "rows": 8, "properties": properties}
    )
    assert len({frozenset(piece_code(equipment, piece)) for piece in equipment.pieces}) == 64
    assert len(drawn(draw_board(equipment, dict(enumerate(equipment.pieces))))) == 8 + 3


def test_boards_stand_side_by_side_until_the_line_is_full():
    lines = drawn(side_by_side([draw_board(QUARTO, {})] * 4, ["one", "two", "[b]", "four"]))
    assert [line.split() for line in lines if line[0].isalpha()] == [
        ["one", "two", "[b]"],
        ["four"],
    ]
