"""Other people's MRLs, of the form `name[The Mill], area[riverside]` or `inform(name[Aromi])`."""

import re
from dataclasses import dataclass

from games.errors import InputError
from games.files import quoted

_SLOT = re.compile(r"\s*([^\[\](),]+)\[([^\[\]]*)\]\s*(?:[,;]|$)?")
_ACT = re.compile(r"\s*([\w?-]+)\s*\((.*)\)\s*", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Slots:
    """Slots and their values, inside an `act` unless that is empty. `str` gives the MRL."""

    pairs: tuple[tuple[str, str], ...]
    act: str = ""

    def __str__(self) -> str:
        listed = ", ".join(f"{slot}[{value}]" for slot, value in self.pairs)
        return f"{self.act}({listed})" if self.act else listed


def parse_slots(text: str) -> Slots:
    wrapped = _ACT.fullmatch(text)
    act, listed = wrapped.groups() if wrapped else ("", text)
    pairs = tuple((slot.strip(), value.strip()) for slot, value in _SLOT.findall(listed))
    if _SLOT.sub("", listed).strip() or not (pairs or act):
        raise InputError(f"{quoted(text, 80)} is not a list of slot[value] pairs.")
    return Slots(pairs, act)
