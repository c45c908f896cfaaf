"""Parses what a player types into a move. It knows the words of every language, and prefers the player's own."""

import re
from collections.abc import Sequence

from bzzz import Assign, BzzzError, Choose, Cut, Fist, Group, Leave, Move, Pass, Place, Propose, Trim, View
from bzzz.game.formats.spelling import composed, quoted, suggesting, unaccented
from bzzz.game.group import describe_group
from bzzz.game.options import even_share
from bzzz.game.ruleset.flowers import PLACES
from bzzz.locales import LANGUAGES, Phrase, text

COMMANDS = ("help", "board", "flowers", "rules", "hint", "undo", "quit")
_MAX_LENGTH = 200
_WORD_PATTERN = re.compile(r"[0-9]+|[^\W0-9]+|[^\s,+>-]")


class InvalidInput(BzzzError):
    def __init__(self, phrase: Phrase) -> None:
        super().__init__("wrong_entry", phrase)


def parse_input(line: str, view: View, language: str) -> Move | str:
    """A legal move, or one of `COMMANDS`. Raises a `BzzzError` that explains anything else."""
    if len(line) > _MAX_LENGTH:
        raise InvalidInput(Phrase("play.wrong.word", found=quoted(line)))
    parser = _Parser(line, view, language)
    if not parser.words:
        raise InvalidInput(Phrase("play.wrong.empty"))
    move = parser.alone(COMMANDS) or parser.move()
    if not isinstance(move, str) and (refusal := view.refusal(move)):
        raise refusal
    return move


class _Parser:
    def __init__(self, line: str, view: View, language: str) -> None:
        self.view, self.seat, self.position, self.language = view, view.seat, view.position, language
        places = view.ruleset.flower_places
        # A flower's id stands for its number, unless it could be taken for a number or a word of ours.
        named = {place: str(number) for number, place in enumerate(places, 1) if not place.isalnum()}
        line = " ".join(named.get(each, each) for each in composed(line).split())
        # A small word may also be a letter for a token, as `y` is: the player's own language settles it.
        fillers = self.spellings(["filler", *(Group._fields if view.group_bounds() is not None else ())])
        self.words = [each for each in _WORD_PATTERN.findall(unaccented(line)) if fillers.get(each) != "filler"]

    def spellings(self, meanings: Sequence[str]) -> dict[str, str]:
        languages = sorted(LANGUAGES, key=lambda language: language == self.language)
        return {
            spelling: meaning
            for language in languages
            for meaning in meanings
            for spelling in text(language, f"word.{meaning}").split()
        }

    def meaning(self, word: str, meanings: Sequence[str]) -> str | None:
        return self.spellings(meanings).get(word)

    def alone(self, meanings: Sequence[str]) -> str | None:
        return self.meaning(self.words[0], meanings) if len(self.words) == 1 else None

    def unknown(self, word: str, meanings: Sequence[str]) -> InvalidInput:
        phrase = Phrase("play.wrong.word", found=quoted(word))
        meanings = [*meanings, "pass"] if self.view.step in ("respond", "work") else meanings
        return InvalidInput(
            suggesting(phrase, word, [each for each in self.spellings([*meanings, *COMMANDS]) if each[2:]])
        )

    def move(self) -> Move:
        step, seat = self.view.step, self.seat
        if step in ("respond", "work") and self.alone(["pass"]):
            return Pass(seat)
        match step:
            case "assign":
                dice = self.position.dice or ()
                honey = self.either(*dice)
                return Assign(seat, dice[honey], dice[1 - honey])
            case "choose":
                return Choose(seat, self.either(1, 2))
            case "respond":
                return self.trim()
            case "work":
                return self.place()
            case "leave":
                return self.leave()
        kinds: dict[str, type[Propose | Cut | Fist]] = {"propose": Propose, "cut": Cut, "fist": Fist}
        return kinds[step](seat, self.group())

    def either(self, first: int, second: int) -> int:
        if self.words not in ([str(first)], [str(second)]):
            raise InvalidInput(Phrase("play.wrong.either", first=first, second=second))
        return int(self.words != [str(first)])

    def group(self) -> Group:
        bounds = self.view.group_bounds() or Group()
        wholes = {"nothing": Group(), "all": bounds}
        if self.view.step in ("propose", "cut"):
            wholes["even"] = even_share(bounds, len(self.view.players) - len(self.position.done))
        if whole := self.alone(list(wholes)):
            return wholes[whole]
        counts, number = dict.fromkeys(Group._fields, 0), None
        for word in self.words:
            if token := self.meaning(word, Group._fields):
                counts[token] += int(number or 1)
                number = None
            elif not (word.isascii() and word.isdigit()):
                raise self.unknown(word, [*Group._fields, *wholes])
            elif number:
                break
            else:
                number = word
        if number:
            raise InvalidInput(Phrase("play.wrong.number", found=number))
        return Group(**counts)

    def trim(self) -> Trim:
        proposal = self.view.group_bounds() or Group()
        remains = [count - removed for count, removed in zip(proposal, self.group(), strict=True)]
        if min(remains) < 0:
            raise InvalidInput(Phrase("refusal.not_in_proposal", group=describe_group(proposal)))
        return Trim(self.seat, Group(*remains))

    def places(self) -> list[str]:
        flowers, places = self.view.ruleset.flower_places, []
        for word in self.words:
            if word.isascii() and word.isdigit():
                if not 1 <= int(word) <= len(flowers):
                    raise InvalidInput(Phrase("play.wrong.flower", last=len(flowers)))
                places.append(flowers[int(word) - 1])
            elif place := self.meaning(word, list(PLACES)):
                places.append(place)
            else:
                raise self.unknown(word, list(PLACES))
        if len(places) > 2:
            raise InvalidInput(Phrase("play.wrong.places"))
        return places

    def place(self) -> Place:
        *origin, target = self.places()
        origins = [move.origin for move in self.view.legal_moves() if isinstance(move, Place)]
        return Place(self.seat, [*origin, *origins, "hive"][0], target)

    def leave(self) -> Leave:
        places = self.places()
        if len(places) == 2:
            return Leave(self.seat, *places)
        if places[0] not in PLACES:
            return Leave(self.seat, places[0], "hive")
        leaving = [move for move in self.view.legal_moves() if isinstance(move, Leave) and move.target == places[0]]
        if not leaving:
            raise InvalidInput(Phrase("play.wrong.which"))
        return leaving[0]
