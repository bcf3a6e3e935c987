"""Builds a statement of rules a clause at a time, with its MRL."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from nlu_nlg.mrl.acts import Act, Claim, Signal, Unsupported
from nlu_nlg.mrl.descriptions import ANY, Description, Place
from nlu_nlg.understanding.renaming import KNOWN
from nlu_nlg.understanding.synthetic.phrases import DIRECTIONS, Given, Phrases

LENGTHS = {4: 12, 3: 5, 5: 3, 6: 1, 2: 1, 7: 0.25, 8: 0.2}


def places(kinds: Sequence[str]) -> tuple[Place, ...]:
    return tuple(map(Place, kinds))


@dataclass(frozen=True)
class Sharing:
    """What the pieces must have in common, and the ways to say so."""

    about: Description
    words: Given

    @classmethod
    def draw(cls, phrases: Phrases, owned: bool) -> "Sharing":
        style = (
            "own"
            if owned
            else phrases.weighted({"listed": 12, "any": 5, "four": 2, "value": 1, "values": 0.7})
        )
        given: Given = {}
        about = Description(same=("color",) if owned else (ANY,))
        if style in ("listed", "four"):
            names = phrases.some(list(KNOWN), *((5, 5, 2) if style == "listed" else (0, 0, 0, 1)))
            given = phrases.properties(names)
            about = Description(same=tuple(names)) if style == "listed" else about
        elif style == "value":
            one, other = phrases.rng.sample(phrases.rng.choice(list(KNOWN.values())), 2)
            given = {"one": phrases.say(f"<{one}>"), "other": phrases.say(f"<{other}>")}
            about = Description(only=(one,))
        elif style == "values":
            one, other = (phrases.rng.choice(KNOWN[n]) for n in phrases.some(list(KNOWN), 0, 1))
            given = {"one": phrases.say(f"<{one}>"), "other": phrases.say(f"<{other}>")}
            about = Description(only=(one, other))
        after = "<all_four>" if style == "four" else f"<{style}_after>"
        clause = "<listed_clause>" if style == "four" else f"<{style}_clause>"
        words = {"after": phrases.say(after, given), "clause": phrases.say(clause, given)}
        return cls(about, words)


@dataclass
class Statement:
    """Builds one message, a clause at a time."""

    phrases: Phrases
    owned: bool
    text: str = ""
    wins: list[Description] = field(default_factory=list)
    losses: list[Description] = field(default_factory=list)
    denials: list[Description] = field(default_factory=list)
    rest: list[Act] = field(default_factory=list)

    @property
    def acts(self) -> list[Act]:
        return [
            *(Claim("Win", about) for about in self.wins),
            *(Claim("Lose", about) for about in self.losses),
            *(Claim("NoWin", about) for about in self.denials),
            *sorted(dict.fromkeys(self.rest), key=lambda act: act is not Signal.ONLY),
        ]

    @property
    def kinds(self) -> list[str]:
        """The directions that have been said to win."""
        said = {p.kind for about in self.wins for p in about.patterns if not p.arguments}
        return [kind for kind in (*DIRECTIONS, "rising", "falling") if kind in said]

    @property
    def unsaid(self) -> list[str]:
        named = {p.kind for about in self.wins + self.denials + self.losses for p in about.patterns}
        named |= {"diagonal"} if named & {"rising", "falling"} else set()
        return [] if "line" in named else [kind for kind in DIRECTIONS if kind not in named]

    def add(self, name: str, given: Given | None = None, /, **more: str) -> None:
        self.text += self.phrases.say(f"<{name}>", given, **more)

    def deny(self, about: Description) -> None:
        plain = [n for n, one in enumerate(self.denials) if one == Description(one.patterns)]
        if plain and about == Description(about.patterns):
            self.denials[plain[0]] = Description(self.denials[plain[0]].patterns + about.patterns)
        else:
            self.denials.append(about)

    def some_directions(self) -> list[str]:
        kinds = self.phrases.some(DIRECTIONS, 2, 4, 5)
        if "diagonal" in kinds and self.phrases.chance(0.12):
            kinds[kinds.index("diagonal")] = self.phrases.rng.choice(["rising", "falling"])
        return kinds

    def pieces(self, count: str, sharing: Sharing) -> Given:
        say = self.phrases.say
        bare = say("<n>[| <pieces>| <pieces>]", n=count)
        whole = say("<own_set>", n=count) if self.owned else f"{bare} {sharing.words['after']}"
        return {**sharing.words, "n": count, "bare": bare, "set": whole}

    def begin(self) -> "Statement":
        """The main rule, sometimes with a slip that is put right."""
        phrases = self.phrases
        kinds, length = self.some_directions(), phrases.weighted(LENGTHS)
        sharing = Sharing.draw(phrases, self.owned)
        frame = phrases.weighted(
            {"directed": 20, "directed_only": 3, "everywhere": 5, "undirected": 2}
            | {"unmeasured": 2, "shaped": 1.5}
        )
        kinds = {"everywhere": list(DIRECTIONS), "undirected": ["line"]}.get(frame, kinds)
        count = phrases.number(length)
        given = {**phrases.directions(kinds), **self.pieces(count, sharing)}
        about = replace(sharing.about, patterns=places(kinds), lengths=(length,))
        if frame == "shaped":
            shapes, given["shapes"] = phrases.shapes(phrases.rng.choice([1, 1, 2]))
            about = replace(about, patterns=tuple(shapes))
        if frame in ("shaped", "unmeasured"):
            about = replace(about, lengths=())
        self.rest += [Signal.ONLY] * (frame == "directed_only")
        slip = phrases.weighted({"": 40, "inline": 2, "length": 2, "sharing": 7, "directions": 10})
        other = phrases.rng.choice([n for n in (3, 4, 5) if n != length])
        if slip == "inline":
            said = phrases.say(f"{phrases.number(other)}<pause> <oops> {count}")
            given |= self.pieces(said, sharing)
        self.add(frame, given)
        if slip == "length" and about.lengths:
            self.add("amended", wrong=count, right=phrases.number(other))
            about = replace(about, lengths=(other,))
        elif (
            slip == "sharing" and len(about.same) == 1 and not self.owned and ANY not in about.same
        ):
            name = phrases.rng.choice([name for name in KNOWN if name not in about.same])
            wrong, right = (phrases.say(f"[same |]<{one}>") for one in (about.same[0], name))
            self.add("amended", wrong=wrong, right=right)
            about = replace(about, same=(name,))
        elif slip == "directions" and frame == "directed":
            about = replace(about, patterns=self._redirected(kinds))
        elif slip == "directions" and frame == "everywhere":
            kinds = phrases.some(DIRECTIONS, 1, 3)
            self.add("narrowed", phrases.directions(kinds))
            about = replace(about, patterns=places(kinds))
        elif phrases.chance(0.5) and "." not in self.text:
            self.add("wins")
        self.wins.append(about)
        return self

    def _redirected(self, kinds: list[str]) -> tuple[Place, ...]:
        """The directions that stand after second thoughts."""
        phrases = self.phrases
        one = phrases.rng.choice(DIRECTIONS)
        if {"rising", "falling"} & {*kinds} or kinds == [one]:
            return places(kinds)
        if one in kinds and phrases.chance(0.5) and len(kinds) < len(DIRECTIONS):
            one = next(kind for kind in DIRECTIONS if kind not in kinds)
        if one in kinds:
            self.add("take_back", phrases.directions([one]))
            self.deny(Description(places([one])))
            return places([kind for kind in kinds if kind != one])
        if phrases.chance(0.4):
            self.add("add_on", phrases.directions([one]))
            return places([*kinds, one])
        kinds = [*kinds]
        kinds[phrases.rng.randrange(len(kinds))] = one
        self.add("replaced", phrases.directions(kinds))
        return places(kinds)

    def extend(self) -> None:
        """Another way to win."""
        phrases, first = self.phrases, self.wins[0]
        style = phrases.weighted({"shapes": 10, "shapes_after": 6, "lines": 14})
        sharing = Sharing.draw(phrases, self.owned)
        if style != "lines" or not self.unsaid or not first.lengths:
            shapes, text = phrases.shapes(phrases.weighted({1: 5, 2: 1}))
            apart = style == "shapes_after" and not sharing.about.only
            self.add("also_shapes_after" if apart else "also_shapes", sharing.words, shapes=text)
            self._win(
                replace(sharing.about if apart else first, patterns=tuple(shapes), lengths=())
            )
            return
        kinds = phrases.some(self.unsaid, 3, 1)
        given, about = dict(phrases.directions(kinds)), replace(first, patterns=places(kinds))
        length = phrases.rng.choice([3, 4, 5])
        style = phrases.weighted(
            {"also_lines": 5, "also_length": 5, "also_property": 0 if self.owned else 3}
            | {"within": 1, "touching": 1, "kind_lanes": 1.5}
        )
        if style in ("within", "touching"):
            region, given["region"] = phrases.region(style)
            about, style = narrowed(about, style, region), f"kind_must_{style}"
        elif style == "kind_lanes":
            if kinds[0] == "diagonal":
                return
            lanes, text = phrases.lanes(kinds[0])
            given = {**phrases.directions(kinds[:1]), "lanes": text}
            about = replace(about, patterns=tuple(lanes))
        else:
            given |= self.pieces(phrases.number(length), sharing)
            if style != "also_length":
                about = replace(about, same=sharing.about.same, only=sharing.about.only)
            about = about if style == "also_property" else replace(about, lengths=(length,))
        self.add(style, given)
        self._win(about)

    def _win(self, about: Description) -> None:
        """Patterns that share their terms go in one claim."""
        first = self.wins[0]
        lengths = about.lengths or first.lengths
        if replace(about, patterns=(), lengths=lengths) == replace(first, patterns=()):
            self.wins[0] = replace(first, patterns=first.patterns + about.patterns)
        else:
            self.wins.append(about)

    def deny_directions(self) -> None:
        phrases = self.phrases
        if self.unsaid:
            kinds = phrases.some(self.unsaid, 1, 2)
            self.add("no_directions", phrases.directions(kinds))
        elif any(self.text.endswith(end) for end in ("direction", "way")):
            kinds = [phrases.rng.choice([*DIRECTIONS, *DIRECTIONS, "rising", "falling"])]
            self.add("save_directions", phrases.directions(kinds))
        else:
            return
        self.deny(Description(places(kinds)))

    def deny_properties(self) -> None:
        used = {name for about in self.wins for name in about.same}
        if (
            self.owned
            or (self.wins and not used)
            or not (spare := [n for n in KNOWN if n not in used])
        ):
            return
        names = self.phrases.some(spare, 3, 1)
        frame = "save_properties" if ANY in used else "no_properties"
        self.add(frame, self.phrases.properties(names))
        self.deny(Description(same=tuple(names)))

    def deny_values(self) -> None:
        """One value does not count, though its property does."""
        phrases, used = self.phrases, {name for about in self.wins for name in about.same}
        names = [name for name in KNOWN if not self.wins or used & {name, ANY}]
        if names and not (self.owned or any(about.same for about in self.denials)):
            values = [phrases.rng.choice(KNOWN[name]) for name in phrases.some(names, 4, 1)]
            self.add("no_values", values=phrases.listed([phrases.say(f"<{v}>") for v in values]))
            self.deny(Description(alike=tuple(values)))

    def deny_places(self) -> None:
        """An exception for part of the board."""
        phrases = self.phrases
        style = phrases.weighted(
            {"lanes": 12, "touching": 5, "within": 1.5, "cells": 1, "shapes": 1}
        )
        straight = [kind for kind in self.kinds if kind in DIRECTIONS[:2]]
        if style == "lanes" and (straight or not self.wins or not self.unsaid):
            kind = straight[0] if len(straight) == 1 else None
            lanes, text = phrases.lanes(kind)
            if phrases.chance(0.06):
                text = phrases.say(f"{phrases.lanes(lanes[0].kind)[1]}<pause> <oops> {text}")
            self.add("no_lanes", lanes=text)
            self.deny(Description(tuple(lanes)))
        elif style == "cells":
            first, last = phrases.cell(), phrases.cell()
            self.add("no_cells", cells=phrases.say("<span>", first=first, last=last))
            self.deny(Description((Place("span", (first, last)),)))
        elif style == "shapes":
            shapes, text = phrases.shapes()
            if not any(shapes[0] in about.patterns for about in self.wins):
                self.add("no_shapes", shapes=text)
                self.deny(Description(tuple(shapes)))
        else:
            relation = "within" if style == "within" else "touching"
            region, text = phrases.region(relation)
            kinds = phrases.some(self.kinds, 1) if self.kinds[1:] and phrases.chance(0.3) else []
            frame = f"{'kind_' * len(kinds)}no_{relation}"
            self.add(frame, phrases.directions(kinds), region=text)
            self.deny(narrowed(Description(places(kinds)), relation, region))

    def confine(self) -> None:
        relation = self.phrases.rng.choice(["within", "touching"])
        region, text = self.phrases.region(relation)
        self.add(f"must_{relation}", region=text)
        self.wins[0] = narrowed(self.wins[0], relation, region)

    def add_loss(self) -> None:
        phrases, first = self.phrases, self.wins[0]
        if first.lengths and self.unsaid and phrases.chance(0.4):
            kinds, sharing = phrases.some(self.unsaid, 1), Sharing.draw(phrases, self.owned)
            pieces = self.pieces(phrases.number(first.lengths[0]), sharing)
            self.add("lose_directions", {**phrases.directions(kinds), **pieces})
            self.losses.append(
                replace(sharing.about, patterns=places(kinds), lengths=first.lengths)
            )
        elif first.lengths and first.lengths[0] > 2 and phrases.chance(0.6):
            length = first.lengths[0] - 1
            self.add("lose", what=phrases.say("<n> <in_line>", n=phrases.number(length)))
            self.losses.append(Description(places(["line"]), lengths=(length,)))
        elif (shapes := phrases.shapes())[0][0] not in first.patterns:
            self.add("lose", what=shapes[1])
            self.losses.append(Description(tuple(shapes[0])))

    def add_unsupported(self) -> None:
        kind = self.phrases.rng.choice(["different", "scoring", "calling", "other"])
        self.add(f"unsupported_{kind}", self.phrases.properties(["height"]), n="four")
        self.rest.append(Unsupported(kind))


def narrowed(about: Description, relation: str, region: Sequence[Place]) -> Description:
    if relation == "within":
        return replace(about, within=tuple(region))
    return replace(about, touching=tuple(region))
