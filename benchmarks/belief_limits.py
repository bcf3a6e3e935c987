"""What limits the default agent after ten turns, on newly invented rules.

It is measured as it is, without its second guesses, and told what it otherwise has to infer: the
teacher's informativeness and the style of the rules.

Run: python benchmarks/belief_limits.py
"""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from dialogue.agents import load_agent
from dialogue.belief import priors, teacher
from dialogue.manager import Manager
from dialogue.partners import PARTNERS
from dialogue.protocols import Choices, Option, Policy
from dialogue.rl.intervals import mean_interval
from dialogue.rl.seeds import generator
from dialogue.rulebook_generator import generate_rulebooks
from dialogue.scoring import accuracy
from games.rulebook import Rulebook

TURNS = 10
STYLES = ("symmetric", "house", "wild")
RULED_OUT = 1e-12


@dataclass(frozen=True)
class NoRivals:
    """Reads back only its own rules."""

    policy: Policy

    def choose(self, choices: Choices, rng: np.random.Generator) -> Option:
        own = tuple(one for one in choices.options if not one.question.rival)
        return self.policy.choose(replace(choices, options=own), rng)


@contextmanager
def told(style: str, informativeness: float) -> Iterator[None]:
    gaps = abs(teacher.INFORMATIVENESS - informativeness)
    levels = np.log(np.where(gaps == gaps.min(), 1, RULED_OUT))
    styles = np.where(np.array(STYLES) == style, 1, RULED_OUT)
    with (
        patch.object(teacher, "_INFORMATIVENESS_PRIOR", levels),
        patch.object(priors, "STYLES", styles),
    ):
        yield


def scores(rulebooks: list[Rulebook], level: float, policy: Policy, partner: str) -> np.ndarray:
    """(rulebook, 2): F1, and whether it is exact."""
    found, reasoner = [], load_agent().reasoner
    for seed, truth in enumerate(rulebooks):
        manager = Manager(truth.equipment, reasoner, seed)
        teaching = PARTNERS[partner](truth, level, generator(seed, "partner"))
        manager.converse(policy, teaching, generator(seed, "policy"), TURNS)
        score = accuracy(manager.rulebook(), truth)
        found.append((score.f1, score.exact))
    return np.array(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--style", choices=STYLES[1:], default="house")
    parser.add_argument("--informativeness", type=float, default=0.5)
    parser.add_argument("--rulebooks", type=int, default=400)
    options = parser.parse_args()
    rulebooks = generate_rulebooks(options.style, options.rulebooks, seed=1)
    level, policy = options.informativeness, load_agent().policy
    with threadpool_limits(1):
        found = {
            "as it is": scores(rulebooks, level, policy, "standard"),
            "no second guess": scores(rulebooks, level, NoRivals(policy), "standard"),
            "distracting partner": scores(rulebooks, level, policy, "distracting"),
        }
        with told(options.style, level):
            found["told level and style"] = scores(rulebooks, level, policy, "standard")
    for name, rows in found.items():
        f1, exact = rows.mean(axis=0)
        f1_margin, margin = (mean_interval(one).margin for one in (rows - found["as it is"]).T)
        print(f"{name:21} F1 {f1:.3f} ± {f1_margin:.3f}, exact {exact:.0%} ± {margin:.0%}")
    print("± is the paired 95% interval of the difference from the first row.")


if __name__ == "__main__":
    main()
