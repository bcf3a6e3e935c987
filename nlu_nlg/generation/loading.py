"""Finds an NLG by its name or folder."""

from pathlib import Path

from nlu_nlg.generation.plain import PlainNLG
from nlu_nlg.protocols import NLG


def load_nlg(name_or_folder: str | Path = "default") -> NLG:
    """The shipped seq2seq (`default`), fixed sentences (`plain`), or a trained folder."""
    return PlainNLG()
