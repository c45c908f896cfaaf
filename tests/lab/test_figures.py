"""Checks the lab's figures against the same games' records, which are counted here through the public API alone."""

import csv
import json
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import pairwise, product
from operator import add

import pytest

from bzzz import Game, Leave, Pass, Place, Propose, Trim, events
from bzzz.lab.measure.counters import SECONDS_PER_DECISION
from bzzz.lab.recorded.survey import survey_of
from tests.commands import bzzz_here
from tests.data import DUEL, READINGS, SPRAWL, STANDARD

COLOURS = ("white", "yellow", "lilac")
SOURCES = ("honey", "fixed", "seasonal", "comb", "branch")


class Recount:
    """Each figure is the mean of the values noted for it."""

    def __init__(self):
        self.noted = defaultdict(list)
        self.comb_points = self.comb_bees = 0

    def note(self, name, *values):
        self.noted[name] += values

    def figures(self):
        means = {name: float(Fraction(sum(values)) / len(values)) for name, values in self.noted.items() if values}
        return means | ({"comb.pay": self.comb_points / self.comb_bees} if self.comb_bees else {})

    def game(self, record):
        game = Game.from_record(record)
        assert game.over
        history = list(game.history())
        steps = list(pairwise(history))
        rounds = [[step for step in steps if step[0].round == number] for number in range(1, game.round + 1)]
        shown = Counter(card for steps in rounds for card in steps[0][0].position.season)
        for card, stay in shown.items():
            self.note(f"card.{card}.stay", stay)
        self.first_scorers = {}
        for each in rounds:
            self.share_out(each)
            self.flowers(each)
        for name, seat in self.first_scorers.items():
            self.note(f"{name}.wins", won(game, seat))
        dry = [not any(opened.played) for opened in caused(steps, events.FistsOpened)]
        self.note("fists.dry", *dry)
        self.note("fists.dry_runs", any(dry[first : first + 3] == [True] * 3 for first in range(len(dry))))
        self.places(game, steps)
        self.outcome(game, record, [standing(record, each[-1][1], number) for number, each in enumerate(rounds, 1)])
        self.sources(game, caused(steps, events.Scored))
        return game

    def share_out(self, steps):
        start, players = steps[0][0].position.starter, len(steps[0][0].players)
        scored = [each for each in caused(steps, events.Scored) if each.source != "branch"]
        if not caused(steps[-1:], events.CombFinished):  # then any comb that the last move pays is unfinished
            unfinished = [each for each in caused(steps[-1:], events.Scored) if each.source == "comb"]
            scored = scored[: len(scored) - len(unfinished)]
        for taken in caused(steps, events.GroupTaken):
            name, group = f"share_out.{(taken.seat - start) % players + 1}", taken.group
            self.note(f"{name}.points", sum(each.points for each in scored if each.seat == taken.seat))
            self.note(f"{name}.tokens", group.white + group.yellow + group.lilac)
            for token in ("honey", "workers", "queen"):
                self.note(f"{name}.{token}", getattr(group, token))
        for before, after in steps:
            move = after.last_move
            if isinstance(move, Propose):
                self.note("trims.untouched", True)
            elif before.step == "respond" and before.count_moves() > 1:
                self.note("trims.share", not isinstance(move, Pass))
            if isinstance(move, Trim):
                self.noted["trims.untouched"][-1] = False
                self.note("trims.tokens", sum(before.position.proposal.group) - sum(move.group))

    def flowers(self, steps):
        before, after = next(step for step in steps if caused([step], events.FistsOpened))
        (opened,) = caused([(before, after)], events.FistsOpened)
        ruleset, players, hands = before.ruleset, after.position.players, before.position.players
        moves = [after.last_move for _, after in steps]
        picked = [each.target for each in moves if isinstance(each, Place) and each.target in ruleset.flower_places]
        ids = [flower.id for flower in ruleset.flowers] + list(before.position.season)
        for place, flower in zip(ruleset.flower_places, ids, strict=True):
            name = f"{'flower' if place == flower else 'card'}.{flower}"
            points = ruleset.flower(flower).yield_for(*opened.played[:3])
            self.note(f"{name}.used", place in picked)
            self.note(f"{name}.first", [place] == picked[:1])
            self.note(f"{name}.open", points > 0)
            if place in picked:
                self.note(f"{name}.round", before.round)
                self.note(f"{name}.success", points > 0)
                self.note(f"{name}.pay", points)
                self.note(f"{name}.prize", *filter(None, [points]))
                owner = before.position.flowers[place]
                self.note("fists.success", points > 0)
                if points:
                    self.first_scorers.setdefault(name, owner)
                own, rivals = opened.fists[owner], hands[:owner] + hands[owner + 1 :]
                counts = (range(sum(getattr(each, colour) for each in rivals) + 1) for colour in COLOURS)
                pays = {ruleset.flower(flower).yield_for(*map(add, own, more)) > 0 for more in product(*counts)}
                self.note("fists.decide", len(pays) == 2)
        for colour in COLOURS:
            played, kept = getattr(opened.played, colour), sum(getattr(player, colour) for player in players)
            self.note(f"tokens.{colour}.played", played)
            self.note(f"tokens.{colour}.kept", kept)
            self.note("fists.played", *[1] * played, *[0] * kept)
        self.note("fists.empty", *[sum(fist) == 0 for fist in opened.fists])
        self.note("fists.workers_kept", *[player.workers for player in players])

    def places(self, game, steps):
        arrivals = defaultdict(list)
        for before, after in steps:
            if isinstance(after.last_move, Place | Leave):
                arrivals[after.last_move.target].append((before.round, after.last_move.seat))
        finished = [step[0].round for step in steps if caused([step], events.CombFinished)]
        self.note("comb.finished", len(finished))
        self.note("comb.round", *finished)
        self.note("comb.bees", len(arrivals["comb"]))
        self.note("puddle.bees", len(arrivals["puddle"]))
        self.comb_bees += len(arrivals["comb"])
        for space in range(len(game.ruleset.branch.spaces)):
            taken = arrivals["branch"][space : space + 1]
            self.note(f"branch.{space + 1}.taken", len(taken))
            self.note(f"branch.{space + 1}.at_once", any(when == 1 for when, _ in taken))
            self.note(f"branch.{space + 1}.round", *[when for when, _ in taken])
            self.note(f"branch.{space + 1}.wins", *[won(game, seat) for _, seat in taken])

    def outcome(self, game, record, standings):
        ranked, players = sorted(game.scores, reverse=True), len(game.players)
        self.note("rounds", game.round)
        self.note("decisions", sum(move["move"] != "roll" for move in record["moves"]))
        self.note("minutes", Fraction(self.noted["decisions"][-1] * SECONDS_PER_DECISION, 60))
        self.note("round_limit", game.position.ending == "round-limit")
        self.note("score.mean", *ranked)
        self.note("score.winner", ranked[0])
        self.note("score.last", ranked[-1])
        self.note("score.margin", ranked[0] - ranked[1])
        self.note("score.shared_wins", len(game.winners) > 1)
        for seat, bot in enumerate(record["bots"]):
            names = [f"order.{(seat - record['start']) % players + 1}"]
            for name in names + ([f"bot.{bot}"] if len(set(record["bots"])) > 1 else []):
                self.note(f"{name}.wins", won(game, seat))
                self.note(f"{name}.score", game.scores[seat])
        leaders = [scores.index(max(scores)) for scores in standings if scores.count(max(scores)) == 1]
        self.note("lead.changes", sum(old != new for old, new in pairwise(leaders)))
        if game.round > 1:
            halfway = standings[game.round // 2 - 1]
            comeback = all(halfway[seat] < max(halfway) for seat in game.winners)
            self.note("lead.comebacks", comeback)
            self.note("lead.from_last", comeback and any(halfway[seat] == min(halfway) for seat in game.winners))

    def sources(self, game, scored):
        self.comb_points += sum(each.points for each in scored if each.source == "comb")
        for source in SOURCES:
            self.note(f"source.{source}.share", *[each.source == source for each in scored for _ in range(each.points)])
            own = [each for each in scored if each.source == source]
            by_seat = [sum(each.points for each in own if each.seat == seat) for seat in range(len(game.players))]
            if by_seat.count(max(by_seat)) == 1:
                self.note(f"source.{source}.wins", won(game, by_seat.index(max(by_seat))))
            for seat, points in enumerate(by_seat):
                self.note(f"source.{source}.{'winners' if seat in game.winners else 'others'}", points)


def standing(record, game, number):
    """Returns the final scores that the game would have had if this round had been its last."""
    ruleset = record["ruleset"] | {"game": {"max_rounds": number}}
    return Game.from_record(record | {"ruleset": ruleset, "moves": record["moves"][: len(game.moves)]}).scores


def caused(steps, kind):
    return [event for _, after in steps for event in after.events if isinstance(event, kind)]


def won(game, seat):
    return Fraction(seat in game.winners, len(game.winners))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "rules", "bots", "games", "settings"),
    [
        ("simulate", STANDARD, "easy,random,easy,easy", 10, []),
        ("simulate", SPRAWL, "random,random,random,random,random", 3, []),
        ("simulate", STANDARD, "random,random,random", 60, ["--set", "game.max_rounds=1", "--set", "dice=[[1],[2]]"]),
        ("simulate", READINGS, "easy,random,easy,random", 10, ["--set", "comb.last=repeats"]),
        ("simulate", READINGS, "random,random,easy", 4, []),
        ("arena", DUEL, "easy,random", 8, []),
        ("arena", STANDARD, "tests.lab.python_bots:PlaysAtRandom,easy,random", 3, []),
    ],
)
def test_every_figure_equals_what_the_records_give(tmp_path, command, rules, bots, games, settings):
    flags = ["--rules", rules, "--bots", bots, "--games", games, "--seed", 5, "--jobs", 1, *settings]
    done = bzzz_here(command, *flags, "--json", "--records", tmp_path / "games", "--csv", tmp_path / "games.csv")
    result, recount = json.loads(done.stdout), Recount()
    records = [json.loads(file.read_text(encoding="utf-8")) for file in sorted((tmp_path / "games").iterdir())]
    played = [recount.game(record) for record in records]

    assert result["games"] == len(records) == games
    assert {name: figure["value"] for name, figure in result["metrics"].items()} == pytest.approx(recount.figures())
    assert all(
        figure["low"] <= figure["value"] <= figure["high"] for figure in result["metrics"].values() if figure["low"]
    )
    assert result["decisions"] == sum(recount.noted["decisions"])
    assert result["spreads"]["rounds"] == Counter(str(game.round) for game in played)
    players, games_per_deal = len(played[0].players), len(played[0].players) if command == "arena" else 1
    wins = [
        sum(won(game, (place + n % games_per_deal) % players) for n, game in enumerate(played))
        for place in range(players)
    ]
    assert result["wins"] == pytest.approx(wins)
    assert_studied_alike(tmp_path / "games", result, whole_deals=command == "simulate")
    with (tmp_path / "games.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for row, game, record in zip(rows, played, records, strict=True):
        assert (int(row["rounds"]), row["ending"]) == (game.round, game.position.ending)
        assert Game.new(players, game.ruleset, int(row["seed"])).record()["deck"] == record["deck"]
        for seat, score in enumerate(game.scores):
            assert int(row[f"score_{seat}"]) == sum(int(row[f"{source}_{seat}"]) for source in SOURCES) == score
            assert row[f"bot_{seat}"] == record["bots"][seat]


def assert_studied_alike(folder, result, whole_deals):
    """Records do not say which of an arena's games were one deal, so its intervals differ."""
    (study,) = survey_of((file.name, file.read_bytes()) for file in sorted(folder.iterdir())).studies
    studied = json.loads(json.dumps(study.to_json()))
    assert {name: each["value"] for name, each in studied["metrics"].items()} == {
        name: each["value"] for name, each in result["metrics"].items()
    }
    for key in ("games", "bots", "decisions", "spreads", *(["metrics", "wins"] if whole_deals else [])):
        assert studied[key] == result[key]
