"""Finds the NLU and NLG that an option names: a built-in, a trained folder or `module:factory`."""

from collections.abc import Callable
from functools import cache
from typing import Any

from dialogue.plugins import check_result, is_factory, load_factory
from dialogue.threads import share_cores
from games.equipment import Equipment
from nlu_nlg.mrl import Meaning
from nlu_nlg.protocols import NLG, NLU, Reading, Scene

ASK_BELOW = 0.7


@cache
def _made_by(spec: str, part: str) -> Any:
    return load_factory(spec, part)()


def find_nlu(spec: str) -> NLU:
    from nlu_nlg.understanding.loading import load_nlu

    share_cores()
    nlu: NLU = _made_by(spec, "an NLU") if is_factory(spec) else load_nlu(spec)
    return nlu


def find_nlg(spec: str) -> NLG:
    from nlu_nlg.generation.loading import load_nlg

    share_cores()
    nlg: NLG = _made_by(spec, "an NLG") if is_factory(spec) else load_nlg(spec)
    return nlg


def check_names(nlu: str | NLU | None, nlg: str | NLG) -> None:
    """Report a wrong name, folder or plug-in before any model of ours loads."""
    from nlu_nlg.generation import loading as generation
    from nlu_nlg.understanding import loading as understanding

    if isinstance(nlu, str):
        (find_nlu if is_factory(nlu) else understanding.model_folder)(nlu)
    if isinstance(nlg, str) and nlg not in generation.NAMES:
        (find_nlg if is_factory(nlg) else generation.model_folder)(nlg)


def ask_below(nlu: NLU) -> float:
    """The confidence under which the agent asks what was meant."""
    return getattr(nlu, "ask_below", ASK_BELOW)


def best_reading(nlu: NLU, say: str, question: str, equipment: Equipment | None) -> Reading:
    readings = nlu.understand(say, question, equipment)
    best: Any = readings[0] if isinstance(readings, list | tuple) and readings else None
    is_right = isinstance(best, Reading) and isinstance(best.meaning, Meaning)
    check_result(is_right, "NLU's understand", readings, "a list of Reading(Meaning, confidence)")
    return Reading(*best)


def sentence(nlg: NLG, meaning: Meaning, scene: Scene, variant: int) -> str:
    text = nlg.say(meaning, scene, variant)
    check_result(isinstance(text, str), "NLG's say", text, "a string")
    return text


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
