"""What a policy is trained on. The two test files of rulebooks are never among it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from dialogue.partners import PARTNERS, PartnerFactory
from dialogue.policies.recipes import recipe_of
from dialogue.rl.seeds import generator
from dialogue.rulebook_generator import EQUIPMENT_CYCLE, Style, generate_rulebook
from games.equipment import Equipment, load_equipment
from games.errors import InputError
from games.rulebook import Rulebook, standard_rulebook

LEVELS = (1.0, 0.8, 0.6, 0.5, 0.4, 0.2)

_MIXED_LEVELS = (*LEVELS, 1.0, 0.5, 0.2)
_HOUSE_SHARE = 0.7
_OTHER_PARTNERS_SHARE = 0.15
_OTHER_PARTNERS = tuple(name for name in PARTNERS if name != "standard")


class Setup(NamedTuple):
    """What one dialogue is about, and with whom."""

    truth: Rulebook
    informativeness: float
    partner: PartnerFactory


@dataclass(frozen=True)
class Course:
    """An endless, seeded series of dialogues.

    The paper agent learns the standard games from the standard partner, as in the paper. The
    others, and any agent on a user's own equipment, get invented rules and a mix of partners.

    Attributes:
        equipment: None mixes that of Quarto, Connect Four and Gobblet.
        informativeness: None mixes the paper's six levels.
    """

    agent: str = "default"
    equipment: Equipment | None = None
    informativeness: float | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        recipe_of(self.agent)
        if self.informativeness is not None and not 0 <= self.informativeness <= 1:
            raise InputError(f"Informativeness runs from 0 to 1, not {self.informativeness}.")

    def setup(self, number: int) -> Setup:
        rng = generator(self.seed, "course", number)
        equipment = self.equipment or load_equipment(EQUIPMENT_CYCLE[number % len(EQUIPMENT_CYCLE)])
        mixed = _MIXED_LEVELS[int(rng.integers(len(_MIXED_LEVELS)))]
        level = mixed if self.informativeness is None else self.informativeness
        if self.agent == "paper" and is_built_in(equipment):
            return Setup(standard_rulebook(equipment.name), level, PARTNERS["standard"])
        partner = "standard"
        if rng.random() < _OTHER_PARTNERS_SHARE:
            partner = _OTHER_PARTNERS[int(rng.integers(len(_OTHER_PARTNERS)))]
        style: Style = "house" if rng.random() < _HOUSE_SHARE else "wild"
        return Setup(generate_rulebook(equipment, style, rng), level, PARTNERS[partner])

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"equipment": self.equipment and self.equipment.reference()}


def is_built_in(equipment: Equipment) -> bool:
    return isinstance(equipment.reference(), str)
