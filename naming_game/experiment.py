"""One point of a grid, fully resolved: settings, rules, their parameters, and any given graph."""

import functools
import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from pydantic import ConfigDict, TypeAdapter, ValidationError

from dialogue.rl.seeds import derive_seed
from naming_game.errors import InputError, unknown_name
from naming_game.loading import RuleSource, find_rule
from naming_game.network import Network, complete_network, network_of
from naming_game.rules import Learner, PartnerRule, parameters_of
from naming_game.settings import GRAPH_OPTIONS, Settings, invalid, read_settings

BYTES_A_NETWORKX_EDGE = 600


@dataclass(frozen=True)
class GivenGraph:
    """A user's graph, with its nodes numbered."""

    name: str
    agents: int
    edges: list[tuple[int, int]]
    digest: str


@dataclass(frozen=True)
class Experiment:
    """All that a worker needs to play any run of one configuration."""

    settings: Settings
    learner: RuleSource[Learner]
    partners: RuleSource[PartnerRule]
    parameters: Mapping[str, Any]
    given_graph: GivenGraph | None

    def describe(self) -> dict[str, Any]:
        """List what decides the results. A file counts by its contents."""
        graph = self.given_graph and self.given_graph.digest
        files = {"graph": graph, "learner": self.learner.digest, "partners": self.partners.digest}
        digests = {f"{name}_digest": digest for name, digest in files.items() if digest}
        return {**self.settings.in_effect(), **self.parameters, **digests}

    def arguments(self, rule: Learner | PartnerRule) -> dict[str, Any]:
        """Pick out the parameters that a rule takes."""
        return {name: self.parameters[name] for name in parameters_of(rule)}

    def network(self, run: int) -> Network:
        """Build a run's graph. Each run draws a random graph of its own."""
        if self.given_graph:
            return network_of(self.given_graph.agents, self.given_graph.edges)
        if self.settings.graph == "complete":
            return complete_network(self.settings.agents)
        from naming_game.graphs import random_network  # NetworkX is slow to import

        return random_network(self.settings, derive_seed(self.settings.seed, "graph", run))

    def bytes_needed(self) -> int:
        """Estimate one run's memory, as far as the rules declare theirs."""
        agents, concepts = self.settings.agents, self.settings.concepts
        learner, partners = self.learner.load(), self.partners.load()
        edges, largest_degree = self._graph_size()
        total = edges * BYTES_A_NETWORKX_EDGE + 5 * agents * largest_degree
        total += 4 * concepts * (agents + 2 * concepts)  # the metrics' tally
        total += learner.bytes_needed(agents, concepts) if learner.bytes_needed else 0
        total += partners.bytes_needed(agents, largest_degree) if partners.bytes_needed else 0
        return total

    def runs_that_fit(self) -> int:
        """Say how many runs fit in the free memory at once, and refuse if not even one does."""
        needed, free = self.bytes_needed(), psutil.virtual_memory().available
        if needed > free:
            raise InputError(
                f"{self.settings.agents:,} agents with {self.settings.concepts:,} concepts need"
                f" {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free"
            )
        return int(free // needed)

    def _graph_size(self) -> tuple[int, int]:
        """Give the edges that NetworkX will hold, and about the largest degree."""
        settings = self.settings
        if self.given_graph:
            return 0, int(self.network(0).degrees.max())
        if settings.graph == "complete":
            return 0, settings.agents - 1
        if settings.graph == "scale-free":
            hub = int(2 * settings.attachments * settings.agents**0.5)
            return settings.agents * settings.attachments, min(hub, settings.agents)
        return settings.agents * settings.degree // 2, min(2 * settings.degree, settings.agents)


def set_up(options: Mapping[str, Any], *, spare_parameters: bool = False) -> Experiment:
    """Resolve options, which are settings and rules' parameters side by side.

    Args:
        options: `graph` may also be a path or a NetworkX graph, and a rule may be an object.
        spare_parameters: pass over parameters that these rules do not take, as a grid must.
    """
    learner = find_rule(Learner, options.get("learner", "q"))
    partners = find_rule(PartnerRule, options.get("partners", "curious"))
    graph = find_graph(options.get("graph", "complete"))
    given_graph = graph if isinstance(graph, GivenGraph) else None
    fields = {name: value for name, value in options.items() if name in Settings.model_fields}
    fields |= {"learner": learner.name, "partners": partners.name, "graph": graph}
    if given_graph:
        fields = {"agents": given_graph.agents, **fields, "graph": given_graph.name}
    settings = read_settings(fields)
    if given_graph and settings.agents != given_graph.agents:
        raise InputError(f"{settings.graph} has {given_graph.agents} nodes, so leave agents out")
    if settings.choose_topics and learner.load().choose_topic is None:
        raise InputError(f"the learner {learner.name} cannot choose topics; links can")
    parameters = _parameters(learner.load(), partners.load(), settings.choose_topics, options)
    if not spare_parameters:
        check_names(options, parameters)
    return Experiment(settings, learner, partners, parameters, given_graph)


def check_names(options: Iterable[str], parameters: Iterable[str]) -> None:
    """Refuse an option that is neither a setting nor one of `parameters`."""
    known = [*Settings.model_fields, *parameters]
    for name in options:
        if name not in known:
            raise unknown_name("setting or rule parameter", name, known)


def find_graph(graph: Any) -> str | GivenGraph:
    """Give a built-in graph's proper name, or else read and check the user's graph."""
    if isinstance(graph, GivenGraph):
        return graph
    if isinstance(graph, str):
        if (kind := graph.strip().lower().replace("_", "-")) in GRAPH_OPTIONS:
            return kind
        if not Path(graph).suffix and not os.path.exists(graph):  # noqa: PTH110 (never raises)
            raise unknown_name("graph or file", graph, GRAPH_OPTIONS)
    from naming_game.graphs import numbered_edges, read_graph  # NetworkX is slow to import

    if isinstance(graph, str | Path):
        name, graph = str(graph), read_graph(Path(graph).expanduser())
    elif hasattr(graph, "edges"):
        name = graph.name or "the graph"
    else:
        raise InputError(f"graph must be a name, a file or a NetworkX graph, not {graph!r:.40}")
    agents, edges = numbered_edges(graph, name)
    return GivenGraph(name, agents, edges, hashlib.sha256(str(edges).encode()).hexdigest()[:16])


def _parameters(
    learner: Learner, partners: PartnerRule, choose_topics: bool, options: Mapping[str, Any]
) -> dict[str, Any]:
    """Give each of the rules' parameters its value, checked against its annotation."""
    chosen = {**learner.defaults, **(learner.topic_defaults if choose_topics else {}), **options}
    values = {}
    for name, parameter in (parameters_of(learner) | parameters_of(partners)).items():
        if name in Settings.model_fields or parameter.default is parameter.empty:
            raise InputError(f"a rule's parameter {name} needs a default, and no setting's name")
        annotated = parameter.annotation is not parameter.empty
        kind: Any = parameter.annotation if annotated else type(parameter.default)
        try:
            values[name] = _adapter(kind).validate_python(chosen.get(name, parameter.default))
        except ValidationError as error:
            raise invalid(error, name) from error
    return values


@functools.cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind, config=ConfigDict(allow_inf_nan=False))
