"""What bare `tutee` offers: a new lesson, or a saved one to continue, play or vary."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from dialogue import library
from dialogue.chat import Parts, open_chat
from dialogue.knowledge import Knowledge
from dialogue.table.workshop import ask_equipment
from dialogue.terminal import Terminal
from games.equipment import Equipment, builtin_name, load_equipment
from games.files import nearest

_GAMES = ("quarto", "connect-four", "gobblet", "tic-tac-toe")
_OWN = "your own board and pieces"
_MOST_LISTED = 9


def _choose(terminal: Terminal, question: str, options: Sequence[str]) -> int | None:
    """An option's place, picked by its number or a word of it; None at the end of input."""
    terminal.say(question, "bold")
    for number, option in enumerate(options, start=1):
        terminal.say(f"  {number}. {option}")
    numbers = [str(number) for number in range(1, len(options) + 1)]
    while (line := terminal.ask()) is not None:
        said = (builtin_name(line) or line).strip().lower().rstrip(".")
        if said in numbers:
            return int(said) - 1
        matches = [i for i, option in enumerate(options) if said and said in option.lower()]
        exact = [i for i in matches if options[i].lower().endswith(said)]
        if len(exact or matches) == 1:
            return (exact or matches)[0]
        terminal.say(f"Type a number from 1 to {len(options)}.{nearest(said, options)}")
    return None


def _equipment(choice: int | None, terminal: Terminal) -> Equipment | None:
    if choice is None:
        return None
    return load_equipment(_GAMES[choice]) if choice < len(_GAMES) else ask_equipment(terminal)


def choose_equipment(terminal: Terminal) -> Equipment | None:
    choice = _choose(terminal, "Which board and pieces does your game use?", [*_GAMES, _OWN])
    return _equipment(choice, terminal)


def _label(known: Knowledge) -> str:
    stem = known.lesson.stem if known.lesson else known.name
    return f"Open {stem} ({len(known.tree)} wins known)"


def offer(terminal: Terminal, parts: Parts) -> None:
    saved = list(islice(library.saved_lessons(), _MOST_LISTED))
    new = [f"Teach a game on {name}" for name in (*_GAMES, _OWN)]
    choice = _choose(terminal, "Hello! What shall we do?", [*new, *map(_label, saved)])
    if choice is None:
        return
    if choice < len(new):
        if equipment := _equipment(choice, terminal):
            teach(terminal, equipment, parts)
        return
    known = saved[choice - len(new)]
    assert known.lesson
    what = _choose(terminal, "And then?", ["Continue the lesson", "Play", "Copy it as a variant"])
    if what == 2:
        teach(terminal, known.tree.equipment, parts, base=known if len(known.tree) else None)
    elif what == 1:
        with open_chat(known.lesson, None, terminal, parts) as chat:
            chat.play()
    elif what == 0:
        teach(terminal, None, parts, path=known.lesson)


def teach(
    terminal: Terminal,
    equipment: Equipment | None,
    parts: Parts,
    path: Path | None = None,
    seed: int = 0,
    base: Knowledge | None = None,
) -> None:
    """Run a chat, in a new file of the user's data folder unless `path` is given."""
    if equipment is None and not library.holds_a_lesson(path):
        equipment = choose_equipment(terminal)
        if equipment is None:
            return
    is_named = path is not None
    if path is None:
        assert equipment
        path = library.new_lesson_path(equipment)
    with open_chat(path, equipment, terminal, parts, seed) as chat:
        chat.keeps_empty = is_named
        if base:
            chat.start_from(base.rulebook())
        try:
            chat.run()
        except KeyboardInterrupt:
            terminal.say("")
        if library.holds_a_lesson(path):
            terminal.notice(f"The lesson is saved in {path}")
