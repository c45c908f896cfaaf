"""Lists the reasons for refusing a move. In lower case, each name is a code of the public API, and so never changes."""

from enum import IntEnum


class Reason(IntEnum):
    OK = 0
    GAME_OVER = 1
    WRONG_STEP = 2
    NO_SUCH_SEAT = 3
    OUT_OF_TURN = 4
    FIST_CLOSED = 5
    NO_SUCH_FACE = 6
    NOT_ROLLED = 7
    NOT_IN_SKY = 8
    NOT_IN_PROPOSAL = 9
    NOTHING_TRIMMED = 10
    NO_SUCH_PILE = 11
    NO_SUCH_PLACE = 12
    WRONG_ORIGIN = 13
    NO_BEE_THERE = 14
    NO_WORKER = 15
    WRONG_TARGET = 16
    FLOWER_TAKEN = 17
    BRANCH_FULL = 18
    NOT_FLOWER_TOKENS = 19
    NOT_IN_HAND = 20
    MUST_GO_HOME = 21
    NO_POLLEN = 22
    COMB_CLOSED = 23
