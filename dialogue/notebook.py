"""A transcript and all that follows from it. A live lesson and a replay both learn through it."""

from dataclasses import dataclass, replace
from pathlib import Path

from dialogue import conflicts
from dialogue.agents import load_reasoner
from dialogue.evidence import Board, Demonstration, Fact, Observation, Question, Reviewed
from dialogue.knowledge import Knowledge
from dialogue.manager import OPENING, Manager
from dialogue.protocols import ReasonerFactory
from dialogue.transcript import Entry, LessonFile
from games.equipment import Equipment
from games.errors import InputError
from games.files import quoted
from games.rulebook import Win
from games.tree import GameTree
from nlu_nlg.mrl import Meaning, Signal, parse
from nlu_nlg.mrl.acts import Clarify, Conflict, ContextSwitch, ReadBack
from nlu_nlg.mrl.grounding import stated_rulebook
from nlu_nlg.protocols import Scene
from nlu_nlg.summary.claims import claims_for

MOST_DOUBTS = 200
_IN_PASSING = {str(act) for act in (Signal.HELP, Signal.REPEAT, Signal.SHOW_RULES, Signal.WHY)}


@dataclass(frozen=True)
class Step:
    """Something learned.

    Attributes:
        entry: The place in the transcript of the reply that taught it.
        open_question: The one to put again if this is undone.
    """

    entry: int
    meaning: Meaning
    observation: Observation
    open_question: Question | None

    @property
    def amends_a_summary(self) -> bool:
        """Whether it changes a read-back in words, and not by naming the cells of an example."""
        asked = self.observation.question and self.observation.question.act
        said = [claim.about for claim in self.meaning.statements]
        names_cells = any(
            about.pieces or {p.kind for p in about.patterns} & {"cells", "span"} for about in said
        )
        is_review = isinstance(asked, ReadBack) or asked is Signal.CORRECTION
        return is_review and bool(said) and not names_cells


def is_follow_up(meaning: Meaning) -> bool:
    """Whether a turn only clears up a reply, and leaves the question before it open."""
    act = meaning.acts[-1]
    return isinstance(act, Clarify | Conflict) or act is Signal.WHERE


