"""Tidies a reply before the model reads it, and finds the cell names that it may copy."""

import re
import unicodedata

from games.errors import InputError

MAX_REPLY = 2000
QUESTION_WORDS = 50

# Not the "x2" of "2x2".
CELL = re.compile(r"(?<![a-z])(?!(?<=\d)x)[a-z]\d{1,2}(?!\d)")
_STRETCHED = re.compile(r"(\D)\1{3,}")
_PLAIN = str.maketrans("‘’“”–—×", "''\"\"--x")


def tidy(text: str) -> str:
    """In lower case and on one line, with a space before each cell name."""
    text = unicodedata.normalize("NFKC", text).lower().translate(_PLAIN)
    text = "".join(character if character.isprintable() else " " for character in text)
    text = CELL.sub(r" \g<0>", _STRETCHED.sub(r"\1\1\1", text))
    return " ".join(text.split())


def tidy_reply(say: str) -> str:
    if len(say) > MAX_REPLY:
        raise InputError(f"A reply holds at most {MAX_REPLY:,} characters; this has {len(say):,}.")
    return tidy(say)[: 2 * MAX_REPLY]


def tidy_question(question: str) -> str:
    """The end of the agent's turn, which is where it asks."""
    return " ".join(tidy(question[-10 * QUESTION_WORDS :]).split()[-QUESTION_WORDS:])
