"""Slips of the keyboard, and the punctuation that people leave out."""

import re
from random import Random

from nlu_nlg.understanding.respelling import NEIGHBOURS, WORD

_SOUNDS = {"ee": "ea", "ea": "ee", "ou": "o", "ei": "ie", "igh": "i", "mn": "m", "ck": "k"}
_SOUNDS |= {"al": "el", "ll": "l", "ss": "s", "ai": "ia", "on": "n", "or": "er", "ic": "ik"}


def misspelt(word: str, rng: Random) -> str:
    at = rng.randrange(len(word)) if rng.random() < 0.15 else rng.randrange(1, len(word))
    before, key, after = word[:at], word[at], word[at + 1 :]
    near = rng.choice(NEIGHBOURS[key])
    swapped = before[:-1] + key + before[-1:] + after
    slips = [swapped, swapped, before + key + key + after, before + near + after]
    slips += [before + key + near + after]
    # Dropping a letter from a short word makes another word too often.
    slips += [before + after] * 2 * (len(word) > 3)
    slips += [word.replace(right, wrong) for right, wrong in _SOUNDS.items() if right in word][:1]
    return rng.choice(slips)


def with_typos(text: str, rng: Random) -> str:
    """Lower-case text with at least one word misspelt. Cell names and numbers are left alone."""
    words = list(WORD.finditer(text))
    rate = rng.choice([0.05, 0.15, 0.3, 0.5])
    chosen = {word.start() for word in words if rng.random() < rate}
    chosen |= {rng.choice(words).start()} if words else set()
    return WORD.sub(
        lambda word: misspelt(word[0], rng) if word.start() in chosen else word[0], text
    )


def without_vowels(text: str, rng: Random) -> str:
    """As in a text message: "clmn", "dgnl"."""

    def shortened(word: re.Match[str]) -> str:
        if len(word[0]) < 4 or rng.random() < 0.4:
            return word[0]
        return word[0][0] + re.sub("[aeiou]", "", word[0][1:])

    return WORD.sub(shortened, text)


def sloppy(text: str, rng: Random) -> str:
    """The text as it might be typed in a hurry, or as it is."""
    text = text.lower()
    # One slip matters most in a short reply.
    if rng.random() < (0.35 if len(text.split()) <= 3 else 0.2):
        text = with_typos(text, rng)
    elif rng.random() < 0.03 and len(text.split()) > 3:
        text = without_vowels(text, rng)
    if rng.random() < 0.15:
        text = text.replace("'", "")
    if rng.random() < 0.1 and not re.search(r"\d", text):
        text = " ".join(re.sub(r"[,.;:!]", " ", text).split()) or text
    if rng.random() < 0.25:
        text = text.rstrip(".!") or text
    elif rng.random() < 0.1 and text[-1:].isalnum():
        text += rng.choice(".!")
    return text