class Notebook:
    """Learns from turns as they are noted.

    Attributes:
        question: The one that awaits its answer; None once the agent has finished.
    """

    def __init__(self, equipment: Equipment, reasoner: ReasonerFactory, seed: int) -> None:
        self.equipment, self.seed, self._reasoner = equipment, seed, reasoner
        self.entries: list[Entry] = []
        self.steps: list[Step] = []
        self.question: Question | None = None
        self.manager = Manager(equipment, reasoner, seed)
        self._topic: Demonstration | None = None

    @classmethod
    def from_file(cls, file: LessonFile, where: Path) -> "Notebook":
        """Learn again from the transcript alone."""
        equipment = Equipment.from_dict(file.equipment, str(where))
        notebook = cls(equipment, load_reasoner(file.agent), file.seed)
        for number, entry in enumerate(file.transcript, start=1):
            try:
                notebook.note(entry)
            except InputError as error:
                raise InputError(f"{where}, turn {number}: {error}") from None
        return notebook

    def note(self, entry: Entry) -> None:
        """Add a turn. If it makes no sense, raise `InputError` and change nothing."""
        if entry.speaker == "agent":
            meaning = parse(entry.mrl)
            if not is_follow_up(meaning):
                self.question = self._question_in(meaning)
        elif entry.taken == str(Signal.UNDO):
            self._undo()
        elif entry.taken:
            observation = self.read(parse(entry.taken), entry.weight, entry.aside)
            if entry.stance:
                settle = conflicts.overruling if entry.stance == "overrules" else conflicts.yielding
                at_issue = [one for _, found in self.clashes(observation) for one in found]
                observation = settle(observation, at_issue)
            self._learn(Step(len(self.entries), parse(entry.taken), observation, self.question))
            if entry.aside and self.question:
                # A rival guess lacks this correction, so a yes to it would take that back.
                self.question = replace(self.question, rival=False)
        self.entries.append(entry)

    @property
    def just_agreed(self) -> bool:
        """Whether the last thing learned was that a read-back was right."""
        return bool((review := self._last_review()) and review.agreed)

    @property
    def just_rejected(self) -> frozenset[Win] | None:
        """The rules that were read back, if the last thing learned was that they are wrong."""
        return review.wins if (review := self._last_review()) and not review.agreed else None

    def _last_review(self) -> Reviewed | None:
        facts = self.steps[-1].observation.facts if self.steps else ()
        return next((fact for fact in facts if isinstance(fact, Reviewed)), None)

    def last_message(self) -> tuple[Meaning, bool]:
        """What "sorry, I meant…" would mend, and whether the last step was learned from it."""
        for at, entry in reversed(list(enumerate(self.entries))):
            if entry.speaker == "teacher" and not self._is_in_passing(at):
                said = parse(entry.mrl)
                if entry.taken and Signal.LIKE not in said:
                    said = parse(entry.taken)
                return said, bool(self.steps) and self.steps[-1].entry == at
        return Meaning.of(Signal.OTHER), False

    def _is_in_passing(self, at: int) -> bool:
        """Whether a reply left the one before it as the last: a request, or a queried mend."""
        entry = self.entries[at]
        said = parse(entry.mrl)
        is_mend = Signal.UNDO in said and bool(said.statements)
        declines = said.acts == (Signal.NEGATE,) and is_follow_up(parse(self.entries[at - 1].mrl))
        return not entry.taken and (entry.mrl in _IN_PASSING or is_mend or declines)

    def read(self, meaning: Meaning, weight: float = 1.0, aside: bool = False) -> Observation:
        return self.manager.read(None if aside else self.question, meaning, weight)

    def clashes(self, new: Observation) -> list[tuple[Step, list[tuple[Fact, Board]]]]:
        """The earlier steps that an observation contradicts, the latest first."""
        rulebook = self.manager.rulebook()
        found = ((s, conflicts.clashes(new, s.observation, rulebook)) for s in self.steps[::-1])
        return [(step, at_issue) for step, at_issue in found if at_issue]

    def quote(self, step: Step) -> str:
        """The words that taught a step, as in "when I asked …, you said …"."""
        entries = self.entries[: step.entry + 1]
        turns = reversed(list(enumerate(entries)))
        asked = next(
            (i for i, e in turns if e.speaker == "agent" and not is_follow_up(parse(e.mrl))), 0
        )
        # The reply that taught it may be a mere "yes" to a follow-up.
        replies = [entry for entry in entries[asked:] if entry.speaker == "teacher"]
        meanings = ((one, parse(one.mrl)) for one in replies[::-1] if one.text)
        telling = (one for one, meant in meanings if meant.statements or meant.act == "Inform")
        said = next(telling, replies[0])
        stands_alone = said.aside or step.open_question == OPENING
        when = "" if stands_alone else f"when I asked {quoted(entries[asked].text, 300)}, "
        return f"{when}you said {quoted(said.text or said.mrl, 200)}"

    def meaning_of(self, question: Question) -> Meaning:
        """The MRL of a question, with its back reference or its summary."""
        if isinstance(question.act, ReadBack):
            return Meaning.of(ReadBack(claims_for(self.manager.read_back(question))))
        if (about := question.demonstration) is None:
            return Meaning.of(question.act)
        is_same = about == self._topic
        return Meaning.of(Signal.SAME if is_same else ContextSwitch(about.number), question.act)

    def scene(self, question: Question | None) -> Scene:
        """What is in view while a question is asked."""
        about = question.demonstration if question else None
        shown = len(self.manager.demonstrations)
        if about is None:
            return Scene(self.equipment, shown=shown)
        return Scene(self.equipment, about.cells, about.pieces, shown)

    def knowledge(self, name: str) -> Knowledge:
        tree, known = GameTree(self.equipment), self.manager.conclusions()
        for win in self.manager.rulebook().sorted_wins():
            tree.add(win, known[win])
        reasoner = self.manager.reasoner
        return Knowledge(name, tree, reasoner.sure(), tuple(reasoner.doubts()[:MOST_DOUBTS]))

    def _question_in(self, meaning: Meaning) -> Question | None:
        act = meaning.acts[-1]
        if act is Signal.FINISH:
            return None
        if isinstance(act, ReadBack):
            wins = stated_rulebook(Meaning(act.claims), self.equipment).wins
            return Question(ReadBack(()), wins=wins, rival=wins != self.manager.rulebook().wins)
        if switch := meaning.first(ContextSwitch):
            if not 0 < (number := switch.number or 0) <= len(self.manager.demonstrations):
                raise InputError(f"there is no demonstration for {switch}.")
            self._topic = self.manager.demonstrations[number - 1]
        return Question(act, self._topic if switch or Signal.SAME in meaning else None)

    def _learn(self, step: Step) -> None:
        shown = len(self.manager.demonstrations)
        self.steps.append(step)
        self.manager.observe(step.observation)
        if len(self.manager.demonstrations) > shown:
            self._topic = self.manager.demonstrations[-1]

    def _undo(self) -> None:
        if not self.steps:
            return
        *kept, undone = self.steps
        # "Like my last game, but…" is one message in two steps, the second without words.
        entry = self.entries[undone.entry]
        if kept and entry.aside and not entry.text and kept[-1].entry == undone.entry - 1:
            *kept, undone = kept
        self.manager = Manager(self.equipment, self._reasoner, self.seed)
        self.steps, self._topic = [], None
        for step in kept:
            self._learn(step)
        self.question = undone.open_question
