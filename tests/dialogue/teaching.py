"""Lessons whose NLU reads MRL, so that no model is involved."""

from dialogue.evidence import Question
from dialogue.lesson import Lesson
from nlu_nlg.mrl import MRLError, parse
from nlu_nlg.mrl.grounding import stated_rulebook
from nlu_nlg.protocols import Reading

AGENTS = ["default", "paper"]


class Literal:
    """Reads MRL. A question mark in front makes it unsure."""

    def understand(self, say, question, equipment=None):
        try:
            return [Reading(parse(say.lstrip("?")), 0.4 if say.startswith("?") else 0.99)]
        except MRLError:
            return [Reading(parse("Other()"), 0.99)]


def start(game="quarto", *replies, **options):
    lesson = Lesson(game, nlu=Literal(), nlg="plain", **options)
    for reply in replies:
        lesson.hear(reply)
    return lesson


def put(lesson, mrl):
    shown = lesson.notebook.manager.demonstrations
    return lesson.proceed(Question(parse(mrl).acts[0], shown[-1] if shown else None))


def wins(mrl, lesson):
    return stated_rulebook(parse(mrl), lesson.equipment).wins


def knows(lesson, mrl):
    return wins(mrl, lesson) <= lesson.rulebook().wins


def rejects(lesson, mrl):
    return not wins(mrl, lesson) & lesson.rulebook().wins
