"""Lists flaws that the lab must name, and edits that must not alarm it. `python -m bench.verdicts` tries them all."""

from tests.data import FOLDER

BASE = FOLDER / "rulesets" / "planted.toml"

# Each flaw has its settings, and the beginnings of the metrics' names that count as its cause.
FLAWS = {
    "one rich space": ("branch.spaces=[30]", "branch.1."),
    "a rich first comb": ("comb.prizes=[45]", "source.comb."),
    "a rich last comb": ("comb.later.1.prizes=[50]", "source.comb."),
    "a rich majority on the branch": ("branch.prizes=[40]", "source.branch."),
    "a jackpot flower": ("flowers.white-some.points=40", "flower.white-some."),
    "a jackpot card": ("cards.direct-a.points=50", "card.direct-a."),
    "playing nothing pays": (
        "flowers.*-few.min=0 flowers.*-few.max=1 flowers.*-few.points=12",
        "fists.empty fists.dry source.fixed.",
    ),
    "an impossible flower": ("flowers.white-many.min=10 flowers.white-many.max=11", "flower.white-many."),
    "a card that blocks the deck": ("cards.total-3-11.min=22 cards.total-3-11.max=27", "card.total-3-11."),
    "flowers that always pay": ("flowers.*.min=0 flowers.*.max=27", "fists.decide source.fixed."),
    "worthless flowers": ("flowers.*.points=1", "source.fixed. flower."),
    "worthless combs": ("comb.prizes=[1] comb.later.*.prizes=[1]", "source.comb."),
    "a worthless branch": ("branch.spaces=[1,1]", "source.branch."),
    "a flood of honey": ("dice=[[18,20],[18,20]]", "source.honey."),
    "a missing colour": ("tokens.lilac=0", "flower.lilac- card.lilac-"),
    "one token of each colour": ("tokens.*=1", "flower. fists.dry"),
    "one bee each": ("bees.4=1", "source.branch. source.comb. source.honey. source.fixed. flower."),
    "a short deck": ("season.in_play=3", "rounds"),
    "a long deck": ("season.in_play=16", "rounds"),
    "an early round limit": ("game.max_rounds=7", "round_limit"),
}
HARMLESS = {
    "a point more for the first comb": "comb.prizes=[18,8,4]",
    "a point more for the last space": "branch.spaces=[12,11,10,9,8,8]",
    "a point more for a card": "cards.direct-b.points=10",
    "a point less for a card": "cards.white-over-lilac.points=13",
    "a later round limit": "game.max_rounds=30",
    "shared ties in the comb": "comb.ties=shared",
    "an unfinished comb pays": "comb.unfinished=pays",
    "the next player proposes": "share_out.next=after-taker",
    "one face of a die": "dice.0=[5,6,7,7,7,8]",
    "a renamed flower": "flowers.white-few.id=daisy",
}
