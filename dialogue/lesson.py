"""A lesson: the teacher's words go in, and the agent's turns and a rulebook come out."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from dialogue import accounts, language, phrases
from dialogue.agents import load_agent
from dialogue.evidence import Question
from dialogue.knowledge import Knowledge
from dialogue.listening import Listener, Response
from dialogue.manager import OPENING, Agent
from dialogue.notebook import Notebook, is_follow_up
from dialogue.rl.seeds import generator
from dialogue.transcript import MAX_ENTRIES, Entry, LessonFile, count_turns, read_lesson
from dialogue.turns import Echo, Panel, Remark, Turn, question_figures
from games.equipment import Equipment, load_equipment
from games.errors import InputError
from games.files import nearest, quoted
from games.rulebook import Rulebook
from games.tree import GameTree
from nlu_nlg.mrl import Meaning, Signal, parse
from nlu_nlg.mrl.acts import ReadBack
from nlu_nlg.protocols import NLG, NLU, Reading
from nlu_nlg.summary.wording import listed
from nlu_nlg.understanding.text import MAX_REPLY

_FINISH = Question(Signal.FINISH)


class Lesson:
    """One dialogue with a teacher. It writes no file unless `save` is called.

    Args:
        equipment: A built-in name, the path of a TOML file, or the equipment itself.
        agent: `default`, `paper` or `strict`, or an agent of your own parts.
        policy: Replaces the named agent's policy.
        nlu, nlg: A built-in name, a trained folder, `module:factory` or the model itself. Models
            load at the first reply. With no `nlu`, it is the chat's: the default one, or the
            embedded one, with a warning, if the model hub cannot be reached.
        turns: The agent finishes after this many questions, if not sooner.
        last_game: Gives the rules that "like my last game" means.

    Attributes:
        turn: The agent's latest turn.
        finished: Whether either side has ended the lesson. Teaching it more opens it again.
        simulated: Its teacher was a simulated partner, so a later simulation may replace it.
    """

    def __init__(
        self,
        equipment: str | Path | Equipment = "quarto",
        seed: int = 0,
        *,
        agent: str | Agent = "default",
        policy: str | None = None,
        nlu: str | NLU | None = None,
        nlg: str | NLG = "default",
        name: str | None = None,
        turns: int | None = None,
        last_game: Callable[[Equipment], Rulebook | None] = lambda equipment: None,
        notebook: Notebook | None = None,
    ) -> None:
        if seed < 0:
            raise InputError(f"A seed is 0 or more, not {seed}.")
        if not isinstance(equipment, Equipment):
            equipment = load_equipment(equipment)
        self.equipment, self.seed, self.name = equipment, seed, name or equipment.name
        self.agent = load_agent(agent, policy, equipment) if isinstance(agent, str) else agent
        self.notebook = notebook or Notebook(equipment, self.agent.reasoner, seed)
        self.finished, self.simulated = False, False
        self._nlu, self._nlg, self._most_turns = nlu, nlg, turns
        self._listener = Listener(self.notebook, last_game)
        self._may_load = False
        if self.notebook.steps:
            welcome = ["Welcome back.", *accounts.rules_account(self.knowledge())]
            self.turn = self._speak(self.notebook.question or OPENING, welcome)
        else:
            self.turn = self._speak(OPENING, [], greeting=True)

    @classmethod
    def open(cls, path: str | Path, **options: Any) -> "Lesson":
        """Take up a saved lesson where it stopped. `options` are as for a new one."""
        file = read_lesson(Path(path))
        notebook = Notebook.from_file(file, Path(path))
        saved: dict[str, Any] = {"agent": file.agent, "name": file.name, "notebook": notebook}
        return cls(notebook.equipment, file.seed, **saved | options)

    def hear(self, text: str) -> Turn:
        """Take the teacher's reply, in English or as a slash command, and return the next turn."""
        said = text.strip()
        if not said:
            return self._again()
        if len(said) > MAX_REPLY:
            return self._again(f"That is too long for me: the limit is {MAX_REPLY:,} characters.")
        if said.startswith("/") and said[1:2].isalpha():
            return self._command(said)
        reading = self.understand(said, self.turn.question)
        return self._respond(said, reading, language.ask_below(self.nlu))

    def receive(self, meaning: Meaning | str, text: str = "") -> Turn:
        """Take a reply in MRL. It is acted on as it stands, with no clarifying question."""
        meaning = parse(meaning) if isinstance(meaning, str) else meaning
        return self._respond(text, Reading(meaning, 1.0), None)

    def correct(self, meaning: Meaning | str, text: str = "") -> list[Remark]:
        """Learn from something that answers no question, and return what was understood.

        It overrules what came before, and `Undo()` takes it back. Call `proceed` for the next turn.
        """
        meaning = parse(meaning) if isinstance(meaning, str) else meaning
        self._check_room()
        return self._listener.set_aside(text, meaning)

    def proceed(self, question: Question | None = None) -> Turn:
        """Put a new question, the policy's unless one is given, in place of the open one."""
        self.turn = self._speak(question or self._next_question(), [])
        return self.turn

    def understand(self, text: str, question: str) -> Reading:
        self._may_load = True
        return language.best_reading(self.nlu, text, question, self.equipment)

    @property
    def nlu(self) -> NLU:
        if self._nlu is None:
            self._nlu = language.chat_nlu(warnings.warn)
        elif isinstance(self._nlu, str):
            self._nlu = language.find_nlu(self._nlu)
        return self._nlu

    @property
    def turns(self) -> int:
        """How many of the agent's questions have had a reply. A request, as for help, is none."""
        # What sounds like a simulated teacher's request is a misread answer.
        return count_turns(self.notebook.entries, with_requests=self.simulated)

    @property
    def sure(self) -> bool:
        """Whether the agent would say that it knows the whole rulebook."""
        return self.notebook.manager.reasoner.sure()

    @property
    def transcript(self) -> list[Entry]:
        return list(self.notebook.entries)

    def rulebook(self) -> Rulebook:
        """What the agent would play by now."""
        return self.notebook.manager.rulebook(self.name)

    def tree(self) -> GameTree:
        """The same as a game tree, with each win marked as shown, told or inferred."""
        return self.knowledge().tree

    def knowledge(self) -> Knowledge:
        return self.notebook.knowledge(self.name)

    def save(self, path: str | Path) -> None:
        """Write the lesson file. A kill at any moment leaves the old one or the new."""
        LessonFile(
            name=self.name,
            equipment=self.equipment.reference(),
            agent=self.agent.name,
            seed=self.seed,
            simulated=self.simulated,
            transcript=self.notebook.entries,
            knowledge=self.knowledge().stored(),
        ).write(Path(path))

    def _command(self, line: str) -> Turn:
        word, _, rest = line[1:].partition(" ")
        if word.lower() == "mrl":
            try:
                return self._respond(line, Reading(parse(rest), 1.0), 0.0)
            except InputError as error:
                return self._again(str(error))
        if signal := phrases.COMMANDS.get(word.lower()):
            self._may_load |= signal is Signal.REPEAT
            return self._respond(line, Reading(Meaning.of(signal), 1.0), 0.0)
        hint = nearest(word, [*phrases.COMMANDS, "show"]) or " Type /help for the list."
        return self._again(f"There is no command {quoted('/' + word)}.{hint}")

    def _again(self, *remarks: Remark) -> Turn:
        """The same turn once more. Nothing was said, so the transcript stays as it is."""
        self.turn = Turn(self.turn.meaning, self.turn.question, remarks)
        return self.turn

    def _check_room(self) -> None:
        if len(self.notebook.entries) > MAX_ENTRIES - 8:
            raise InputError(f"A lesson holds at most {MAX_ENTRIES:,} turns. Start a new one.")

    def _respond(self, text: str, reading: Reading, ask_below: float | None) -> Turn:
        self._check_room()
        response = self._listener.hear(text, reading, ask_below)
        self.turn = self._speak(self._after(response), response.remarks, response)
        return self.turn

    def _after(self, response: Response) -> Question:
        out_of_turns = self._most_turns is not None and self.turns >= self._most_turns
        if response.action == "leave" or out_of_turns:
            return _FINISH
        if response.follow_up:
            return Question(response.follow_up)
        if response.moves_on:
            return self._next_question()
        return self.notebook.question or (_FINISH if self.notebook.steps else OPENING)

    def _next_question(self) -> Question:
        manager = self.notebook.manager
        rng = generator(self.seed, "policy", len(manager.observations))
        question = manager.next_question(self.agent.policy, rng)
        steps = self.notebook.steps
        # One who has just put a summary right would sooner hear it again than give an example.
        amended = bool(steps) and steps[-1].amends_a_summary and question.act is Signal.NEW_WIN
        if self.simulated or not (amended or question.act is Signal.FINISH):
            return question
        if not manager.conclusions():
            return OPENING  # With nothing to play by, only the teacher may give up.
        # The policy knows nothing of misheard words, so a person gets to check the rules.
        review = None if self.notebook.just_agreed else manager.reasoner.choices().final_check
        return review.question if review else question

    def _speak(
        self,
        question: Question,
        remarks: list[Remark],
        response: Response | None = None,
        greeting: bool = False,
    ) -> Turn:
        action = response.action if response else None
        meaning = spoken = self.notebook.meaning_of(question)
        if greeting:
            meaning = spoken = Meaning.of(Signal.START, *meaning.acts)
        if isinstance(question.act, ReadBack) or question.act is Signal.FINISH:
            # The summary says it all again.
            remarks = [one for one in remarks if not isinstance(one, Echo)]
        if read_back := meaning.first(ReadBack):
            told = accounts.summary(read_back.claims, self.equipment)
            remarks = [one for one in remarks if one not in told]
            remarks += [phrases.ANOTHER_GUESS] * question.rival + told[1:]
            if accounts.is_long(read_back.claims, self.equipment):
                spoken = Meaning.of(ReadBack(()))
        elif figures := question_figures(question, self.equipment):
            remarks = _with_figures(remarks, Panel(figures))
            if values := self.notebook.manager.values_meant(question):
                remarks.append(f"Suppose that the pieces are all {listed(values)}.")
        was_finished, ends = self.finished, question.act is Signal.FINISH
        if not is_follow_up(meaning):
            self.finished = ends
        sentence = self._in_english(spoken, question)
        if ends and (not was_finished or (response and response.moves_on)):
            remarks += accounts.closing(self.knowledge(), self.notebook.just_agreed)
        if ends and action != "leave":
            remarks, sentence = remarks + [sentence] * (not was_finished), phrases.OFFER
        before = " ".join(one for one in remarks if isinstance(one, str))
        self.notebook.note(Entry(speaker="agent", remarks=before, text=sentence, mrl=str(meaning)))
        return Turn(meaning, sentence, tuple(remarks), action)

    def _in_english(self, meaning: Meaning, question: Question) -> str:
        nlg = self._nlg
        if isinstance(nlg, str):
            # The default model needs torch, which the first question must not wait for.
            nlg = language.find_nlg(nlg if self._may_load or nlg != "default" else "plain")
        scene = self.notebook.scene(question)
        return language.sentence(nlg, meaning, scene, self.seed + len(self.notebook.entries) // 2)


def _with_figures(remarks: list[Remark], panel: Panel) -> list[Remark]:
    """A board that was just drawn is not drawn twice."""
    last = remarks[-1] if remarks else None
    first = panel.figures[0].caption
    if isinstance(last, Panel) and [one.caption for one in last.figures] == [first]:
        remarks = remarks[:-1]
    return [*remarks, panel]
