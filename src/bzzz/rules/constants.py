"""Holds the rules' constants.

They are plain ints, since the compiler would give every enum member a type of its own.
"""

from typing import Final

# Steps. Most are also the kind of move that answers them.
ROLL: Final = 0
ASSIGN: Final = 1
PROPOSE: Final = 2
RESPOND: Final = 3
CUT: Final = 4
CHOOSE: Final = 5
WORK: Final = 6
FIST: Final = 7
LEAVE: Final = 8
OVER: Final = 9

# The other kinds of move.
TRIM: Final = 10
PASS: Final = 11
PLACE: Final = 12

# Tokens.
WHITE: Final = 0
YELLOW: Final = 1
LILAC: Final = 2
HONEY: Final = 3
WORKERS: Final = 4
QUEEN: Final = 5
COLOURS: Final = 3
TOKENS: Final = 6
ALL_COLOURS: Final = (1 << COLOURS) - 1  # a set

# The limits of the ruleset format, which size every list.
MAX_PLAYERS: Final = 5
MAX_FACES: Final = 20
MAX_CELLS: Final = 20
MAX_COMBS: Final = 10  # the first and the later ones
MAX_PRIZES: Final = 5
MAX_SPACES: Final = 20
MAX_FIXED: Final = 24
MAX_FACE_UP: Final = 4
MAX_CARDS: Final = 100
MAX_ROUNDS: Final = 100

# Places. The fixed flowers are numbered from 0, and the seasonal places follow the ruleset's last fixed flower.
FLOWER_PLACES: Final = MAX_FIXED + MAX_FACE_UP
COMB: Final = FLOWER_PLACES
BRANCH: Final = FLOWER_PLACES + 1
PUDDLE: Final = FLOWER_PLACES + 2
HIVE: Final = FLOWER_PLACES + 3
NOWHERE: Final = FLOWER_PLACES + 4

NOBODY: Final = -1
NO_CARD: Final = -1
NO_RANK: Final = -1

# Kinds of flower. Only `yields` tells them apart.
COMPARISON: Final = 0
RANGE: Final = 1
VARIABLE: Final = 2
DIRECT: Final = 3
MOST: Final = 4
LEAST: Final = 5
EQUAL: Final = 6

# Where points come from.
FROM_HONEY: Final = 0
FROM_FIXED: Final = 1
FROM_SEASONAL: Final = 2
FROM_COMB: Final = 3
FROM_BRANCH: Final = 4

# Events, each with the `seat`, `first` and `second` of its row.
GROUP_TAKEN: Final = 0  # taker, group
SCORED: Final = 1  # scorer, points, source
FISTS_OPENED: Final = 2  # nobody, the tokens played
COMB_FINISHED: Final = 3
CARD_DRAWN: Final = 4  # nobody, place, card
DECK_RAN_OUT: Final = 5  # nobody, place
ROUND_BEGAN: Final = 6  # starter, round
GAME_OVER: Final = 7
