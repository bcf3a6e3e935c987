"""Fixed sentences: one for every meaning, with no model to load."""

from nlu_nlg.generation.planning import plan
from nlu_nlg.generation.templates import plain_sentence
from nlu_nlg.mrl import Meaning
from nlu_nlg.protocols import Scene


class PlainNLG:
    """Says a meaning in the same words every time."""

    def say(self, meaning: Meaning, scene: Scene, variant: int = 0) -> str:
        return " ".join(map(plain_sentence, plan(meaning, scene)))
