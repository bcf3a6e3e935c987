"""`tutee corpus translate`, `rate`, `label`, `merge` and `stats`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dialogue.cli.options import AsJson, Seed, file_to_write
from dialogue.cli.studies import StudyPath
from games.errors import InputError

if TYPE_CHECKING:
    from dialogue.collecting.sheets import Entry
    from nlu_nlg.corpus import Row

MOST_DIALOGUES = 1_000

By = Annotated[str, typer.Option(help="Your id. It is recorded with each entry.")]
Out = Annotated[
    Path | None,
    typer.Option(
        callback=file_to_write, help="The .jsonl file. If it exists, you go on where you stopped."
    ),
]


class Speaker(StrEnum):
    BOTH = "both"
    AGENT = "agent"
    TEACHER = "teacher"


def _own_file(folder: Path, by: str) -> Path:
    from dialogue.collecting.sheets import safe_stem

    return folder / f"{safe_stem(by)}.jsonl"


def _gather(sources: list[str], replies: bool) -> tuple[list["Row"], list["Entry"]]:
    """A study stands for the agent's turns in it, and with `replies` for those too."""
    from dialogue.collecting.counts import gather
    from dialogue.collecting.sheets import as_row
    from dialogue.studies.records import Study

    studies = [source for source in sources if Study.is_at(Path(source))]
    rows, entries = gather(source for source in sources if source not in studies)
    for log in (log for study in studies for log in Study.open(Path(study)).logs()):
        rows += map(as_row, [*log.questions(), *(log.replies() if replies else ())])
    return rows, entries


def translate(
    by: By,
    out: Out = None,
    dialogues: Annotated[
        int, typer.Option(min=1, max=MOST_DIALOGUES, help="How many to translate.")
    ] = 10,
    first: Annotated[
        int, typer.Option(min=1, max=1_000_000, help="Begin at this one, to share out the work.")
    ] = 1,
    game: Annotated[
        str | None, typer.Option(help="quarto, connect-four or gobblet; else all three.")
    ] = None,
    speaker: Annotated[
        Speaker, typer.Option(case_sensitive=False, help="Whose turns to translate.")
    ] = Speaker.BOTH,
    seed: Seed = 0,
) -> None:
    """Put simulated dialogues into your own English. It is saved under translations/."""
    from dialogue.collecting.pager import Pager
    from dialogue.collecting.sheets import checked_name, open_sheet
    from dialogue.collecting.translating import Translating, dialogue_numbers, utterances
    from dialogue.terminal import Terminal

    by, numbers, terminal = checked_name(by), dialogue_numbers(first, dialogues, game), Terminal()
    with open_sheet(out or _own_file(Path("translations"), by), "translation") as sheet:
        items = [one for one in utterances(numbers, seed) if speaker in ("both", one["speaker"])]
        Pager(items, sheet, by, terminal).run(Translating(sheet, by, terminal))


def rate(
    sources: Annotated[
        list[str], typer.Argument(help="Translations, any corpus, or a study for its questions.")
    ],
    by: By,
    out: Out = None,
) -> None:
    """Rate English for correctness and naturalness, from 1 to 5. It is saved under ratings/."""
    from dialogue.collecting.pager import Pager
    from dialogue.collecting.rating import Rating, to_rate
    from dialogue.collecting.sheets import checked_name, open_sheet
    from dialogue.terminal import Terminal
    from nlu_nlg.corpus import is_our_mrl

    by, terminal = checked_name(by), Terminal()
    rows, _ = _gather(sources, replies=False)
    if rows and not is_our_mrl(rows):
        raise InputError("Only a corpus in Tutee's own MRL can be rated.")
    if not (items := to_rate(rows, by)):
        raise InputError("There is nothing to rate: nobody rates their own English, or ratings.")
    with open_sheet(out or _own_file(Path("ratings"), by), "rating") as sheet:
        Pager(items, sheet, by, terminal).run(Rating(terminal))


def label(
    study: StudyPath,
    by: By,
    out: Out = None,
    nlu: Annotated[
        str | None,
        typer.Option(
            help="Reads your paraphrases. Else embedded if the study used it, or default."
        ),
    ] = None,
) -> None:
    """Confirm or correct how a study's replies were read. It is saved under STUDY/labels/."""
    from dialogue.collecting.labelling import Labelling, certainty
    from dialogue.collecting.pager import Pager
    from dialogue.collecting.sheets import checked_name, open_sheet
    from dialogue.studies.records import Study
    from dialogue.terminal import Terminal

    by, opened, terminal = checked_name(by), Study.open(study), Terminal()
    replies = [reply for log in opened.logs() for reply in log.replies()]
    if not replies:
        raise InputError(f"The NLU has read no reply in {opened.folder} yet.")
    replies.sort(key=certainty)
    is_offline = all(one.nlu == "embedded" for one in opened.protocol.conditions)
    task = Labelling(nlu or ("embedded" if is_offline else "default"), terminal)
    with open_sheet(out or _own_file(opened.labels, by), "label") as sheet:
        Pager(replies, sheet, by, terminal).run(task)


def merge(
    sources: Annotated[list[Path], typer.Argument(help="Files of one kind, or folders of them.")],
    out: Annotated[Path, typer.Option(help="The .jsonl file. If it exists, it is added to.")],
    ratings: Annotated[
        Path | None, typer.Option(help="Leave out the English that these ratings fail.")
    ] = None,
    least: Annotated[
        float, typer.Option(min=1, max=5, help="The lowest mean correctness that passes.")
    ] = 4,
) -> None:
    """Join several people's translations, ratings or labels."""
    from dialogue.collecting import sheets
    from dialogue.collecting.rating import passes
    from dialogue.terminal import Terminal

    keep = passes(sheets.read_sheet(ratings, "rating") if ratings else (), least)
    sheet = sheets.merge(sources, out, keep)
    people = len({by for _, by in sheet.entries})
    Terminal().say(
        f"{out} holds {len(sheet.entries):,} {sheet.kind}{'s' * (len(sheet.entries) != 1)} "
        f"by {people} {'person' if people == 1 else 'people'}."
    )


def stats(
    sources: Annotated[
        list[str], typer.Argument(help="Translations, ratings, a study or any corpus.")
    ],
    as_json: AsJson = False,
) -> None:
    """Count dialogues, exchanges, tokens and types; give mean ratings and raters' agreement."""
    from dialogue.collecting.counts import corpus_counts
    from dialogue.terminal import Terminal

    terminal = Terminal()
    for table in corpus_counts(*_gather(sources, replies=True)):
        table.show(terminal, as_json)
