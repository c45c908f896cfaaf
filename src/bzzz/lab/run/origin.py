"""What is known of who played a study's games, when they were read from records."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from bzzz.lab.run.plan import Plan
from bzzz.locales import Phrase

PlayedBy: TypeAlias = Literal["people", "mixed", "bots"]


@dataclass
class Origin:
    """The numbers count games."""

    played_by: PlayedBy
    unlabelled: int = 0  # the record does not say who was a bot
    stand_ins: int = 0  # a bot made some of a person's moves
    timed: int = 0
    breaks: int = 0  # timed, but for a few long waits
    by_post: int = 0  # not timed, for its many long waits
    namesake: Phrase | None = None  # how the ruleset differs from another of its name

    def introduction(self, plan: Plan, games: int) -> list[Phrase]:
        about = Phrase("study.about", count=games, name=plan.sides[0].ruleset.name, players=plan.players)
        who = Phrase(f"study.played_by.{self.played_by}", bots=plan.bots)
        notes = [Phrase(f"study.note.{key}", count=count) for key, count in self._counts().items() if count]
        return [about, *filter(None, [self.namesake]), who, *notes]

    def to_json(self) -> dict[str, Any]:
        return {"played_by": self.played_by, "notes": self._counts()}

    def _counts(self) -> dict[str, int]:
        return {key: getattr(self, key) for key in ("unlabelled", "stand_ins", "timed", "breaks", "by_post")}
