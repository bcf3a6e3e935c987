"""`tutee teach`, `rules`, `simulate` and `replay`."""

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dialogue.cli.options import AsJson, Nlg, Policy, Rules, Seed, file_to_write, folder_to_write
from games.errors import InputError

if TYPE_CHECKING:
    from dialogue.knowledge import Knowledge
    from dialogue.terminal import Terminal

_NLU_HELP = "default, embedded, a trained folder or module:factory."


class Channel(StrEnum):
    MRL = "mrl"
    ENGLISH = "english"


def teach(
    equipment: Annotated[
        str | None,
        typer.Argument(help="quarto, connect-four, gobblet, tic-tac-toe, a TOML file or a lesson."),
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(
            callback=file_to_write, help="The lesson file. If it exists, that lesson goes on."
        ),
    ] = None,
    agent: Annotated[str | None, typer.Option(help="default or paper.")] = None,
    policy: Policy = None,
    nlu: Annotated[str | None, typer.Option(help=_NLU_HELP)] = None,
    nlg: Nlg = "default",
    seed: Seed = 0,
) -> None:
    """Teach the agent how to win a game, in your own words."""
    from dialogue import library, menu
    from dialogue.chat import Parts
    from dialogue.terminal import Terminal
    from games.equipment import builtin_name, load_equipment

    named = library.lesson_path(equipment) if equipment and not builtin_name(equipment) else None
    if named and named.is_file():
        equipment = str(named)
    if equipment and equipment.lower().endswith(".json") and save is None:
        save, equipment = Path(equipment), None
        if not save.exists():
            raise InputError(f"There is no lesson {save}. To start one, use --save {save}.")
    chosen = load_equipment(equipment) if equipment else None
    menu.teach(Terminal(), chosen, Parts(agent, policy, nlu, nlg), save, seed)


def _show(known: "Knowledge", terminal: "Terminal") -> None:
    from dialogue.accounts import rules_account
    from dialogue.screen import show_remarks

    show_remarks(rules_account(known, examples=True), known.tree.equipment, terminal)


def rules(
    rules: Rules,
    tree: Annotated[bool, typer.Option("--tree", help="Print the game tree too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what is known, in sentences and boards."""
    from dialogue.knowledge import load_knowledge
    from dialogue.terminal import Terminal

    terminal = Terminal()
    for known in load_knowledge(rules):
        if as_json:
            print(json.dumps(known.rulebook().as_dict()))
            continue
        terminal.say(f"{known.name} ({known.tree.equipment.name} equipment)", "bold")
        _show(known, terminal)
        if tree:
            terminal.show(known.tree)


def replay(
    lesson: Annotated[Path, typer.Argument(help="A lesson file.")], as_json: AsJson = False
) -> None:
    """Show a lesson's dialogue, and learn again from its transcript alone."""
    from dialogue.library import lesson_path
    from dialogue.notebook import Notebook
    from dialogue.terminal import Terminal
    from dialogue.transcript import read_lesson

    if not lesson.exists() and lesson_path(str(lesson)).is_file():
        lesson = lesson_path(str(lesson))
    file = read_lesson(lesson)
    known = Notebook.from_file(file, lesson).knowledge(file.name)
    if as_json:
        print(json.dumps(known.rulebook().as_dict()))
        return
    terminal = Terminal()
    for entry in file.transcript:
        terminal.say(f"{entry.speaker:>7}: {f'{entry.remarks} {entry.text or entry.mrl}'.strip()}")
        if entry.text:
            terminal.say(f"{'':9}{entry.mrl}", "dim")
    _show(known, terminal)


def simulate(
    rules: Rules,
    informativeness: Annotated[
        float, typer.Option(min=0, max=1, help="How much the partner tells, from 0 to 1.")
    ] = 1.0,
    turns: Annotated[int | None, typer.Option(min=1, help="The most questions to ask.")] = None,
    agent: Annotated[str, typer.Option(help="default, paper or strict.")] = "default",
    policy: Policy = None,
    partner: Annotated[
        str, typer.Option(help="standard, orderly, erring, terse, distracting or module:factory.")
    ] = "standard",
    channel: Annotated[Channel, typer.Option(case_sensitive=False)] = Channel.MRL,
    nlu: Annotated[str, typer.Option(help=_NLU_HELP)] = "default",
    nlg: Nlg = "default",
    save_dir: Annotated[
        Path | None, typer.Option(callback=folder_to_write, help="Save each lesson as NAME.json.")
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Hold one dialogue with a simulated partner for each rulebook."""
    from dialogue import simulation
    from dialogue.knowledge import load_rules
    from dialogue.rl.seeds import derive_seed
    from dialogue.scoring import accuracy, mean_accuracy
    from dialogue.terminal import Terminal

    rulebooks, terminal, scores = load_rules(rules), Terminal(), []
    for truth in rulebooks:
        simulation.check_teachable(truth, partner)
    paths = simulation.lesson_paths(rulebooks, save_dir) if save_dir else []
    for index, truth in enumerate(rulebooks):
        lesson = simulation.simulate(
            truth,
            informativeness,
            agent=agent,
            policy=policy,
            partner=partner,
            channel="english" if channel == Channel.ENGLISH else "mrl",
            nlu=nlu,
            nlg=nlg,
            turns=turns,
            seed=derive_seed(seed, "dialogue", index),
        )
        if paths:
            lesson.save(paths[index])
        learned = lesson.rulebook()
        scores.append(score := accuracy(learned, truth))
        if as_json:
            result = {"turns": lesson.turns, "sure": lesson.sure, **score._asdict()}
            print(json.dumps(learned.as_dict() | result), flush=True)
        else:
            terminal.say(
                f"{truth.name}: {lesson.turns} turns, precision {score.precision:.3f}, "
                f"recall {score.recall:.3f}{', exact' * bool(score.exact)}"
            )
    if len(scores) > 1 and not as_json:
        mean = mean_accuracy(scores)
        terminal.say(f"Mean F1 {mean.f1:.3f}; {mean.exact:.0%} learned exactly.", "bold")
