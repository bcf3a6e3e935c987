"""Finds, loads and saves NLU models. Importing this does not import torch."""

import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from games.errors import InputError
from games.files import nearest, quoted
from nlu_nlg.corpus import shipped
from nlu_nlg.protocols import NLU
from nlu_nlg.seq2seq.hub import HubUnavailable

if TYPE_CHECKING:
    from nlu_nlg.understanding.interpreter import Interpreter

__all__ = ["HubUnavailable", "load_interpreter", "load_nlu", "model_folder", "restore", "save"]

TASK = "nlu"
SHIPPED = {"default": "nlu", "embedded": "nlu-embedded"}
_loading = threading.Lock()


def model_folder(name_or_folder: str) -> Path:
    """Where a model is. This is quick, so that a wrong path is reported before anything loads."""
    if name_or_folder in SHIPPED:
        return shipped("models", SHIPPED[name_or_folder])
    folder = Path(name_or_folder)
    if not folder.is_dir():
        hint = nearest(name_or_folder, SHIPPED) or " Give default, embedded or a trained folder."
        raise InputError(f"There is no NLU called {quoted(name_or_folder, 200)}.{hint}")
    if not (folder / "model.safetensors").is_file():
        raise InputError(f"{folder} holds no trained model: there is no model.safetensors in it.")
    return folder


def save(interpreter: "Interpreter", folder: Path) -> None:
    from nlu_nlg.seq2seq.storage import save_model

    second = interpreter.second_opinion
    details = {
        "dialect": interpreter.dialect.name,
        "words": interpreter.respell.counts,
        "temperature": interpreter.temperature,
        "ask_below": interpreter.ask_below,
        "second_opinion": {"counts": second.counts, "weight": second.weight},
    }
    save_model(interpreter.model, folder, TASK, details)


def restore(folder: Path) -> "Interpreter":
    """A copy of a saved model that can be trained further."""
    from nlu_nlg.seq2seq.storage import load_model
    from nlu_nlg.understanding.dialects import dialect_named
    from nlu_nlg.understanding.interpreter import Interpreter
    from nlu_nlg.understanding.second_opinion import SecondOpinion

    model, details = load_model(folder, TASK)
    dialect = dialect_named(details["dialect"])
    second = SecondOpinion(**details.get("second_opinion", {}))
    return Interpreter(
        model, dialect, details["words"], details["temperature"], details["ask_below"], second
    )


@cache
def _ready(folder: Path, _changed: int) -> "Interpreter":
    interpreter = restore(folder)
    encoder: Any = interpreter.model.encoder
    if interpreter.model.architecture.pretrained:
        encoder.merge()
    return interpreter


def load_interpreter(name_or_folder: str) -> "Interpreter":
    """A model for any MRL, loaded once for each process, and again if its folder changes."""
    folder = model_folder(name_or_folder).resolve()
    with _loading:
        return _ready(folder, folder.stat().st_mtime_ns)


def load_nlu(name_or_folder: str) -> NLU:
    """A model that the chat can use: `default`, `embedded` or a trained folder.

    Raises:
        HubUnavailable: The base weights of a pretrained encoder cannot be had.
    """
    interpreter = load_interpreter(name_or_folder)
    if interpreter.dialect.name != "tutee":
        raise InputError(f"{name_or_folder} writes a slot[value] MRL, which the chat cannot use.")
    return interpreter
