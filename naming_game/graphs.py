"""The paper's random graphs (Section 3.1), and graphs that users bring."""

import codecs
import csv
import io
import logging
import re
from collections.abc import Hashable, Iterator
from pathlib import Path
from xml.etree.ElementTree import ParseError

import networkx as nx

from naming_game.errors import InputError, printable
from naming_game.network import Network, network_of
from naming_game.settings import Settings
from naming_game.texts import read_bytes, read_text

HEADERS = (("source", "target"), ("from", "to"), ("node1", "node2"))


def random_network(settings: Settings, seed: int) -> Network:
    """Draw a regular, scale-free or small-world graph."""
    agents, degree = settings.agents, settings.degree
    if settings.graph == "scale-free":
        graph = nx.barabasi_albert_graph(agents, settings.attachments, seed)
    elif settings.graph == "small-world":
        graph = nx.watts_strogatz_graph(agents, degree, settings.rewiring, seed)
    elif 2 * degree <= agents:
        graph = nx.random_regular_graph(degree, agents, seed)
    else:  # NetworkX's search for a dense regular graph can take hours
        graph = nx.complement(nx.random_regular_graph(agents - 1 - degree, agents, seed))
    return network_of(agents, list(graph.edges))


def numbered_edges(graph: nx.Graph, origin: str) -> tuple[int, list[tuple[int, int]]]:
    """Give the number of nodes and the sorted edges, with nodes numbered in order of name.

    Direction, weights, repeated edges and edges from a node to itself are ignored.
    """
    nodes = sorted(graph, key=_natural_order)
    numbers = {node: number for number, node in enumerate(nodes)}
    pairs = ((numbers[one], numbers[other]) for one, other in graph.edges())
    edges = sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})
    if not edges:
        raise InputError(f"{origin} has no edges")
    if isolated := set(range(len(nodes))).difference(*edges):
        name = nodes[min(isolated)]
        raise InputError(f"{origin}: node {name!r} is isolated, so it has nobody to talk to")
    if (parts := nx.number_connected_components(nx.Graph(edges))) > 1:
        notice = f"{origin} is in {parts} separate parts, which cannot agree with each other."
        logging.getLogger(__name__).warning(printable(notice))
    return len(nodes), edges


def read_graph(path: Path) -> nx.Graph:
    """Read GraphML (`.graphml` or `.xml`), or else an edge list."""
    if path.suffix.lower() not in (".graphml", ".xml"):
        return nx.Graph(list(_edges(path)))
    data = read_bytes(path)
    try:
        return nx.read_graphml(io.BytesIO(data.removeprefix(codecs.BOM_UTF8).lstrip()))
    except (ParseError, nx.NetworkXError, LookupError, ValueError) as error:
        raise InputError(f"{path} is not valid GraphML: {error}") from error


def _edges(path: Path) -> Iterator[tuple[str, str]]:
    """Read two nodes a line: from the columns that a header names, or else the first two."""
    columns: list[int] = []
    for number, fields in _rows(path):
        if not columns:
            names = [field.lower() for field in fields]
            header = next((each for each in HEADERS if set(each) <= set(names)), None)
            columns = [names.index(name) for name in header] if header else [0, 1]
            if header:
                continue
        nodes = [fields[column] if column < len(fields) else "" for column in columns]
        if not all(nodes):
            raise InputError(f"{path}, line {number}: an edge needs two nodes, not {fields!r:.50}")
        yield nodes[0], nodes[1]


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Split each line that is neither blank nor a comment, and give its number."""
    tabular = path.suffix.lower() in (".csv", ".tsv")
    delimiter = None
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if line.lstrip().startswith(("#", "%")):
            continue
        if tabular and not delimiter and (first := re.search(r"[,;\t]", line)):
            delimiter = first[0]
        try:
            if delimiter:  # then names may hold spaces, or be quoted
                row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            else:
                row = re.findall(r"[^\s,;]+", line.partition("#")[0])
        except csv.Error as error:
            raise InputError(f"{path}, line {number}: {error}") from error
        if any(fields := [field.strip() for field in row]):
            yield number, fields


def _natural_order(node: Hashable) -> tuple[int, str]:
    """Put 2 before 10, alike for numbers and for their names in a file."""
    return len(str(node)), str(node)
