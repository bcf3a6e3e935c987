"""The agent's rows in each split of a corpus: the NLG never says the teacher's."""

from games.errors import InputError
from nlu_nlg.corpus import Row, load_corpus, own_dev_rows


def _spoken(rows: list[Row], source: str) -> list[Row]:
    spoken = [row for row in rows if str(row.fields.get("speaker")).lower() != "teacher"]
    if rows and not spoken:
        raise InputError(f"{source} holds only the teacher's turns, and the NLG says the agent's.")
    return spoken


def training_rows(source: str) -> tuple[list[Row], list[Row]]:
    """The rows to train on, and those that the corpus holds out for dev. Never its test rows."""
    return _spoken(load_corpus(source, "train"), source), _spoken(own_dev_rows(source), source)


def held_out_rows(source: str, part: str) -> list[Row]:
    """The `dev` or `test` rows, or all of them if the corpus is not split."""
    return _spoken(load_corpus(source, part), source)
