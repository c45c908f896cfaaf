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
from bzzz.lab.measure.counters import MINUTE, SOURCES, Counters, Seating
from bzzz.lab.measure.metrics import BOTS, PEOPLE, column
from bzzz.lab.measure.tally import Tally
from bzzz.lab.recorded.playing_time import Wait, playing_time
from bzzz.lab.recorded.reading import read_game, values_of
from bzzz.lab.recorded.score_sheet import SUFFIXES, SheetGame, is_sheet, read_sheet
from bzzz.lab.run.game_results import GameResults, SampleGame, zero_times
from bzzz.lab.run.plan import SAMPLE_GAMES, Plan, Side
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
    source: str


@dataclass
class _Group:
    plan: Plan
    origin: Origin
    totals: Totals
    rows: list[NDArray[np.int64]] = field(default_factory=list)
    sample: list[SampleGame] = field(default_factory=list)  # of the games in `rows`
    games: int = 0

    def add(self, row: NDArray[np.int64]) -> None:
        self.rows.append(row)
        self.games += 1
        if len(self.rows) == _GAMES_AT_ONCE:
            self.add_up()

    def add_up(self) -> Totals:
        if self.rows:
            results = GameResults(np.array(self.rows), zero_times(self.plan), ())
            self.totals += Totals.of(self.plan, [results], [self.sample])
            self.rows, self.sample = [], []
        return self.totals


class Survey:
    """A survey has a study for each ruleset, number of players and value of `PlayedBy`."""

    def __init__(self, players: Sequence[int] = (), sheet_rules: Ruleset | None = None) -> None:
        """Given `players`, it passes over the games with other numbers. Score sheets are of `sheet_rules`."""
        self.unused: list[Unused] = []
        self.passed_over = 0
        self._players, self._sheet_rules = players, sheet_rules or Ruleset.load()
        self._groups: dict[tuple[str, int, PlayedBy, tuple[str, ...], bool], _Group] = {}
        self._seen: set[bytes] = set()

    def add(self, name: str, content: Content, waits: Sequence[Wait] = ()) -> Counted | None:
        """Counts a game, or notes why it cannot. `name` is for the messages, and only a table has `waits`."""
        try:
            game = read_game(content)
        except BadFile as error:
            self.unused.append(Unused(name, error.faults[0]))
            return None
        if not self._is_wanted(name, len(game.decisions), game.digest):
            return None
        bots = game.bots or [None] * len(game.decisions)
        played_by: PlayedBy = "bots" if all(bots) else "mixed" if any(bots) else "people" if game.bots else "unknown"
        group = self._group(game.ruleset, game.values, bots, played_by)
        group.origin.stand_ins += game.stand_in
        if waits and not all(bots):
            decisions = sum(count for count, bot in zip(game.decisions, bots, strict=True) if not bot)
            _count_time(waits, decisions, game.tally.counters, group.origin)
        row = game.tally.row(_seating(group, bots))
        if group.games < SAMPLE_GAMES:
            group.sample.append(SampleGame(name, row, game.opening, np.array(game.moves)))
        group.add(row)
        return Counted(group.plan.sides[0].ruleset, played_by, bots, row, name)

    def add_file(self, name: str, content: Content) -> list[Counted]:
        """Counts a record, or all the games of a score sheet."""
        if not (isinstance(content, bytes) and is_sheet(name, content)):
            return list(filter(None, [self.add(name, content)]))
        ruleset, values, counted = self._sheet_rules, values_of(self._sheet_rules), []
        try:
            games = list(read_sheet(content, ruleset))
        except BadFile as error:
            games = [error.faults[0]]
        for game in games:
            if isinstance(game, Fault):
                self.unused.append(Unused(name, game))
            elif self._is_wanted(name, len(game.players), ascii(game._replace(line=0)).encode(), game.line):
                people = [None] * len(game.players)
                group = self._group(ruleset, values, people, "people", from_sheet=True)
                group.origin.timed += game.minutes is not None
                group.add(row := _sheet_row(ruleset, game, _seating(group, people)))
                counted.append(Counted(ruleset, "people", people, row, f"{name}:{game.line}"))
        return counted

    def _is_wanted(self, name: str, players: int, digest: bytes, line: int | None = None) -> bool:
        if self._players and players not in self._players:
            self.passed_over += 1
            return False
        if digest in self._seen:
            self.unused.append(Unused(name, Fault(Phrase("study.unused.duplicate"), line=line)))
            return False
        self._seen.add(digest)
        return True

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

    def _group(
        self, ruleset: Ruleset, values: str, bots: Sequence[str | None], played_by: PlayedBy, from_sheet: bool = False
    ) -> _Group:
        named = tuple(filter(None, bots))
        key = (values, len(bots), played_by, tuple(sorted(named)) if all(bots) else (), from_sheet)
        if key not in self._groups:
            lineup = named if all(bots) else (PEOPLE, *[BOTS if named else PEOPLE] * (len(bots) - 1))
            plan = Plan((Side(ruleset, 0),), lineup, 0)
            earlier = [group.plan.sides[0].ruleset for group in self._groups.values()]
            origin = Origin(played_by, from_sheet, namesake=_namesake(ruleset, earlier))
            self._groups[key] = _Group(plan, origin, Totals.none(plan))
        return self._groups[key]


def survey_of(games: Iterable[tuple[str, Content]], sheet_rules: Ruleset | None = None) -> Survey:
    """Surveys games that are given as names and contents. Nothing is compiled, and no bot is run."""
    survey = Survey((), sheet_rules)
    for name, content in games:
        survey.add_file(name, content)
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


def _sheet_row(ruleset: Ruleset, game: SheetGame, seating: Seating) -> NDArray[np.int64]:
    """Counts what a score sheet knows of a game. Its players are seated in turn order."""
    tally = Tally(ruleset.numbers)
    tally.state.players, tally.counters.rounds = len(game.players), game.rounds or 0
    known = [all(player.sources[source] is not None for player in game.players) for source in range(SOURCES)]
    for seat, player in enumerate(game.players):
        tally.state.score[seat] = player.points
        for source in filter(known.__getitem__, range(SOURCES)):
            tally.counters.scored[seat * SOURCES + source] = points = player.sources[source] or 0
            tally.counters.source[source] += points
    if game.minutes:
        tally.counters.timed_seconds, tally.counters.timed_minute = round(game.minutes * MINUTE), MINUTE
    row = tally.row(seating)
    row[column("with_rounds")] = game.rounds is not None
    row[column("sourced_points") : column("sourced_points") + SOURCES] *= known
    return row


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
    """Yields the files that are named, and the records and sheets in the folders at any depth, except hidden ones."""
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
        elif name.lower().endswith((".json", ".json.txt", *SUFFIXES)) and not is_stream(Path(path)):
            yield path
        else:
            yield Unused(path, Fault(Phrase("study.unused.other_file")))


def add_path(survey: Survey, file: str) -> list[Counted]:
    try:
        content = read_bytes(file)
    except BadFile as error:
        survey.unused.append(Unused(file, error.faults[0]))
        return []
    return survey.add_file(file, content)
