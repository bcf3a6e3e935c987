"""The jobs that `tutee reproduce` hands to its workers. Each takes JSON and gives JSON."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from dialogue.agents import load_policy
from dialogue.evidence import Question
from dialogue.manager import MAX_TURNS
from dialogue.paper.reasoner import PaperReasoner
from dialogue.partners import PARTNERS
from dialogue.policies.courses import Course
from dialogue.policies.episodes import Episode
from dialogue.policies.recipes import recipe_of
from dialogue.policies.training import Training
from dialogue.protocols import Policy
from dialogue.rl.seeds import derive_seed, generator
from dialogue.scoring import accuracy
from games.equipment import load_equipment
from games.matches import play_match
from games.rulebook import Rulebook, shipped_rulebooks, standard_games, standard_rulebook
from nlu_nlg.mrl import Signal
from nlu_nlg.mrl.acts import Confirm, ReadBack
from nlu_nlg.mrl.topics import ChangePiece, Reason, RemovePiece

Record = dict[str, Any]

TEN = 10
ADAPTIVE, PRIOR_MEAN = "adaptive", "prior mean"
DIRECTIONS = {(1, 0): "row", (0, 1): "column", (-1, 1): "diagonal", (1, 1): "antidiagonal"}
GLOBAL_ACTS = ("NewWinC()", "WinC()", "ReadBack()")
LOCAL_ACTS = (
    "Req(ShiftBoard)",
    "Conf(ShiftBoard)",
    "Conf(ChangeDisk)",
    "Conf(Property)",
    "RequestOth()",
)


class Trial(NamedTuple):
    """Some dialogues in one condition.

    Attributes:
        rules: A standard game, or a file of rulebooks that ships with Tutee. They take turns.
        sittings: Above 1, each dialogue is followed by others that start from what it taught.
        kept: The first so many dialogues also give the rulebook learned in ten turns.
    """

    rules: str
    informativeness: float
    dialogues: int
    partner: str = "standard"
    most_turns: int = MAX_TURNS
    sittings: int = 1
    kept: int = 0


def run_study(config: Mapping[str, Any]) -> Record:
    """Train or load a policy, and put it through its trials."""
    agent, seed, training = config["agent"], config["seed"], config["training"]
    policies: dict[str, Policy | None] = {config["policy"]: None}
    history = []
    with threadpool_limits(1):
        if training:
            equipment = training["game"] and load_equipment(training["game"])
            course = Course(agent, equipment, training["informativeness"], seed)
            done = Training(course).run(training["dialogues"])
            policies[config["policy"]] = trained = done.learner.policy()
            if config["policy"] == ADAPTIVE:
                policies[PRIOR_MEAN] = trained.prior_mean()
            history = [(one.informativeness, round(one.reward, 4)) for one in done.history]
        records = []
        for name, trial in product(policies, map(Trial._make, config["trials"])):
            books = _rulebooks(trial.rules)
            for index in range(trial.dialogues):
                truth = books[(seed * trial.dialogues + index) % len(books)]
                policy = policies[name] or load_policy(name, agent, truth.equipment)
                # These are the seeds of `tutee simulate --seed`.
                own = derive_seed(seed, "dialogue", index)
                held = _hold(agent, policy, truth, trial, own, keep=index < trial.kept)
                records += [trial._asdict() | record | {"policy": name} for record in held]
    return {"history": history, "records": records}


def run_match(config: Mapping[str, Any]) -> Record:
    """Play by learned rules against one who knows the standard ones."""
    learned = Rulebook.from_dict(config["learned"])
    truth = standard_rulebook(learned.equipment.name)
    return play_match(learned, truth, config["games"], config["seed"], config["player"])._asdict()


@cache
def _rulebooks(rules: str) -> list[Rulebook]:
    if rules in standard_games():
        return [standard_rulebook(rules)]
    return shipped_rulebooks(f"{rules}.jsonl")


def _hold(
    agent: str, policy: Policy, truth: Rulebook, trial: Trial, seed: int, keep: bool
) -> Iterator[Record]:
    recipe, rng = recipe_of(agent), generator(seed, "policy")
    begin = partial(
        Episode,
        reward=recipe.reward,
        truth=truth,
        informativeness=trial.informativeness,
        partner=PARTNERS[trial.partner],
    )
    episode, earlier = begin(recipe.reasoner, seed=seed), 0.0
    for sitting in range(1, trial.sittings + 1):
        start = episode.turns - 1
        episode.follow(policy, rng, start + min(TEN, trial.most_turns))
        early = episode.manager.rulebook()
        record = {f"{name}_10": value for name, value in accuracy(early, truth)._asdict().items()}
        record |= by_direction(early, truth) | {"return_10": earlier + episode.total}
        episode.follow(policy, rng, start + trial.most_turns)
        yield (
            record
            | _at_end(episode, truth)
            | {
                "return": earlier + episode.total,
                "sitting": sitting,
                "learned": early.as_dict() if keep else None,
            }
        )
        if sitting == trial.sittings:
            break
        if isinstance(reasoner := episode.manager.reasoner, PaperReasoner):
            earlier += episode.total
            knowing = partial(PaperReasoner, tree=reasoner.tree)
            episode = begin(knowing, seed=derive_seed(seed, "sitting", sitting))
        else:
            episode.reopen()


def _at_end(episode: Episode, truth: Rulebook) -> Record:
    manager = episode.manager
    score, sure = accuracy(manager.rulebook(), truth), manager.reasoner.sure()
    acts = Counter(act_type(one.question) for one in manager.observations if one.question)
    acts["WinC()"] = sum(acts[name] for name in LOCAL_ACTS)
    return score._asdict() | {"turns": episode.turns, "sure": sure, "acts": acts}


def by_direction(learned: Rulebook, truth: Rulebook) -> dict[str, float]:
    """Table 3's rows: the share known of the wins that run in each direction."""
    direction = truth.equipment.grid.direction
    known, there = (
        Counter(direction(win.cells) for win in wins)
        for wins in (truth.wins & learned.wins, truth.wins)
    )
    return {name: known[step] / there[step] for step, name in DIRECTIONS.items() if there[step]}


def act_type(question: Question) -> str:
    """The question's row in the paper's Table 1, or the nearest to it."""
    match question.act:
        case Signal.NEW_WIN:
            return "NewWinC()"
        case Signal.OTHER_PLAYER:
            return "RequestOth()"
        case ReadBack():
            return "ReadBack()"
        case Confirm(Reason()):
            return "Conf(Property)"
        case Confirm(ChangePiece() | RemovePiece()):
            return "Conf(ChangeDisk)"
        case Confirm():
            return "Conf(ShiftBoard)"
    return "Req(ShiftBoard)"
