"""Policies and checkpoints on disk: arrays and a JSON header in one safetensors file."""

import json
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from dialogue.policies.hierarchy import LEVELS, TrainedPolicy
from dialogue.policies.recipes import Recipe, recipe_of
from dialogue.rl.files import write_atomically
from dialogue.rl.gp_sarsa_values import Values
from games.errors import InputError
from games.files import check_version

FORMAT_VERSION = 1
POLICY_FILE = "policy.safetensors"

Arrays = Mapping[str, NDArray[Any]]


def write_arrays(path: Path, arrays: Arrays, header: Mapping[str, Any]) -> None:
    described = {"tutee": json.dumps({"version": FORMAT_VERSION, **header})}
    packed = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    write_atomically(path, save(packed, described))


def read_arrays(path: Path) -> tuple[Arrays, dict[str, Any]]:
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})["tutee"])
            version, names = header["version"], file.keys()
            arrays = {name: file.get_tensor(name) for name in names}
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise damaged(path, error) from None
    check_version(version, FORMAT_VERSION, path)
    return arrays, header


def damaged(path: Path, error: Exception) -> InputError:
    return InputError(f"{path} is damaged, or is not a Tutee policy ({error}).")


def _inputs(recipe: Recipe) -> dict[str, Any]:
    return {"features": [*recipe.state, *recipe.option], "kinds": list(recipe.kinds)}


def save_policy(policy: TrainedPolicy, folder: Path, training: Mapping[str, Any]) -> None:
    """`training` says how it was made, for people to read."""
    arrays = {
        f"{level}.{part.name}": getattr(values, part.name)
        for level, values in zip(LEVELS, policy.levels, strict=True)
        for part in fields(Values)
    }
    header = _inputs(policy.recipe) | {"training": dict(training)}
    write_arrays(folder / POLICY_FILE, arrays, header)


def read_policy(folder: Path, agent: str) -> TrainedPolicy:
    path = folder / POLICY_FILE
    if not path.is_file():
        raise InputError(f"{folder} is not a folder with a {POLICY_FILE} in it.")
    (arrays, header), recipe = read_arrays(path), recipe_of(agent)
    if any(header.get(key) != names for key, names in _inputs(recipe).items()):
        raise InputError(f"The policy in {folder} was not trained for the {agent} agent.")
    try:
        levels = tuple(
            Values(*(arrays[f"{level}.{part.name}"] for part in fields(Values))) for level in LEVELS
        )
        return TrainedPolicy(recipe, levels)
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(path, error) from None
