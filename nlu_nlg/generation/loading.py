"""Finds an NLG by its name or folder. Only a trained one imports torch."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from games.errors import InputError
from games.files import nearest, quoted
from nlu_nlg.generation.plain import PlainNLG
from nlu_nlg.protocols import NLG

if TYPE_CHECKING:
    from nlu_nlg.generation.slotted import SlotWriter
    from nlu_nlg.generation.speaker import Speaker

TASK = "nlg"
NAMES = ("default", "plain")


def model_folder(name_or_folder: str | Path) -> Path:
    """Where a trained NLG is. A wrong name is refused before anything slow is imported."""
    if name_or_folder == "default":
        return Path(str(files("tutee_data").joinpath("models", "nlg")))
    folder = Path(name_or_folder)
    if not folder.is_dir():
        hint = nearest(str(name_or_folder), NAMES) or f" Give {', '.join(NAMES)} or a folder."
        raise InputError(f"There is no NLG folder {quoted(name_or_folder, 200)}.{hint}")
    if not (folder / "model.safetensors").is_file():
        raise InputError(f"{folder} holds no trained model: there is no model.safetensors in it.")
    return folder


def load_trained(name_or_folder: str | Path) -> "Speaker | SlotWriter":
    """A trained model, whichever MRL it reads."""
    folder = model_folder(name_or_folder)

    from nlu_nlg.generation import slotted, speaker
    from nlu_nlg.seq2seq.storage import load_model

    model, details = load_model(folder, TASK)
    kind = speaker.Speaker if details["dialect"] == speaker.DIALECT else slotted.SlotWriter
    return kind.restore(model, details)


@cache
def _shipped() -> NLG:
    return _for_the_chat("default")


def _for_the_chat(name_or_folder: str | Path) -> NLG:
    trained = load_trained(name_or_folder)

    from nlu_nlg.generation.speaker import Speaker

    if not isinstance(trained, Speaker):
        raise InputError(f"{name_or_folder} reads a slot[value] MRL, which the chat cannot use.")
    return trained


def load_nlg(name_or_folder: str | Path = "default") -> NLG:
    """The shipped seq2seq (`default`), fixed sentences (`plain`), or a trained folder."""
    if name_or_folder == "plain":
        return PlainNLG()
    return _shipped() if name_or_folder == "default" else _for_the_chat(name_or_folder)
