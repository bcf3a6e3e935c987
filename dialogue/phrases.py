"""The agent's fixed remarks: about the program itself, where the NLG speaks about the game."""

from dialogue.evidence import Question
from games.equipment import Equipment
from games.grid import cells_of
from nlu_nlg.mrl import Signal
from nlu_nlg.mrl.acts import Confirm, ReadBack, Request
from nlu_nlg.mrl.topics import Orientation, Rotate

COMMANDS = {
    "undo": Signal.UNDO,
    "repeat": Signal.REPEAT,
    "help": Signal.HELP,
    "rules": Signal.SHOW_RULES,
    "why": Signal.WHY,
    "play": Signal.PLAY,
    "stop": Signal.FINISH,
    "quit": Signal.FINISH,
    "exit": Signal.FINISH,
}
NOT_LEARNED = {
    "different": "I can't learn a rule about pieces that all differ, so I have not learned that.",
    "scoring": "I can't learn scoring, so I have not learned that.",
    "calling": "I can't learn a rule about calling out, so I have not learned that.",
    "other": "I only learn patterns of alike pieces, so I have not learned that part.",
}
KNOWS_MOVES = "I know that part; tell me how to win."
NO_LAST_GAME = "I have no earlier lesson on this board to go by."
ANOTHER_GUESS = "Let me try another guess."
OFFER = "Shall we play a game?"
UNDONE, NOTHING_TO_UNDO = "I have taken that back.", "There is nothing to take back."


def example_win(equipment: Equipment) -> str:
    """How to type a win. The cells are no pattern, so that they hint at no rule."""
    cells = ", ".join(map(equipment.grid.name, cells_of(equipment.grid.full)[:3]))
    value = next(iter(equipment.properties.values()))[0]
    return cells if equipment.owned else f"{cells}, all {value}"


def needs(question: Question | None, equipment: Equipment) -> str:
    """What kind of reply a question wants."""
    act = question.act if question else None
    if isinstance(act, ReadBack):
        return "Say yes if I have it right, or tell me what to change."
    if isinstance(act, Confirm) or act is Signal.OTHER_PLAYER:
        return 'I need a yes, a no, or "I don\'t know".'
    if isinstance(act, Request) and isinstance(act.topic, Orientation | Rotate):
        return 'Name the cells of each, or say "any way round", "no other way" or "I don\'t know".'
    if isinstance(act, Request):
        return 'Name the rows, columns or cells, or say "anywhere", "nowhere" or "I don\'t know".'
    return f'Name the cells of a win, as in "{example_win(equipment)}", or just tell me the rules.'


def help_text(question: Question | None, equipment: Equipment) -> str:
    return (
        f"{needs(question, equipment)} Cells are named as in chess, with a1 at the bottom left. "
        "You can tell me a rule at any time, and ask whether something would win. "
        "Ask in your own words, or type /undo, /repeat, /rules, /why, /play or /stop. "
        "In a terminal, /show lets you place pieces with the arrow keys."
    )
