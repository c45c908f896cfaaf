"""Defines every metric as one counter divided by another. docs/lab.md explains them to users."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import accumulate

from bzzz import Ruleset
from bzzz.game.convert import SOURCES
from bzzz.game.group import COLOURS
from bzzz.lab.measure.counters import SECONDS_PER_DECISION, Counters
from bzzz.locales import Phrase
from bzzz.rules import constants

_BLANK = Counters()
_WIDTHS = {
    each.name: len(value) if isinstance(value := getattr(_BLANK, each.name), list) else 1 for each in fields(Counters)
}
_STARTS = dict(zip(_WIDTHS, accumulate(_WIDTHS.values(), initial=0), strict=False))
COUNTER_COLUMNS = sum(_WIDTHS.values())
_HEADLINES = (
    *("rounds", "decisions", "minutes_played", "pace", "round_limit", "score.winner", "score.margin"),
    *("lead.changes", "lead.comebacks", "order.wins", "bot.wins", "source.share", "skill.wins"),
    *("fists.dry", "fists.success"),
)
PEOPLE, BOTS = "people", "bots"
"""These are the subjects of `bot.NAME.wins` in recorded games that had both."""


def column(count: str, index: int = 0) -> int:
    """Returns the position of a counter when `Counters` is flattened to a row. `index` applies only to lists."""
    return _STARTS[count] + (index if _WIDTHS[count] > 1 else 0)


def counter_at(position: int) -> tuple[str, int]:
    """Returns the name and index of the counter that has this column."""
    name = max((name for name, start in _STARTS.items() if start <= position), key=_STARTS.__getitem__)
    return name, position - _STARTS[name]


@dataclass(frozen=True, slots=True)
class Metric:
    group: str
    subject: str  # which flower, bot, source, colour or place; empty for the game as a whole
    measure: str
    numerator: int
    denominator: int
    is_share: bool

    @property
    def name(self) -> str:
        return ".".join(filter(None, (self.group, self.subject, self.measure)))

    @property
    def kind(self) -> str:
        return ".".join(filter(None, (self.group, self.measure)))

    @property
    def is_headline(self) -> bool:
        return self.kind in _HEADLINES

    @property
    def is_timed(self) -> bool:
        """Returns whether only games at a server's tables have this metric."""
        return self.numerator in (column("timed_seconds"), column("people_seconds"))

    @property
    def subject_label(self) -> Phrase | str:
        if self.group in ("source", "tokens"):
            return Phrase(f"lab.{self.group}.{self.subject}")
        if self.group in ("order", "share_out", "branch"):
            return Phrase(f"lab.subject.{self.group}", number=self.subject)
        if self.group == "bot" and self.subject in (PEOPLE, BOTS):
            return Phrase(f"study.subject.{self.subject}")
        return self.subject

    @property
    def measure_label(self) -> Phrase:
        if self.kind in _TIMES:
            return Phrase(f"study.metric.{self.kind}", seconds=SECONDS_PER_DECISION)
        return Phrase(f"lab.metric.{self.kind.replace('card.', 'flower.')}")

    @property
    def label(self) -> Phrase:
        if not self.subject:
            return self.measure_label
        return Phrase("lab.metric.of", subject=self.subject_label, measure=self.measure_label)


SKILL = Metric("skill", "", "wins", column("bot_won"), column("bot_whole_wins"), is_share=True)

# "%" marks a share of a whole.
_TIMES = {
    "minutes": "assumed_seconds / minute",
    "minutes_played": "timed_seconds / timed_minute",
    "pace": "people_seconds / people_decisions",
}
_WHOLE_GAME = {
    "": {
        "rounds": "rounds / with_rounds",
        "decisions": "decisions / games",
        **_TIMES,
        "round_limit": "at_limit % games",
    },
    "score": {
        "mean": "points / seats",
        "winner": "best / games",
        "last": "worst / games",
        "margin": "margin / games",
        "shared_wins": "shared % games",
    },
    "lead": {
        "changes": "lead_changes / games",
        "comebacks": "comeback % had_halfway",
        "from_last": "from_last % had_halfway",
    },
    "comb": {"finished": "combs / games", "round": "comb_rounds / combs", "bees": "comb_bees / games"},
    "puddle": {"bees": "puddle_bees / games"},
    "trims": {"share": "trims % answers", "tokens": "trimmed / trims", "untouched": "proposals_kept % proposals"},
    "fists": {
        "played": "all_played % all_held",
        "empty": "empty_fists % seat_rounds",
        "dry": "dry_rounds % rounds",
        "dry_runs": "dry_run % games",
        "success": "scoring_bees % flower_bees",
        "decide": "in_doubt % flower_bees",
        "workers_kept": "workers_kept / seat_rounds",
    },
}
_FLOWER = {
    "used": "used % offered",
    "first": "picked_first % offered",
    "round": "used_round / used",
    "open": "could_pay % offered",
    "success": "paid % used",
    "prize": "pay / paid",
    "pay": "pay / used",
    "wins": "first_won % first_whole_wins",
}
_BY_SUBJECT = {
    "order": {"wins": "order_won % whole_wins", "score": "order_score / games"},
    "bot": {"wins": "bot_won % bot_whole_wins", "score": "bot_score / bot_seats"},
    "source": {
        "share": "source % sourced_points",
        "wins": "source_won % source_whole_wins",
        "winners": "winners_source / winners",
        "others": "others_source / others",
    },
    "flower": _FLOWER,
    "card": _FLOWER | {"stay": "offered / seen"},
    "branch": {
        "taken": "space_taken % games",
        "at_once": "space_at_once % games",
        "round": "space_round / space_taken",
        "wins": "space_won % space_whole_wins",
    },
    "share_out": {
        "points": "round_points / rounds",
        "honey": "honey / rounds",
        "workers": "workers / rounds",
        "tokens": "tokens / rounds",
        "queen": "queens % rounds",
    },
    "tokens": {"played": "played / rounds", "kept": "kept / rounds"},
}


@lru_cache(maxsize=8)
def metrics_of(ruleset: Ruleset, players: int, bots: tuple[str, ...]) -> tuple[Metric, ...]:
    """Returns every metric of such games. `bots` lists each distinct bot once."""
    places = [str(place + 1) for place in range(players)]
    subjects = {
        "order": enumerate(places),
        "bot": enumerate(bots if len(bots) > 1 else ()),
        "source": enumerate(SOURCES),
        "flower": enumerate(flower.id for flower in ruleset.flowers),
        "card": enumerate((card.id for card in ruleset.cards), len(ruleset.flowers)),
        "branch": ((space, str(space + 1)) for space in range(len(ruleset.branch.spaces))),
        "share_out": enumerate(places),
        "tokens": enumerate(COLOURS),
    }
    metrics = [metric for group, ratios in _WHOLE_GAME.items() for metric in _metrics(group, "", 0, ratios)]
    metrics += _metrics("comb", "", constants.FROM_COMB, {"pay": "source / comb_bees"})
    for group, ratios in _BY_SUBJECT.items():
        metrics += [metric for index, subject in subjects[group] for metric in _metrics(group, subject, index, ratios)]
    return tuple(metrics)


def _metrics(group: str, subject: str, index: int, ratios: dict[str, str]) -> Iterator[Metric]:
    for measure, ratio in ratios.items():
        numerator, sign, denominator = ratio.split()
        yield Metric(group, subject, measure, column(numerator, index), column(denominator, index), sign == "%")
