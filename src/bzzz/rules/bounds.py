"""Works out limits that no game of a ruleset can pass.

The v0 environments publish these figures, so they must not be tightened.
"""

from bzzz.rules import token_group
from bzzz.rules.constants import ALL_COLOURS, HONEY, QUEEN, TOKENS, WORKERS
from bzzz.rules.jit.jitable import jitable
from bzzz.rules.majority import top_prize
from bzzz.rules.state import RuleConfig
from bzzz.rules.yields import top_points, total_of


@jitable
def largest_sky(config: RuleConfig) -> int:
    """Returns the group with the most of each kind that the sky can hold."""
    face = max(config.faces)
    return config.tokens + token_group.of(HONEY, face) + token_group.of(WORKERS, face) + token_group.of(QUEEN, 1)


@jitable
def most_share_out_moves(config: RuleConfig, players: int) -> int:
    """Bounds the moves of one share-out.

    A proposal that goes round again can lose one token at a time, each after all others pass.
    """
    tokens = 0
    for token in range(TOKENS):
        tokens += token_group.count(largest_sky(config), token)
    moves = players * (players + 1) // 2
    for waiting in range(3, players + 1):
        moves += config.until_all_pass * tokens * (waiting - 1)
    return moves


@jitable
def most_moves(config: RuleConfig, players: int) -> int:
    """Bounds the moves of a game, rolls apart.

    A worker pays for two at most, and so does a bee that leaves a flower.
    """
    share_out, work = most_share_out_moves(config, players), 2 * max(config.faces) + players
    return (1 + share_out + work + players + 2 * (config.fixed + config.face_up)) * config.max_rounds


@jitable
def highest_yield(config: RuleConfig) -> int:
    """Bounds what any flower pays."""
    highest = total_of(config.tokens, ALL_COLOURS)
    for flower in range(config.fixed + config.cards):
        highest = max(highest, top_points(config, flower))
    return highest


@jitable
def most_points(config: RuleConfig) -> int:
    """Bounds any score. Each bee that enters the comb was paid for with a worker or has left a flower."""
    face, places = max(config.faces), config.fixed + config.face_up
    cells, prize = config.cells[0], 0
    for comb in range(config.combs):
        cells, prize = min(cells, config.cells[comb]), max(prize, top_prize(config.comb_prizes[comb]))
    combs = (face + places + cells - 1) // cells
    visits = min(places, max(config.bees))
    each_round = face + visits * highest_yield(config) + combs * prize
    at_the_end = config.unfinished_pays * prize + sum(config.space) + top_prize(config.branch_prizes)
    return each_round * config.max_rounds + at_the_end
