"""Finds a pretrained encoder's files: in a folder, in the local cache, or on the model hub."""

from pathlib import Path

from games.errors import InputError

_FILES = ["*.json", "*.txt", "*.model", "model.safetensors"]
_NEEDED = ("config.json", "model.safetensors", "tokenizer.json")
_TIMEOUT_SECONDS = 3


class HubUnavailable(InputError):
    """The base weights are not on this machine, and cannot be downloaded."""


def base_folder(name: str) -> Path:
    """The folder of a model's files. The network is used only if they are not here yet."""
    if Path(name).is_dir():
        return Path(name)
    import huggingface_hub as hub

    try:
        cached = [hub.try_to_load_from_cache(name, file) for file in _NEEDED]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        # A download retries for minutes; one short request says whether it is worth starting.
        hub.get_hf_file_metadata(hub.hf_hub_url(name, _NEEDED[1]), timeout=_TIMEOUT_SECONDS)
        hub.utils.logging.set_verbosity_error()
        with hub.utils.disable_progress_bars():  # type: ignore[attr-defined]
            return Path(hub.snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # The client's errors share no narrower base.
        cause = type(error).__name__
        raise HubUnavailable(f"Cannot get {name} from the model hub ({cause}).") from None
