"""An arena's results: each bot's win rate, score and time, and which bots beat which."""

from dataclasses import dataclass
from typing import Any

from bzzz.lab.measure.confidence_intervals import Estimate
from bzzz.lab.report.findings import Finding
from bzzz.lab.report.number_format import rounded
from bzzz.lab.run.study import Study
from bzzz.locales import Phrase


@dataclass(frozen=True)
class BotStanding:
    bot: str
    seats: int
    wins: Estimate  # of each seat that it fills
    score: float
    moves: int
    seconds: float  # a move
    longest: float

    def to_json(self) -> dict[str, Any]:
        low, high = self.wins.interval()
        return {
            "bot": self.bot,
            "seats": self.seats,
            "win_rate": self.wins.value,
            "low": low,
            "high": high,
            "score": self.score,
            "moves": self.moves,
            "seconds_per_move": self.seconds,
            "longest_move_seconds": self.longest,
        }


def standings(study: Study) -> list[BotStanding]:
    """One for each different bot, in the line-up's order."""
    plan, figures, rows = study.plan, study.figures, []
    if not study.games:
        return []
    for bot, (moves, total, longest) in zip(plan.bots, study.counts.times.tolist(), strict=True):
        wins = figures.get(f"bot.{bot}.wins") or Estimate(1 / plan.players, 0, study.games, is_share=True)
        score = figures.get(f"bot.{bot}.score") or figures["score.mean"]
        rows.append(
            BotStanding(bot, plan.lineup.count(bot), wins, score.value, moves, total / moves / 1e9, longest / 1e9)
        )
    return rows


def rankings(study: Study) -> list[Finding]:
    """Only the significant differences, corrected for the number of pairs."""
    found, tests = [], len(study.plan.pairs)
    for index, pair in enumerate(study.plan.pairs):
        gap = study.counts.pairs.difference(index)
        if gap and (gap.above(0, tests) or gap.below(0, tests)):
            better, worse = reversed(pair) if gap.value > 0 else pair
            high, low = (rounded(study.figures[each.name].value) for each in (better, worse))
            phrase = Phrase("lab.finding.beats", better=better.subject, worse=worse.subject, high=high, low=low)
            found.append(Finding("beats", better.name, phrase))
    return found
