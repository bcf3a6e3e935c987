"""Read users' files, turning whatever is wrong with them into a one-line `InputError`."""

import json
import unicodedata
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from games.errors import InputError

MAX_FILE_BYTES = 64 * 2**20

Model = TypeVar("Model", bound=BaseModel)


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a UTF-8 file of at most `limit` bytes, with no byte-order mark or CRLF."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except IsADirectoryError:
        raise InputError(f"{path} is a folder, not a file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: not UTF-8 text ({error.reason}). Save it as UTF-8."
        ) from None
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def parse_json(text: str, where: str | Path, first_line: int = 1) -> Any:
    """The value that `text` holds. It starts at line `first_line` of the file `where`."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise InputError(f"{where}, line {line}: not valid JSON ({cause}).") from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{where}, line {first_line}: the JSON is nested too deeply, or a number is too long."
        ) from None


def json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """The number and the value of each line of a JSON-lines file that is not blank."""
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if line.strip():
            yield number, parse_json(line, path, number)


def nearest(word: str, options: Iterable[str]) -> str:
    """A hint to append to a message, such as " Did you mean 'rows'?", or "" if none is close."""
    matches = get_close_matches(word[:100].lower(), list(options), n=1)
    return f" Did you mean {matches[0]!r}?" if matches else ""


def quoted(text: object, limit: int = 40) -> str:
    """A user's text, made short and safe enough to stand in a one-line message."""
    shown = str(text)
    return repr(shown if len(shown) <= limit else shown[:limit] + "...")


def validated(model: type[Model], data: Any, where: str) -> Model:
    """`data` as a `model`. Unknown keys are reported if the model forbids extras."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is the cause.
        problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    place = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        keys = _keys_at(model, problem["loc"][:-1])
        hint = nearest(str(problem["loc"][-1]), keys) or f" The keys are {', '.join(keys)}."
        raise InputError(f"{where}: unknown key {quoted(place)}.{hint}")
    if problem["type"] == "missing":
        raise InputError(f"{where}: {quoted(place)} is missing.")
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "model_type":
        message = "expected keys and values"
    subject = f"{quoted(place)}: " if place else ""
    raise InputError(f"{where}: {subject}{message}{'' if message[-1] in '.?' else '.'}")


def check_version(found: object, supported: int, where: str | Path) -> None:
    """Refuse a stored format that a later Tutee wrote, naming both versions."""
    if type(found) is not int or found < 1:
        raise InputError(f"{where}: the format version is {quoted(found)}, not a number from 1 up.")
    if found > supported:
        raise InputError(
            f"{where} has format version {found}, and this Tutee reads up to version "
            f"{supported}. Upgrade Tutee to open it."
        )


def _keys_at(model: type[BaseModel], place: tuple[int | str, ...]) -> list[str]:
    """The valid keys of the model that is nested at `place`."""
    for step in place:
        if field := model.model_fields.get(str(step)):
            model = next(_models_in(field.annotation), model)
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if arguments := get_args(annotation):
        for argument in arguments:
            yield from _models_in(argument)
    elif isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
