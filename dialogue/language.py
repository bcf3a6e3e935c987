"""Finds the NLU and NLG that an option names: a built-in, a trained folder or `module:factory`."""

from collections.abc import Callable
from functools import cache

from dialogue.plugins import is_factory, load_factory
from nlu_nlg.protocols import NLG, NLU


@cache
def _made_by(spec: str) -> object:
    return load_factory(spec)()


def find_nlu(spec: str) -> NLU:
    from nlu_nlg.understanding.loading import load_nlu

    return _made_by(spec) if is_factory(spec) else load_nlu(spec)  # type: ignore[return-value]


def find_nlg(spec: str) -> NLG:
    from nlu_nlg.generation.loading import load_nlg

    return _made_by(spec) if is_factory(spec) else load_nlg(spec)  # type: ignore[return-value]


@cache
def _chat_nlu() -> tuple[NLU, bool]:
    from nlu_nlg.seq2seq.hub import HubUnavailable

    try:
        return find_nlu("default"), True
    except HubUnavailable:
        return find_nlu("embedded"), False


def chat_nlu(notify: Callable[[str], None]) -> NLU:
    """The default model, or the embedded one, with a notice, if the hub cannot be reached."""
    nlu, is_default = _chat_nlu()
    if not is_default:
        notify("The model hub cannot be reached, so I am using my smaller, embedded English model.")
    return nlu
