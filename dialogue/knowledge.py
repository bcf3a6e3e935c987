"""What the agent knows once a lesson is put away, and how a command finds the RULES it is given."""

from dataclasses import dataclass
from pathlib import Path

from dialogue.transcript import LessonFile, StoredKnowledge, is_lesson, lesson_file
from games.equipment import Equipment, builtin_name
from games.errors import InputError
from games.files import nearest, parse_json, quoted, read_text
from games.rulebook import Rulebook, Win, read_rulebooks, standard_games, standard_rulebook
from games.tree import GameTree


@dataclass(frozen=True)
class Knowledge:
    """A game tree, and how sure of it the agent is.

    Attributes:
        doubts: Wins in or out of the tree that it is unsure of, each with its probability.
        lesson: The file that it was learned in; None for rules that were simply given.
    """

    name: str
    tree: GameTree
    sure: bool = True
    doubts: tuple[tuple[Win, float], ...] = ()
    lesson: Path | None = None

    def rulebook(self) -> Rulebook:
        return self.tree.rulebook(self.name)

    def stored(self) -> StoredKnowledge:
        equipment = self.tree.equipment
        doubts = [w.as_dict(equipment) | {"probability": round(p, 3)} for w, p in self.doubts]
        return StoredKnowledge(wins=self.tree.as_list(), sure=self.sure, doubts=doubts)


def given(rulebook: Rulebook) -> Knowledge:
    tree = GameTree(rulebook.equipment)
    for win in rulebook.sorted_wins():
        tree.add(win, "told")
    return Knowledge(rulebook.name, tree)


def lesson_knowledge(file: LessonFile, path: Path) -> Knowledge:
    """What a lesson file says was learned; it is learned again only if the file does not say."""
    if file.knowledge is None:
        from dialogue.notebook import Notebook

        file.knowledge = Notebook.from_file(file, path).knowledge(file.name).stored()
    equipment, doubts = Equipment.from_dict(file.equipment, str(path)), []
    for doubt in map(dict, file.knowledge.doubts):
        probability = doubt.pop("probability", None)
        if not isinstance(probability, int | float):
            raise InputError(f"{path}: a doubt has no probability.")
        doubts.append((Win.from_dict(doubt, equipment, str(path)), float(probability)))
    tree = GameTree.from_list(equipment, file.knowledge.wins, str(path))
    return Knowledge(file.name, tree, file.knowledge.sure, tuple(doubts), path)


def load_knowledge(rules: str) -> list[Knowledge]:
    """What RULES means: a lesson, a file of rulebooks, or the name of a standard game."""
    path = Path(rules)
    if not path.is_file() and builtin_name(rules):
        return [given(standard_rulebook(rules))]
    if not path.exists() and not path.suffix and len(path.parts) <= 1:
        from dialogue.library import lesson_path, saved_paths

        if rules and lesson_path(rules).is_file():
            return load_knowledge(str(lesson_path(rules)))
        names = [*standard_games(), *(saved.stem for saved in saved_paths())]
        hint = nearest(rules, names) or f" The standard games are {', '.join(standard_games())}."
        raise InputError(f"There is no game, lesson or file called {quoted(rules)}.{hint}")
    if path.suffix.lower() == ".toml" and path.is_file():
        raise InputError(f"{path} is equipment, with no way to win yet: tutee teach {path}")
    if path.suffix.lower() == ".jsonl":
        return [given(rulebook) for rulebook in read_rulebooks(path)]
    data = parse_json(read_text(path), path)
    if is_lesson(data):
        return [lesson_knowledge(lesson_file(data, path), path)]
    return [given(Rulebook.from_dict(data, str(path)))]


def load_rules(rules: str) -> list[Rulebook]:
    return [knowledge.rulebook() for knowledge in load_knowledge(rules)]
