"""What a move can cause, as `Game.events` gives it. These names are public."""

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
