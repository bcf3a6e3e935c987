"""Finds a pretrained encoder's files: in a folder, in the local cache, or on the model hub."""

from pathlib import Path

from games.errors import InputError
from games.files import parse_json, read_text

_NEEDED = ("config.json", "model.safetensors", "tokenizer.json")
_TIMEOUT_SECONDS = 3


class HubUnavailable(InputError):
    """The base weights are not on this machine, and cannot be downloaded."""


def base_folder(name: str) -> Path:
    """The files of a folder, or of a hub name, which may end in `@REVISION`."""
    folder = Path(name) if Path(name).is_dir() else _fetch(name)
    if missing := [file for file in _NEEDED if not (folder / file).is_file()]:
        raise InputError(f"{name} cannot be the encoder: it has no {' or '.join(missing)}.")
    return folder


def pinned(name: str) -> str:
    """A name that will always mean these very weights, which alone fit an adapter."""
    if Path(name).is_dir():
        return str(Path(name).resolve())
    return f"{name.partition('@')[0]}@{base_folder(name).name}"


def takes_segments(name: str) -> bool:
    """Whether the encoder was pretrained to be told which of two texts a token is in."""
    path = base_folder(name) / _NEEDED[0]
    return bool(parse_json(read_text(path), path).get("type_vocab_size", 0) > 1)


def _fetch(name: str) -> Path:
    """The network is used only if the files are not in the cache yet."""
    import huggingface_hub as hub
    from huggingface_hub.errors import RemoteEntryNotFoundError, RepositoryNotFoundError

    repository, _, revision = name.partition("@")
    version = revision or "main"
    try:
        cached = [hub.try_to_load_from_cache(repository, f, revision=version) for f in _NEEDED]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        # A download retries for minutes; one short request says whether it is worth starting.
        url = hub.hf_hub_url(repository, _NEEDED[1], revision=version)
        hub.get_hf_file_metadata(url, timeout=_TIMEOUT_SECONDS)
        with hub.utils.disable_progress_bars():  # type: ignore[attr-defined]
            files = [hub.hf_hub_download(repository, f, revision=version) for f in _NEEDED]
        return Path(files[0]).parent
    except RemoteEntryNotFoundError:
        cause = f"it lacks one of {', '.join(_NEEDED)}"
    except RepositoryNotFoundError:
        cause = "there is no such model, or it is private"
    except Exception as error:  # The client's errors share no narrower base.
        cause = type(error).__name__
    raise HubUnavailable(f"Cannot get {name} from the model hub ({cause}).")
