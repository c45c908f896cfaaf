"""Finds recorded games and sorts them into ordinary studies, one at a time, keeping only their totals."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from bzzz import BadFile, Game, Ruleset
from bzzz.files import is_stream
from bzzz.game.errors import Fault
from bzzz.game.formats.decoding import read_bytes
from bzzz.game.ruleset.diff import changes
from bzzz.game.ruleset.model import NAMED
from bzzz.lab.measure.counters import MINUTE, Counters, Seating
from bzzz.lab.measure.metrics import BOTS, PEOPLE
from bzzz.lab.recorded.playing_time import Wait, playing_time
from bzzz.lab.recorded.reading import ReadGame, read_game, values_of
from bzzz.lab.run.game_results import GameResults, zero_times
from bzzz.lab.run.plan import Plan, Side
from bzzz.lab.run.study import Origin, PlayedBy, Study, Totals
from bzzz.locales import Phrase, system_error

Content: TypeAlias = bytes | Mapping[str, Any] | Game
"""A game comes as a file's bytes, a record or a `Game`. Only the first two can say who was a bot."""

_GAMES_AT_ONCE = 32
_MAX_CHANGES = 3


class Unused(NamedTuple):
    name: str
    fault: Fault

    def say(self, language: str) -> str:
        return f"{self.name}: {self.fault.say(language)}"

    @property
    def kind(self) -> str:
        key = self.fault.phrase.key
        return key.rpartition(".")[2] if key.startswith("study.unused.") else "faulty"

    def to_json(self, language: str) -> dict[str, str]:
        return {"source": self.name, "kind": self.kind, "message": self.fault.say(language)}


class Counted(NamedTuple):
    """This is a game that the survey has counted."""

    ruleset: Ruleset
    played_by: PlayedBy
    bots: Sequence[str | None]
    counters: NDArray[np.int64]


@dataclass
class _Group:
    plan: Plan
    origin: Origin
    totals: Totals
    rows: list[NDArray[np.int64]] = field(default_factory=list)

    def add_up(self) -> Totals:
        if self.rows:
            self.totals += Totals.of(self.plan, [GameResults(np.array(self.rows), zero_times(self.plan), ())])
            self.rows.clear()
        return self.totals


class Survey:
    """A survey has a study for each ruleset, number of players and value of `PlayedBy`."""

    def __init__(self, players: Sequence[int] = ()) -> None:
        """Given `players`, it passes over the games with other numbers."""
        self.unused: list[Unused] = []
        self.passed_over = 0
        self._players = players
        self._groups: dict[tuple[str, int, PlayedBy, tuple[str, ...]], _Group] = {}
        self._seen: set[bytes] = set()

    def add(self, name: str, content: Content, waits: Sequence[Wait] = ()) -> Counted | None:
        """Counts a game, or notes why it cannot. `name` is for the messages, and only a table has `waits`."""
        try:
            game = read_game(content)
        except BadFile as error:
            self.unused.append(Unused(name, error.faults[0]))
            return None
        if self._players and len(game.decisions) not in self._players:
            self.passed_over += 1
            return None
        if game.digest in self._seen:
            self.unused.append(Unused(name, Fault(Phrase("study.unused.duplicate"))))
            return None
        self._seen.add(game.digest)
        bots = game.bots or [None] * len(game.decisions)
        group = self._group(game, bots)
        group.origin.stand_ins += game.stand_in
        if waits and not all(bots):
            decisions = sum(count for count, bot in zip(game.decisions, bots, strict=True) if not bot)
            _count_time(waits, decisions, game.tally.counters, group.origin)
        row = game.tally.row(_seating(group, bots))
        group.rows.append(row)
        if len(group.rows) == _GAMES_AT_ONCE:
            group.add_up()
        return Counted(group.plan.sides[0].ruleset, group.origin.played_by, bots, row)

    @property
    def studies(self) -> list[Study]:
        """Returns the studies by ruleset in order of arrival, then by number of players, with people's first."""
        order = {values: place for place, values in enumerate(dict.fromkeys(key[0] for key in self._groups))}
        ranks = get_args(PlayedBy)
        keys = sorted(self._groups, key=lambda key: (order[key[0]], key[1], ranks.index(key[2])))
        studies = []
        for group in map(self._groups.__getitem__, keys):
            study = Study(group.plan, group.add_up(), origin=group.origin)
            studies.append(replace(study, plan=replace(study.plan, games=study.games)))
        return studies

    def _group(self, game: ReadGame, bots: Sequence[str | None]) -> _Group:
        named = tuple(filter(None, bots))
        played_by: PlayedBy = "bots" if all(bots) else "mixed" if named else "people" if game.bots else "unknown"
        key = (game.values, len(bots), played_by, tuple(sorted(named)) if all(bots) else ())
        if key not in self._groups:
            lineup = named if all(bots) else (PEOPLE, *[BOTS if named else PEOPLE] * (len(bots) - 1))
            plan = Plan((Side(game.ruleset, 0),), lineup, 0)
            earlier = [group.plan.sides[0].ruleset for group in self._groups.values()]
            origin = Origin(played_by, namesake=_namesake(game.ruleset, earlier))
            self._groups[key] = _Group(plan, origin, Totals.none(plan))
        return self._groups[key]


