"""These are the events that `Game.events` gives. Their names are public."""

from bzzz.game.events import (
    CardDrawn,
    CombFinished,
    DeckRanOut,
    Event,
    FistClosed,
    FistsOpened,
    GameOver,
    GroupTaken,
    Moved,
    RoundBegan,
    Scored,
)

__all__ = [
    "CardDrawn",
    "CombFinished",
    "DeckRanOut",
    "Event",
    "FistClosed",
    "FistsOpened",
    "GameOver",
    "GroupTaken",
    "Moved",
    "RoundBegan",
    "Scored",
]
