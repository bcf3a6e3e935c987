"""Says a meaning in one of the corpus's phrasings, for the agent or for a simulated teacher."""

from random import Random
from typing import Literal, NamedTuple, get_args

from games.errors import InputError
from games.files import quoted
from nlu_nlg.generation.clauses import Clause, fill
from nlu_nlg.generation.planning import plan
from nlu_nlg.generation.replies import typed
from nlu_nlg.generation.templates import Templates, plain_sentence, read_phrasings
from nlu_nlg.mrl import Meaning
from nlu_nlg.protocols import Scene

Split = Literal["train", "dev", "test"]
Speaker = Literal["agent", "teacher"]
SPLITS: tuple[Split, ...] = get_args(Split)

# Of every eight phrasings in a list, the fourth is for test and the seventh for dev.
_CYCLE: tuple[Split, ...] = ("train", "train", "train", "test", "train", "train", "dev", "train")
_CLEAREST_SHARE = 0.7


class Utterance(NamedTuple):
    """Some words.

    Attributes:
        meaning: What they really mean. A typed board says less than a shown one.
        phrasings: Where each clause's wording is from, such as `agent/move/3`, or `plain/move`.
    """

    text: str
    meaning: Meaning
    phrasings: tuple[str, ...]


def phrasings(speaker: Speaker, split: Split) -> dict[str, dict[int, str]]:
    """Each frame's phrasings in one split, by their place in its list."""
    return {
        frame: {n: text for n, text in enumerate(texts) if _CYCLE[n % len(_CYCLE)] == split}
        for frame, texts in read_phrasings(speaker)["frames"].items()
    }


# How clear it is, the number of its phrasing, and its templates.
_Way = tuple[int, int, list[str]]


class Phrasebook:
    """The phrasings of one split. Where none of them fits, it says the fixed sentence."""

    def __init__(self, split: Split = "train") -> None:
        if split not in SPLITS:
            raise InputError(f"Unknown split {quoted(split)}. Choose {', '.join(SPLITS)}.")
        self._frames = {speaker: phrasings(speaker, split) for speaker in get_args(Speaker)}
        self._templates = Templates(read_phrasings("agent")["phrases"])
        self._known_ways: dict[object, list[_Way]] = {}

    def say(self, meaning: Meaning, scene: Scene, variant: int = 0) -> str:
        if plan(meaning, scene)[-1].frame in self._frames["agent"]:
            return self.ask(meaning, scene, variant).text
        return self.reply(meaning, scene, None, variant).text

    def ask(self, meaning: Meaning, scene: Scene, variant: int = 0) -> Utterance:
        """One of the agent's turns."""
        return self._utter("agent", plan(meaning, scene), meaning, _generator(meaning, variant))

    def reply(
        self, meaning: Meaning, scene: Scene, question: Meaning | None = None, variant: int = 0
    ) -> Utterance:
        """A teacher's reply to `question`, which was asked in `scene`."""
        rng = _generator(meaning, variant)
        if words := typed(meaning, scene, question, rng):
            return self._utter("teacher", [words.clause], words.meaning, rng)
        return self._utter("teacher", plan(meaning, scene), meaning, rng)

    def _utter(
        self, speaker: Speaker, clauses: list[Clause], meaning: Meaning, rng: Random
    ) -> Utterance:
        texts, sources = zip(*(self._word(speaker, clause, rng) for clause in clauses), strict=True)
        return Utterance(" ".join(texts), meaning, sources)

    def _ways(self, speaker: Speaker, clause: Clause) -> list[_Way]:
        """Which templates fit depends on the slots that a clause has, and not on their words."""
        needs, wants = tuple(clause.needs.values()), tuple(clause.wants)
        key = speaker, clause.frame, tuple(clause.slots), needs, wants
        if key not in self._known_ways:
            self._known_ways[key] = [
                (clause.clarity(used), number, templates)
                for number, phrasing in self._frames[speaker].get(clause.frame, {}).items()
                for used, templates in self._templates.fitting(phrasing, clause).items()
            ]
        return self._known_ways[key]

    def _word(self, speaker: Speaker, clause: Clause, rng: Random) -> tuple[str, str]:
        if not (ways := self._ways(speaker, clause)):
            return plain_sentence(clause), f"plain/{clause.frame}"
        if rng.random() < _CLEAREST_SHARE:
            clearest = max(way[0] for way in ways)
            ways = [way for way in ways if way[0] == clearest]
        _, number, templates = rng.choice(ways)
        return fill(rng.choice(templates), clause.slots, rng), f"{speaker}/{clause.frame}/{number}"


def _generator(meaning: Meaning, variant: int) -> Random:
    return Random(f"{meaning}/{variant}")
