import networkx as nx
import numpy as np
import pytest

from naming_game.errors import InputError
from naming_game.experiment import set_up

RING = nx.cycle_graph(12)
EDGES = "".join(f"{one} {other}\n" for one, other in RING.edges)
CSV = EDGES.replace(" ", ",")
GRAPHML = "\n".join(nx.generate_graphml(RING))


@pytest.mark.parametrize(
    ("graph", "mean_degree"), [("regular", 20), ("scale-free", 19.58), ("Small_World", 20)]
)
def test_each_run_draws_its_own_graph_of_the_papers_density(graph, mean_degree):
    experiment = set_up({"graph": graph})
    first, again, second = (experiment.network(run) for run in (0, 0, 1))
    assert first.degrees.mean() == pytest.approx(mean_degree)
    assert np.array_equal(first.neighbours, again.neighbours)
    assert not np.array_equal(first.neighbours, second.neighbours)


def test_a_nearly_complete_regular_graph():
    assert set(set_up({"graph": "regular", "degree": 97}).network(0).degrees) == {97}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ring.txt", EDGES),
        ("ring.edges", "\ufeff# a ring\r\n\r\n" + EDGES.replace("\n", "  # an edge\r\n")),
        ("ring.edgelist", EDGES.replace("\n", " {'weight': 2}\n") + "1 0\n3 3"),
        ("ring", "".join(reversed(EDGES.splitlines(keepends=True)))),
        ("RING.CSV", '\ufeff"Source", "Target",Weight\r\n' + CSV.replace("\n", ",1\r\n") + ",,"),
        ("semicolons.csv", "source;target\n" + EDGES.replace(" ", ";")),
        ("columns.csv", "weight;To;From\n" + "".join(f"0,5;{a};{b}\n" for a, b in RING.edges)),
        ("ring.tsv", EDGES.replace(" ", "\t")),
        ("ring.GraphML", "\ufeff" + GRAPHML.replace("\n", "\r\n")),
        ("blank.graphml", "\ufeff\n<?xml version='1.0' encoding='utf-8'?>\n" + GRAPHML),
        ("directed.graphml", GRAPHML.replace("undirected", "directed")),
    ],
)
def test_a_file_as_people_save_it_is_the_same_graph(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    read = set_up({"graph": str(tmp_path / name)})
    assert read.settings.agents == 12
    assert read.given_graph.edges == set_up({"graph": RING}).given_graph.edges


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("short.txt", b"1 2\n\n3", "line 3: an edge needs two"),
        ("latin.txt", "a b\né c".encode("latin-1"), "line 2: not UTF-8"),
        ("empty.txt", b"", "no edges"),
        ("loop.txt", b"a b\nc c", "'c' is isolated"),
        ("cut.graphml", GRAPHML[:400].encode(), "not valid GraphML.*line"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        set_up({"graph": tmp_path / name})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"graph": "regular", "agents": 20}, r"degree \(20\) below agents"),
        ({"graph": "regular", "agents": 9, "degree": 3}, "even"),
        ({"graph": "small-world", "degree": 3}, "even degree"),
        ({"graph": "scale-free", "agents": 11}, "attachments"),
        ({"graph": "smallworld"}, "did you mean 'small-world'"),
        ({"graph": "missing.txt"}, "No such file"),
        ({"graph": "."}, "directory"),
        ({"graph": RING, "agents": 5}, "12 nodes"),
    ],
)
def test_an_impossible_graph_is_explained(options, cause):
    with pytest.raises(InputError, match=cause):
        set_up(options)


def test_a_graph_in_parts_gets_a_notice(caplog):
    assert set_up({"graph": nx.Graph([(0, 1), (2, 3)])}).settings.agents == 4
    assert "2 separate parts" in caplog.text
