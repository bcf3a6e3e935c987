"""The built-in agents: each is a reasoner and a policy for the one dialogue loop."""

from collections.abc import Callable
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path

from dialogue.manager import Agent
from dialogue.plugins import is_factory, load_factory
from dialogue.policies.baselines import Demonstrations, Greedy, Random
from dialogue.policies.hierarchy import TrainedPolicy
from dialogue.policies.recipes import RECIPES, recipe_of
from dialogue.policies.storage import read_policy
from dialogue.protocols import Policy, ReasonerFactory
from games.equipment import Equipment
from games.errors import InputError
from games.files import nearest, quoted

AGENTS = tuple(RECIPES)
BASELINES: dict[str, Callable[[], Policy]] = {
    "greedy": Greedy,
    "demonstrations": Demonstrations,
    "random": Random,
}
POLICIES = ("trained", *BASELINES)


def load_agent(
    name: str = "default", policy: str | None = None, equipment: Equipment | None = None
) -> Agent:
    """An agent by its name.

    Args:
        name: `default`, `paper`, or `strict`: the default one held to the paper's acts.
        policy: One of `POLICIES`, a trained folder, or `module:factory`. None is `trained`.
        equipment: The paper agent has a trained policy for each of the paper's games, and one for
            any other equipment.
    """
    return Agent(name, load_reasoner(name), load_policy(policy or "trained", name, equipment))


def load_reasoner(name: str) -> ReasonerFactory:
    return recipe_of(name).reasoner


def load_policy(spec: str, agent: str = "default", equipment: Equipment | None = None) -> Policy:
    if spec == "trained":
        return _shipped(shipped_name(agent, equipment), agent)
    if spec in BASELINES:
        return BASELINES[spec]()
    if is_factory(spec):
        made: Policy = load_factory(spec, "a policy")()
        return made
    if not Path(spec).exists():
        hint = nearest(spec, POLICIES) or (
            f" Choose {', '.join(POLICIES)}, a trained folder or module:factory."
        )
        raise InputError(f"Unknown policy {quoted(spec)}.{hint}")
    return read_policy(Path(spec), agent)


def shipped_name(agent: str, equipment: Equipment | None) -> str:
    """The folder under `data/policies` that holds an agent's trained policy."""
    game = equipment.reference() if equipment else None
    own = f"{agent}-{game}"
    return (
        own
        if isinstance(game, str) and (files("tutee_data") / "policies" / own).is_dir()
        else agent
    )


@cache
def _shipped(name: str, agent: str) -> TrainedPolicy:
    with as_file(files("tutee_data") / "policies" / name) as folder:
        return read_policy(folder, agent)
