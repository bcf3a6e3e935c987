"""The meaning language: typed acts, which print as MRL, and the parser that reads it."""

from nlu_nlg.mrl.acts import Meaning, Signal
from nlu_nlg.mrl.parser import MRLError, parse

__all__ = ["MRLError", "Meaning", "Signal", "parse"]
