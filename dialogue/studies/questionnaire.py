"""The closing questions. They cover those of Zare et al., Appendix B."""

import re
from collections.abc import Iterator, Sequence

from pydantic import BaseModel, ConfigDict, Field

from games.errors import InputError
from nlu_nlg.understanding.text import MAX_REPLY


class Item(BaseModel):
    """One question. `scale` names the ends of a five-point scale; without it, any text will do."""

    model_config = ConfigDict(extra="forbid")

    name: str = Field(pattern=r"^\w[\w -]{0,39}$")
    text: str = Field(min_length=1)
    scale: tuple[str, str] | None = None


CONFUSING = Item(
    name="confusing",
    text="Did any of those questions puzzle you? Give their numbers, as in 2, 5.",
)
CONFUSION = Item(name="confusion", text="What was unclear about this one?")
ON_DIALOGUES = (
    Item(
        name="understood",
        text="How often could you tell what the agent wanted, even when its English was clumsy?",
        scale=("never", "always"),
    ),
    CONFUSING,
    CONFUSION,
    Item(
        name="fluency",
        text="Could the agent's side have passed for something that an English speaker typed?",
        scale=("not at all", "easily"),
    ),
    Item(name="interesting", text="Did anything in these conversations catch your interest?"),
    Item(
        name="again",
        text="Would you return to talk with this agent about another game?",
        scale=("certainly not", "certainly"),
    ),
)
USUAL = (*ON_DIALOGUES, Item(name="interface", text="What would you change about this program?"))


def turn_numbers(answer: str, turns: int) -> list[int]:
    """The numbers in an answer such as "2, 5 and 7-9"."""
    if re.fullmatch(r"(no|none|nope|0|-)?\.?", answer.lower()):
        return []
    runs = [(int(a), int(b or a)) for a, b in re.findall(r"(\d+)(?: ?(?:-|to) ?(\d+))?", answer)]
    if not runs or not all(1 <= start <= end <= turns for start, end in runs):
        raise InputError(f"Give numbers from 1 to {turns}, or just press Enter.")
    return sorted({number for start, end in runs for number in range(start, end + 1)})


def checked_answer(item: Item, line: str, turns: int) -> str:
    """An answer as it is logged. An empty one declines the question."""
    answer = line.strip()
    if len(answer) > MAX_REPLY:
        raise InputError(f"That is over the limit of {MAX_REPLY:,} characters.")
    if item.scale and answer not in ("", "1", "2", "3", "4", "5"):
        raise InputError("Type a whole number from 1 to 5, or just press Enter.")
    return " ".join(map(str, turn_numbers(answer, turns))) if item == CONFUSING else answer


def open_questions(
    items: Sequence[Item], answers: dict[tuple[str, int | None], str]
) -> Iterator[tuple[Item, int | None]]:
    """The questions without an answer, each with the turn that it is about, if any."""
    for item in items:
        listed = answers.get((CONFUSING.name, None), "").split()
        turns = list(map(int, listed)) if item == CONFUSION else [None]
        yield from ((item, turn) for turn in turns if (item.name, turn) not in answers)
