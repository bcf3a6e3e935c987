"""One whole lesson with a simulated partner, in MRL or in English."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from dialogue.language import check_names
from dialogue.lesson import Lesson
from dialogue.library import file_stem
from dialogue.manager import MAX_TURNS, Agent
from dialogue.partners import PARTNERS, PartnerFactory
from dialogue.plugins import check_result, is_factory, load_factory
from dialogue.rl.seeds import generator
from dialogue.transcript import is_lesson
from dialogue.voices import Voice
from games.errors import InputError
from games.files import nearest, parse_json, quoted, read_text
from games.rulebook import Rulebook
from nlu_nlg.mrl import Meaning
from nlu_nlg.protocols import NLG, NLU


def load_partner(spec: str) -> PartnerFactory:
    """The factory that a built-in name or `module:factory` stands for."""
    if is_factory(spec):
        return load_factory(spec, "a partner", "rulebook", "informativeness", "rng")
    if spec not in PARTNERS:
        hint = nearest(spec, PARTNERS) or f" Choose {', '.join(PARTNERS)} or module:factory."
        raise InputError(f"Unknown partner {quoted(spec)}.{hint}")
    return PARTNERS[spec]


def check_teachable(rulebook: Rulebook, partner: str | PartnerFactory) -> None:
    """A built-in partner teaches by showing wins."""
    if partner in PARTNERS and not any(win.outcome == "win" for win in rulebook.wins):
        raise InputError(f"{quoted(rulebook.name)} has no win, so the partner has none to show.")


def simulate(
    rulebook: Rulebook,
    informativeness: float,
    *,
    agent: str | Agent = "default",
    policy: str | None = None,
    partner: str | PartnerFactory = "standard",
    channel: Literal["mrl", "english"] = "mrl",
    nlu: str | NLU = "default",
    nlg: str | NLG = "default",
    turns: int | None = None,
    seed: int = 0,
) -> Lesson:
    """The finished lesson. It ends after `turns` questions, or `MAX_TURNS`, if not sooner."""
    if channel not in ("mrl", "english"):
        raise InputError(f"The channel is mrl or english, not {quoted(channel)}.")
    check_teachable(rulebook, partner)
    if channel == "english":
        check_names(nlu, nlg)
    factory = load_partner(partner) if isinstance(partner, str) else partner
    teacher = factory(rulebook, informativeness, generator(seed, "partner"))
    lesson = Lesson(
        rulebook.equipment,
        seed,
        agent=agent,
        policy=policy,
        nlu=nlu,
        nlg=nlg if channel == "english" else "plain",
        name=rulebook.name,
        turns=turns or MAX_TURNS,
    )
    lesson.simulated = True
    voice = Voice(teacher, tells_all=informativeness == 1) if channel == "english" else None
    while question := lesson.notebook.question:
        if voice:
            lesson.hear(voice.reply(lesson))
        else:
            answer = teacher.answer(question)
            check_result(isinstance(answer, Meaning | str), "partner's answer", answer, "a Meaning")
            lesson.receive(answer)
    return lesson


def lesson_paths(rulebooks: Sequence[Rulebook], folder: Path) -> list[Path]:
    """A file for each rulebook's lesson. Only an earlier simulation's may be replaced."""
    paths = [folder / f"{file_stem(rulebook.name)}.json" for rulebook in rulebooks]
    for name, count in Counter(path.name.lower() for path in paths).items():
        if count > 1:
            raise InputError(f"{count} rulebooks would be saved as {name}. Give each its own name.")
    for path in filter(Path.exists, paths):
        data = parse_json(read_text(path), path)
        if not (is_lesson(data) and data.get("simulated")):
            raise InputError(f"{path} is not a simulated lesson, so it is not overwritten.")
    return paths
