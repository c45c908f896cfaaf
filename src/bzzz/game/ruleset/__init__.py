"""A ruleset: its model, its kinds of flower, and warnings about it."""


def __getattr__(name: str) -> object:
    """Release 1's pickles look for the class here."""
    if name != "Ruleset":
        raise AttributeError(name)
    from bzzz.game.ruleset.model import Ruleset

    return Ruleset
