"""The `tutee` command: its subcommands, and how it ends when something is wrong."""

import gc
import os
import sys
from typing import Annotated

import typer

from dialogue.cli import collecting, generation, lessons, play, policies, studies, understanding
from dialogue.threads import share_cores
from games.errors import InputError

BAD_INPUT = 2


def _group(help: str, **settings: bool) -> typer.Typer:
    return typer.Typer(
        help=help,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        **settings,  # type: ignore[arg-type]
    )


app = _group("Teach an agent how to win a board game, by talking. Run it bare for a menu.")


@app.callback(invoke_without_command=True)
def _menu(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        print(f"tutee {metadata.version('tutee')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from dialogue import menu
        from dialogue.chat import Parts
        from dialogue.terminal import Terminal

        menu.offer(Terminal(), Parts())


app.command()(lessons.teach)
app.command()(lessons.rules)
app.command()(play.play)
app.command(short_help="Give each game's status, best move and value.")(play.analyse)
app.command()(lessons.simulate)
app.command(short_help="Show a lesson's dialogue, and learn from it again.")(lessons.replay)
app.command(short_help="Print what each reply means.")(understanding.understand)
app.command()(generation.say)
app.command(short_help="Swap one part of the agent, and compare.")(policies.compare)
app.command()(policies.reproduce)

train = _group("Train a dialogue policy, an NLU or an NLG.", no_args_is_help=True)
train.command("policy")(policies.train_policy)
train.command("nlu")(understanding.train_nlu)
train.command("nlg")(generation.train_nlg)
app.add_typer(train, name="train")

evaluate = _group("Measure an NLU or an NLG.", no_args_is_help=True)
evaluate.command("nlu")(understanding.evaluate_nlu)
evaluate.command("nlg", short_help="Measure the model that words the agent's turns.")(
    generation.evaluate_nlg
)
app.add_typer(evaluate, name="evaluate")

corpus = _group("Build, collect and inspect a corpus.", no_args_is_help=True)
corpus.command("build", short_help="Simulate dialogues and put them into English.")(
    generation.build_corpus
)
corpus.command()(collecting.translate)
corpus.command()(collecting.rate)
corpus.command()(collecting.label)
corpus.command()(collecting.merge)
corpus.command(short_help="Count a corpus, and sum up its ratings.")(collecting.stats)
app.add_typer(corpus, name="corpus")

study = _group("Run a study with people, and report on it.", no_args_is_help=True)
study.command()(studies.new)
study.command()(studies.run)
study.command(short_help="Write a study's tables and plots.")(studies.report)
app.add_typer(study, name="study")


def main() -> None:
    # Importing torch, transformers or Numba makes a million objects that live to the end.
    # Sweeping them over and over, and again on the way out, took a quarter of a start-up.
    gc.set_threshold(100_000)
    share_cores()
    # NumPy's matrices are small here, so more threads only get in each other's way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app()
    except (InputError, OSError) as error:
        from dialogue.terminal import harmless

        cause = str(error)
        if isinstance(error, OSError) and error.filename:
            cause = f"{error.filename}: {error.strerror}."
        print(f"Error: {harmless(cause)}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    finally:
        gc.freeze()
