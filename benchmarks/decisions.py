"""Time whole decisions, from a reply in MRL to the next question, and the paper agent's training.

Run: python benchmarks/decisions.py
"""

import argparse
from collections.abc import Iterator
from time import perf_counter

import numpy as np

from dialogue.agents import AGENTS, load_agent
from dialogue.manager import OPENING, Manager
from dialogue.partners import PARTNERS
from dialogue.policies.courses import Course
from dialogue.policies.training import Training
from dialogue.rulebook_generator import generate_rulebooks
from games.equipment import load_equipment
from games.rulebook import Rulebook
from nlu_nlg.mrl import Signal

TURNS = 15


def decisions(name: str, truth: Rulebook, seed: int, teacher: str) -> Iterator[float]:
    """The milliseconds that each decision of one dialogue takes."""
    agent, rng = load_agent(name, equipment=truth.equipment), np.random.default_rng(seed)
    manager, partner = (
        Manager(truth.equipment, agent.reasoner, seed),
        PARTNERS[teacher](truth, 0.5, rng),
    )
    question = OPENING
    while question.act is not Signal.FINISH and len(manager.observations) < TURNS:
        reply = partner.answer(question)
        start = perf_counter()
        manager.observe(manager.read(question, reply))
        question = manager.next_question(agent.policy, rng)
        yield (perf_counter() - start) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rulebooks", type=int, default=60, help="of each style; 0 skips")
    parser.add_argument("--dialogues", type=int, default=10_000, help="of training; 0 skips")
    parser.add_argument("--partner", choices=PARTNERS, default="standard")
    options = parser.parse_args()
    for name in AGENTS if options.rulebooks else ():
        for style in ("house", "wild"):
            rulebooks = generate_rulebooks(style, options.rulebooks, seed=0)
            times = [
                t
                for n, truth in enumerate(rulebooks)
                for t in decisions(name, truth, n, options.partner)
            ]
            median, high = np.percentile(times, [50, 99])
            print(f"{name:8}{style:6} median {median:5.2f} ms, 99th percentile {high:5.2f} ms")
    if options.dialogues:
        training, seconds = Training(Course("paper", load_equipment("quarto"), 1.0)).run(1), []
        for tenth in range(1, 11):
            start = perf_counter()
            training.run(options.dialogues * tenth // 10)
            seconds.append(perf_counter() - start)
        print(f"The paper agent trains on {options.dialogues:,} dialogues in {sum(seconds):.0f} s")
        print("Seconds for each tenth:", *(f"{one:.1f}" for one in seconds))


if __name__ == "__main__":
    main()
