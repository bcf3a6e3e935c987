"""Records which versions and which weights gave a result."""

import hashlib
import platform
from collections.abc import Iterable
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from nlu_nlg.corpus import shipped

_LIBRARIES = ("tutee", "numpy", "numba", "torch", "transformers")
_PACKAGES = ("dialogue", "games", "nlu_nlg.mrl")


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}


def source_digest() -> str:
    """A short SHA-256 of the code that holds dialogues and plays games."""
    hashed = hashlib.sha256()
    for package in _PACKAGES:
        for path in sorted(Path(str(files(package))).rglob("*.py")):
            hashed.update(path.read_bytes())
    return hashed.hexdigest()[:16]


def digest(paths: Iterable[Path]) -> str:
    """A short SHA-256 of the weights in some folders."""
    hashed = hashlib.sha256()
    for path in sorted(file for folder in paths for file in folder.glob("*.safetensors")):
        hashed.update(path.read_bytes())
    return hashed.hexdigest()[:16]


def shipped_policies(agent: str) -> str:
    return digest(shipped("policies").glob(f"{agent}*"))
