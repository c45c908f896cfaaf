"""Large games have weights of their own, since one small network cannot play both sizes well.

In between, the two sets are blended, so that a designer who adds one piece does not meet another bot.
"""

from typing import Final

import numpy as np

from bzzz.bots.hard.network import Network
from bzzz.bots.runtime.layers import Floats
from bzzz.rules import RuleConfig, jitable
from bzzz.rules.constants import ALL_COLOURS
from bzzz.rules.yields import total_of

# Counts of pieces: flower tokens, bees, and flowers on show.
_USUAL: Final = 60
_LARGE: Final = 85


@jitable
def largeness(config: RuleConfig, players: int) -> float:
    """From 0 to 1."""
    pieces = total_of(config.tokens, ALL_COLOURS) + players * config.bees[players] + config.fixed + config.face_up
    return min(1.0, max(0.0, (pieces - _USUAL) / (_LARGE - _USUAL)))


@jitable
def blend_weights(net: Network, part: float) -> None:
    if part == net.largeness:
        return
    net.largeness, blend, usual, large = part, net.weights, net.usual, net.large
    _blend(blend.flower, usual.flower, large.flower, part)
    _blend(blend.board, usual.board, large.board, part)
    _blend(blend.seat, usual.seat, large.seat, part)
    _blend(blend.summaries, usual.summaries, large.summaries, part)
    _blend(blend.table, usual.table, large.table, part)
    _blend(blend.mover, usual.mover, large.mover, part)
    _blend(blend.own, usual.own, large.own, part)
    _blend(blend.deep, usual.deep, large.deep, part)
    _blend(blend.outputs, usual.outputs, large.outputs, part)
    _blend(blend.bee_seat, usual.bee_seat, large.bee_seat, part)
    _blend(blend.bee_flower, usual.bee_flower, large.bee_flower, part)
    _blend(blend.bee_output, usual.bee_output, large.bee_output, part)
    _blend(blend.share_seat, usual.share_seat, large.share_seat, part)
    _blend(blend.share_colour, usual.share_colour, large.share_colour, part)
    _blend(blend.share_other, usual.share_other, large.share_other, part)
    _blend(blend.share_output, usual.share_output, large.share_output, part)


@jitable
def _blend(blend: Floats, usual: Floats, large: Floats, part: float) -> None:
    for row in range(blend.shape[0]):
        for unit in range(blend.shape[1]):
            blend[row, unit] = usual[row, unit] + np.float32(part) * (large[row, unit] - usual[row, unit])
