"""Learns from what is said during a game: "I just won", or "that's not a win"."""

from collections.abc import Callable

from dialogue.evidence import Pieces
from dialogue.language import ask_below
from dialogue.lesson import Lesson
from dialogue.questions import agreement
from dialogue.screen import show_remarks
from dialogue.terminal import Terminal
from games.errors import InputError
from games.rulebook import Rulebook, Win
from nlu_nlg.mrl import Meaning, Signal, places
from nlu_nlg.mrl.acts import Act, Claim, Unsupported, Verb
from nlu_nlg.mrl.descriptions import Description
from nlu_nlg.mrl.grounding import THIS, select
from nlu_nlg.summary.claims import exact_place
from nlu_nlg.summary.wording import describe, name_cells

_REQUESTS = (Signal.SHOW_RULES, Signal.WHY)
_COMMANDS = (Signal.FINISH, Signal.UNDO, Signal.HELP, Signal.PLAY)
# A line read with less confidence than this is more likely a mistyped move.
_WORTH_ASKING = 0.4
_WHICH = "Which cells make the win?"


def _names_only_a_place(act: Act) -> bool:
    return isinstance(act, Claim) and act == Claim("Win", Description(act.about.patterns))


class TableTeacher:
    """Passes a player's corrections on to a lesson, and calls `save` after each."""

    def __init__(self, lesson: Lesson, terminal: Terminal, save: Callable[[], None]) -> None:
        self.lesson, self.terminal, self.save = lesson, terminal, save
        self._just_learned = False

    def hear(
        self, text: str, board: Pieces, last_cell: int | None, claimed: Win | None
    ) -> Rulebook | Signal | None:
        lesson = self.lesson
        said = "Your move."
        if claimed:
            said = f"I win with {name_cells(lesson.equipment.grid, claimed.cells)}."
        reading = lesson.understand(text, said)
        if reading.confidence < _WORTH_ASKING:
            return None
        acts, is_sure = reading.meaning.acts, reading.confidence >= ask_below(lesson.nlu)
        if is_sure and not reading.meaning.statements and acts[-1] in _COMMANDS:
            return Signal(acts[-1])
        if claimed and acts == (Signal.NEGATE,):
            acts = (Claim("NoWin", Description((THIS,))),)
        if not any(isinstance(act, Claim | Unsupported) or act in _REQUESTS for act in acts):
            return None
        settled = tuple(
            self._on_the_board(act, board, last_cell, claimed)
            if isinstance(act, Claim) and act.verb != "Ask"
            else act
            for act in acts
        )
        # Unless the board bears it out, "the middle column" is as likely a move as a rule.
        is_sure &= bool(claimed) or not all(map(_names_only_a_place, settled))
        if not (is_sure or self._confirms(Meaning(settled).every(Claim))):
            return None
        return self._correct(Meaning(settled), text)

    def retract(self, text: str) -> Rulebook | None:
        return self._correct(Meaning.of(Signal.UNDO), text) if self._just_learned else None

    def _correct(self, meaning: Meaning, text: str) -> Rulebook:
        lesson, steps = self.lesson, len(self.lesson.notebook.steps)
        show_remarks(lesson.correct(meaning, text), lesson.equipment, self.terminal)
        self._just_learned = len(lesson.notebook.steps) > steps
        self.save()
        return lesson.rulebook()

    def _confirms(self, claims: list[Claim]) -> bool:
        if not claims:
            return False
        question = f"{describe(claims, self.lesson.equipment)} Is that what you meant?"
        self.terminal.say(question)
        answer = self.terminal.ask()
        return bool(answer and Signal.AFFIRM in self.lesson.understand(answer, question).meaning)

    def _on_the_board(
        self, claim: Claim, board: Pieces, last_cell: int | None, claimed: Win | None
    ) -> Claim:
        """A claim about this game, with its cells and its property filled in."""
        about = claim.about
        is_bare = not (about.patterns or about.lengths or about.within or about.touching)
        points_here = about.patterns == (THIS,) or (is_bare and not (about.same or about.pieces))
        if points_here and claim.verb != "Win":
            if claimed is None:
                raise InputError("I haven't called anything a win. Tell me which cells you mean.")
            return self._claim(claim.verb, claimed.cells, frozenset([claimed.shared]))
        if claim.verb != "Win" or any(map(places.is_general, about.patterns)):
            return claim
        if not points_here:
            return self._named_win(about, board) or claim
        if last_cell is None:
            raise InputError("Nothing has been played that could win yet.")
        guesses = self._likely_wins(board, last_cell)
        if len(guesses) == 1:
            return self._win(guesses[0], board)
        answer = self.terminal.ask(f"{_WHICH} ") or ""
        named = self.lesson.understand(answer, _WHICH).meaning.first(Claim) if answer else None
        if win := named and self._named_win(named.about, board):
            return win
        raise InputError("I see no alike pieces there, so I have changed nothing.")

    def _named_win(self, about: Description, board: Pieces) -> Claim | None:
        context = self.lesson.notebook.manager.situation(None).context()
        named = [cells for one in select(about, context) for cells in one.placements or ()]
        made = [cells for cells in named if self._shared(board, cells)]
        return self._win(made[0], board) if len(made) == 1 and not about.same else None

    def _likely_wins(self, board: Pieces, last_cell: int) -> list[int]:
        """The known shapes, however placed, that the last move made of alike pieces."""
        grid = self.lesson.equipment.grid
        known = {win.cells for win in self.lesson.rulebook().wins if win.outcome == "win"}
        shapes = {min(grid.orientations(cells)) for cells in known}
        masks = (mask for shape in sorted(shapes) for mask in places.every_way(grid, shape))
        return [mask for mask in masks if mask >> last_cell & 1 and self._shared(board, mask)]

    def _shared(self, board: Pieces, cells: int) -> frozenset[str]:
        return agreement(board, cells, self.lesson.equipment.properties)

    def _win(self, cells: int, board: Pieces) -> Claim:
        shared = self._shared(board, cells)
        return self._claim("Win", cells, shared & set(self.lesson.tree().features()) or shared)

    def _claim(self, verb: Verb, cells: int, shared: frozenset[str]) -> Claim:
        place = exact_place(self.lesson.equipment.grid, cells)
        return Claim(verb, Description((place,), same=tuple(shared)))
