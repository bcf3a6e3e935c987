"""Lessons as earlier releases saved them. Add files here; never regenerate the old ones."""

from pathlib import Path

import pytest

from dialogue.knowledge import load_rules
from dialogue.lesson import Lesson
from dialogue.transcript import read_lesson

SAVED = sorted(Path(__file__).with_name("saved").glob("*.json"))


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_saved_lesson_opens_whole(path):
    turns, (rulebook,) = read_lesson(path).transcript, load_rules(str(path))
    lesson = Lesson.open(path)
    assert rulebook.wins
    assert lesson.rulebook() == rulebook
    assert lesson.transcript[: len(turns)] == turns
