"""Models and checkpoints on disk: each is one safetensors file, with JSON in its header."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from games.errors import InputError
from games.files import check_version
from nlu_nlg.seq2seq.config import Architecture
from nlu_nlg.seq2seq.hub import pinned
from nlu_nlg.seq2seq.model import Seq2Seq
from nlu_nlg.seq2seq.vocabulary import Vocabulary

VERSION = 1
MODEL_FILE = "model.safetensors"
CHECKPOINT_FILE = "checkpoint.safetensors"


def write_tensors(path: Path, tensors: Mapping[str, Tensor], header: Mapping[str, Any]) -> None:
    """Write a draft and rename it, so that a kill leaves the old file or the new one, whole."""
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    draft = path.with_name(f".{path.name}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(save(plain, {"tutee": json.dumps({"version": VERSION, **header})}))
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    try:
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()["tutee"])
            check_version(header["version"], VERSION, path)
            return {name: file.get_tensor(name) for name in file.keys()}, header  # noqa: SIM118
    except (OSError, SafetensorError, KeyError, TypeError, json.JSONDecodeError):
        raise InputError(f"{path} is damaged, or was not written by Tutee.") from None


def refuse_to_overwrite(folder: Path) -> None:
    """A model with its checkpoint is a run to resume. Without one, training would replace it."""
    if (folder / MODEL_FILE).exists() and not (folder / CHECKPOINT_FILE).exists():
        raise InputError(f"{folder} already holds a model. Choose another folder.")


def save_model(model: Seq2Seq, folder: Path, task: str, details: Mapping[str, Any]) -> None:
    """Save the trained weights in half precision, with whatever JSON the `task` needs."""
    base = model.architecture.pretrained
    header = {
        "task": task,
        "architecture": asdict(model.architecture) | {"pretrained": base and pinned(base)},
        "vocabulary": model.vocabulary.tokens,
        "details": details,
    }
    weights = {name: weight.half() for name, weight in model.weights().items()}
    write_tensors(folder / MODEL_FILE, weights, header)


def load_model(folder: Path, task: str) -> tuple[Seq2Seq, dict[str, Any]]:
    """The model that `save_model` wrote, ready to run, and its details."""
    if not (folder / MODEL_FILE).is_file():
        raise InputError(f"{folder} holds no trained model: there is no {MODEL_FILE} in it.")
    weights, header = read_tensors(folder / MODEL_FILE)
    if header.get("task") != task:
        raise InputError(f"{folder} holds a model for {header.get('task')}, not for {task}.")
    model = Seq2Seq(Architecture(**header["architecture"]), Vocabulary(header["vocabulary"]))
    model.adopt(weights)
    return model.eval(), header["details"]
