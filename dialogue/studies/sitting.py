"""Takes one participant through a study, from wherever their log stops."""

from pathlib import Path
from typing import Any

from dialogue import language
from dialogue.accounts import rules_account
from dialogue.agents import load_agent
from dialogue.collecting.sheets import checked_name
from dialogue.knowledge import given
from dialogue.library import locked
from dialogue.screen import show_remarks
from dialogue.studies import questionnaire
from dialogue.studies.playing import Match
from dialogue.studies.protocol import Condition, Step, located, read_protocol
from dialogue.studies.records import Answered, Began, Ended, Exchange, Learned, Log, Played, Study
from dialogue.studies.teaching import Teaching
from dialogue.terminal import Terminal
from games.errors import InputError
from games.files import quoted
from games.rulebook import Rulebook
from games.search.warmup import warm_up

_HOW_TO_TEACH = (
    "The agent knows the board and the pieces, but not how to win. Answer it in your own words. "
    "Type /help for help, or /stop if you have nothing more to teach."
)


def run_study(protocol: Path, participant: str, out: Path | None, terminal: Terminal) -> bool:
    """Whether the participant finished. If not, the same call goes on from there."""
    participant = checked_name(participant)
    if protocol.suffix.lower() != ".toml":
        raise InputError(f"{protocol} is not a protocol: its name must end in .toml.")
    study = Study.planned(out or Study.folder_of(protocol), read_protocol(protocol))
    path = study.log_path(participant)
    _check_may_sit(Log(path), participant)
    # Every model loads before anything is recorded, and none is replaced by another.
    with terminal.busy("Loading"):
        parts = {one.name: _parts(one, protocol.parent) for one in study.protocol.conditions}
    study.begin()
    with locked(path):
        log = Log(path)
        _check_may_sit(log, participant)
        if log.events:
            terminal.notice(f"Going on where {quoted(participant, 64)} stopped.")
        log.add(Began(participant=participant, keyboard=terminal.interactive))
        try:
            return _Sitting(study, log, terminal, parts).run()
        except KeyboardInterrupt:
            return False


def _check_may_sit(log: Log, participant: str) -> None:
    if log.events and log.participant != participant:
        raise InputError(f"That id differs only in letter case from {quoted(log.participant, 64)}.")
    if log.every(Ended):
        raise InputError(f"{quoted(participant, 64)} has finished this study. Give a new id.")


def _parts(condition: Condition, folder: Path) -> dict[str, Any]:
    if not condition.dialogues:
        return {}
    policy = condition.policy and located(condition.policy, folder)
    return {
        "agent": load_agent(condition.agent, policy, condition.truth.equipment),
        "nlu": language.find_nlu(located(condition.nlu, folder)),
        "nlg": language.find_nlg(located(condition.nlg, folder)),
    }


class _Sitting:
    def __init__(
        self, study: Study, log: Log, terminal: Terminal, parts: dict[str, dict[str, Any]]
    ) -> None:
        self.protocol, self.log, self.terminal, self.parts = study.protocol, log, terminal, parts
        self.steps = study.protocol.steps(log.participant)

    def run(self) -> bool:
        if any(step.kind == "game" and step.condition.level != "easy" for step in self.steps):
            warm_up()
        if self.protocol.welcome:
            self.terminal.say(self.protocol.welcome)
        done = {("dialogue", one.dialogue) for one in self.log.every(Learned)}
        done |= {("game", one.game) for one in self.log.every(Played)}
        waiting = (step for step in self.steps if (step.kind, step.number) not in done)
        if not (all(map(self._take, waiting)) and self._question()):
            return False
        self.log.add(Ended())
        self.terminal.say("\nThat is all. Thank you for taking part!", "bold")
        return True

    def _take(self, step: Step) -> bool:
        terminal, truth = self.terminal, step.condition.truth
        total = sum(other.kind == step.kind for other in self.steps)
        terminal.say(f"\n--- {step.kind.capitalize()} {step.number} of {total} ---", "bold")
        terminal.say("These are the rules:")
        show_remarks(rules_account(given(truth), examples=True), truth.equipment, terminal)
        if step.kind == "dialogue":
            terminal.say(f"\n{_HOW_TO_TEACH}\n")
            return Teaching(step, self.log, terminal, self.parts[step.condition.name]).run()
        taught = {one.dialogue: one.rulebook for one in self.log.every(Learned)}
        learned = Rulebook.from_dict(taught[step.after] if step.after else step.condition.known)
        return Match(step, learned, self.log, terminal).run()

    def _question(self) -> bool:
        terminal, exchanges = self.terminal, self.log.every(Exchange)
        skipped = () if exchanges else questionnaire.ON_DIALOGUES
        items = [item for item in self.protocol.questions if item not in skipped]
        terminal.say("\n--- A few questions ---", "bold")
        terminal.say("Press Enter to leave one unanswered.")
        while waiting := next(questionnaire.open_questions(items, self.log.answers()), None):
            item, turn = waiting
            terminal.say("")
            for one in exchanges:
                if item == questionnaire.CONFUSING or one.turn == turn:
                    terminal.say(f"{one.turn:>3}. {one.question}")
            terminal.say(item.text, "bold")
            if (answer := self._answer(item, len(exchanges))) is None:
                return False
            self.log.add(Answered(name=item.name, turn=turn, answer=answer))
        return True

    def _answer(self, item: questionnaire.Item, turns: int) -> str | None:
        prompt = "1 ({}) to 5 ({})> ".format(*item.scale) if item.scale else "> "
        while (line := self.terminal.ask(prompt)) is not None:
            try:
                return questionnaire.checked_answer(item, line, turns)
            except InputError as error:
                self.terminal.say(str(error))
        return None
