import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.errors import InputError
from games.grid import Grid, cells_of

GRID = Grid(7, 6)


def mask(names):
    return GRID.mask(names.split())


def test_cells_are_named_as_in_chess():
    assert (GRID.cell("a1"), GRID.cell(" G6"), GRID.name(8)) == (0, 41, "b2")
    assert GRID.names(mask("b1 a2 a1")) == ["a1", "a2", "b1"]
    assert GRID.row(1) & GRID.column(2) == mask("c2")


@pytest.mark.parametrize(
    ("names", "cause"), [("e9", "'e9'"), ("h1", "a1 to g6"), ("a0", "a0"), ("a1 A1", "a1.*twice")]
)
def test_a_bad_cell_is_named(names, cause):
    with pytest.raises(InputError, match=cause):
        mask(names)


@pytest.mark.parametrize(("columns", "rows"), [(9, 8), (27, 1), (0, 3), (-2, -2)])
def test_impossible_boards_are_refused(columns, rows):
    with pytest.raises(InputError):
        Grid(columns, rows)


def test_orientations_start_with_the_shape_itself_and_turn_lines_by_45_degrees():
    lines = GRID.orientations(mask("c2 d2 e2"))
    assert lines[0] == mask("a1 b1 c1")
    assert set(lines[1:]) == {mask("a1 a2 a3"), mask("a1 b2 c3"), mask("a3 b2 c1")}
    assert len(GRID.orientations(mask("a1 a2 a3 b1"))) == 8
    assert GRID.orientations(GRID.row(3)) == (GRID.row(0),)


def test_turns_keep_the_pivot():
    pivot = GRID.cell("b1")
    assert GRID.turn(mask("b1 c1 d1"), pivot, 45) == mask("b1 c2 d3")
    assert GRID.turn(mask("b1 c1 b2"), pivot, 90) == mask("b1 b2 a1")
    assert GRID.turn(mask("b1 c1 b2"), pivot, 45) is None
    assert GRID.turn(mask("b1 c1 d1"), pivot, -90) is None


@settings(max_examples=50, derandomize=True)
@given(st.sets(st.integers(0, 41), min_size=1, max_size=5))
def test_placements_are_the_shifts_that_fit_and_turns_can_be_undone(cells):
    shape = sum(1 << cell for cell in cells)
    assert cells_of(shape) == tuple(sorted(cells))
    shifts = {GRID.shift(shape, dx, dy) for dx in range(-7, 7) for dy in range(-6, 6)} - {None}
    assert GRID.placements(shape) == tuple(sorted(shifts))
    for degrees in range(0, 360, 45):
        if turned := GRID.turn(shape, min(cells), degrees):
            assert GRID.turn(turned, min(cells), -degrees) == shape
            assert GRID.placements(turned)[0] in GRID.orientations(shape)