def survey_of(games: Iterable[tuple[str, Content]]) -> Survey:
    """Surveys games that are given as names and contents. Nothing is compiled, and no bot is run."""
    survey = Survey()
    for name, content in games:
        survey.add(name, content)
    return survey


def _seating(group: _Group, bots: Sequence[str | None]) -> Seating:
    """Seats a game. Among bots, a seat's place is that of its bot in the first game; otherwise it is the seat."""
    seating, free = Seating(), list[str | None](group.plan.lineup)
    for seat, bot in enumerate(bots):
        if group.origin.played_by == "bots":
            seating.place[seat], seating.bot[seat] = free.index(bot), group.plan.bots.index(bot)
            free[seating.place[seat]] = None
        else:
            seating.place[seat], seating.bot[seat] = seat, group.plan.bots.index(BOTS if bot else PEOPLE)
    return seating


def _count_time(waits: Sequence[Wait], decisions: int, counters: Counters, origin: Origin) -> None:
    time = playing_time(waits)
    if time is None:
        origin.by_post += 1
        return
    origin.timed += 1
    origin.breaks += time.breaks > 0
    counters.timed_seconds, counters.timed_minute = round(time.seconds), MINUTE
    counters.people_seconds, counters.people_decisions = round(time.people_seconds), decisions


def _namesake(ruleset: Ruleset, earlier: Sequence[Ruleset]) -> Phrase | None:
    """Says how a ruleset differs from the bundled or earlier one of its name, or returns None if it does not."""
    bundled, values = ruleset.name in NAMED, values_of(ruleset)
    first = next((each for each in earlier if each.name == ruleset.name), ruleset)
    if values_of(Ruleset.load(ruleset.name) if bundled else first) == values:
        return None
    rivals = map(Ruleset.load, NAMED) if bundled else [first]
    other = min(rivals, key=lambda each: len(_changed_keys(each, ruleset)))
    if values_of(other) == values:
        return Phrase("study.namesake.twin", name=other.name)
    keys = _changed_keys(other, ruleset) or ["flowers", "cards"]  # their order
    if len(keys) > _MAX_CHANGES + 1:
        keys[_MAX_CHANGES:] = [Phrase("study.namesake.more", count=len(keys) - _MAX_CHANGES)]
    return Phrase("study.namesake.bundled" if bundled else "study.namesake.earlier", name=other.name, keys=keys)


def _changed_keys(a: Ruleset, b: Ruleset) -> list[Phrase | str]:
    return [change.key for change in changes(a, b) if change.key != "name"]


def files_in(paths: Iterable[str]) -> Iterator[str | Unused]:
    """Yields the files that are named, and the JSON files in the folders at any depth, except hidden ones."""
    for path in paths:
        if Path(path).is_dir():
            yield from _walk(path, set())
        else:
            yield path


def _walk(folder: str, seen: set[str]) -> Iterator[str | Unused]:
    """Yields a folder's files. `seen` keeps links from leading round in a circle."""
    if (real := os.path.realpath(folder)) in seen:
        return
    seen.add(real)
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (a `Path` for each would take several times the memory)
    except OSError as error:
        yield Unused(folder, Fault(system_error(error)))
        return
    for name in names:
        path = os.path.join(folder, name)  # noqa: PTH118
        if name.startswith((".", "__MACOSX")):
            continue
        if os.path.isdir(path):  # noqa: PTH112 (`Path.is_dir` raises where the folder may not be searched)
            yield from _walk(path, seen)
        elif name.lower().endswith((".json", ".json.txt")) and not is_stream(Path(path)):
            yield path
        else:
            yield Unused(path, Fault(Phrase("study.unused.other_file")))


def add_file(survey: Survey, file: str) -> Counted | None:
    try:
        content = read_bytes(file)
    except BadFile as error:
        survey.unused.append(Unused(file, error.faults[0]))
        return None
    return survey.add(file, content)
