"""The built-in agents: each is a reasoner and a policy for the one dialogue loop."""

from functools import partial

from dialogue.manager import Agent
from dialogue.plugins import is_factory, load_factory
from dialogue.policies.baselines import Demonstrations, Greedy, Random
from dialogue.protocols import Policy, ReasonerFactory
from games.equipment import Equipment
from games.errors import InputError
from games.files import quoted

AGENTS = ("default", "paper", "strict")
_BASELINES = {
    "trained": Greedy,
    "greedy": Greedy,
    "demonstrations": Demonstrations,
    "random": Random,
}


def load_agent(
    name: str = "default", policy: str | None = None, equipment: Equipment | None = None
) -> Agent:
    return Agent(name, load_reasoner(name), load_policy(policy or "trained"))


def load_reasoner(name: str) -> ReasonerFactory:
    if name not in AGENTS:
        raise InputError(f"Unknown agent {quoted(name)}. Choose {', '.join(AGENTS)}.")
    from dialogue.belief.reasoner import BeliefReasoner

    return BeliefReasoner if name == "default" else partial(BeliefReasoner, acts="paper")


def load_policy(spec: str) -> Policy:
    if is_factory(spec):
        policy: Policy = load_factory(spec)()
        return policy
    if spec not in _BASELINES:
        raise InputError(f"Unknown policy {quoted(spec)}.")
    return _BASELINES[spec]()
