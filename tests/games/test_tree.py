import json

import networkx as nx
from rich.console import Console

from games.equipment import load_equipment
from games.rulebook import Win, standard_rulebook
from games.tree import OPEN_MOVE, GameTree

QUARTO = load_equipment("quarto")
ROW, COLUMN = QUARTO.grid.row, QUARTO.grid.column


def tree_of(*wins):
    tree = GameTree(QUARTO)
    for win in wins:
        tree.add(win, "shown")
    return tree


def test_a_path_keeps_its_most_direct_source_and_survives_json():
    tree, win = GameTree(QUARTO), Win(ROW(0), "height", "tall", "lose")
    assert [tree.add(win, source) for source in ("inferred", "told", "inferred")] == [1, 0, 0]
    again = GameTree.from_list(QUARTO, json.loads(json.dumps(tree.as_list())))
    assert (list(again), again.source(win)) == ([win], "told")
    assert again.remove(win)
    assert win in tree
    assert not again.rulebook("empty").wins


def test_strategic_value_counts_actions_shared_with_other_paths():
    tree = tree_of(Win(ROW(0), "color"), Win(ROW(1), "color"), Win(ROW(2), "height"))
    column = Win(COLUMN(0), "color")
    assert tree.strategic_value(column) == 2
    tree.add(column, "told")
    assert tree.strategic_value(column) == 2
    tree.remove(Win(ROW(1), "color"))
    assert tree.strategic_value(column) == 1


def test_siblings_are_translations_within_the_depth_of_the_tree():
    assert tree_of().siblings(Win(ROW(1), "fill")) == tuple(Win(ROW(r), "fill") for r in (0, 2, 3))
    tree = GameTree(load_equipment("connect-four"))
    siblings = tree.siblings(Win(0b1111, "color"))
    assert len(siblings) == 7
    assert {tree.equipment.grid.points(win.cells)[0][1] for win in siblings} == {0, 1}


def test_a_new_win_on_known_cells_reveals_a_feature():
    tree = tree_of(Win(ROW(0), "height"))
    assert tree.features() == ("height",)
    assert tree.infer_features(ROW(0), ["color"]) == ("color",)
    assert tree.infer_features(ROW(0), ["color", "height"]) == ()
    assert tree.infer_features(ROW(1), ["color"]) == ()


def test_exports_a_tree_with_the_opponents_moves_left_open():
    graph = tree_of(*standard_rulebook("quarto").wins).to_networkx()
    ends = [node for node, payoff in graph.nodes(data="payoff") if payoff == 1]
    assert nx.is_arborescence(graph)
    assert len(ends) == 40
    assert all(path[1::2] == (OPEN_MOVE,) * 3 for path in ends)
    assert all(graph.nodes[path[:1]]["player"] == "opponent" for path in ends)


def test_prints_as_a_tree():
    console = Console(width=60)
    with console.capture() as capture:
        console.print(tree_of(Win(ROW(0), "color"), Win(COLUMN(0), "color")))
    assert capture.get().count("a1") == 1
    assert "a2 > a3 > a4 > win (shown)" in capture.get()
