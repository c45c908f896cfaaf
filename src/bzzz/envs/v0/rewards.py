"""Says what a finished game is worth to each seat. The rewards add up to 0."""

from bzzz.rules import State, bitset, jitable, leaders


def is_margin(reward: str) -> bool:
    if reward not in ("win", "margin"):
        raise ValueError(f"reward is 'win' or 'margin', not {reward!r}")
    return reward == "margin"


@jitable
def final_reward(state: State, seat: int, margin: bool) -> float:
    """Returns the seat's score, or its share of the win, less the mean of the others'."""
    if margin:
        own, total = state.score[seat], 0
        for other in range(state.players):
            total += state.score[other]
        return (state.players * own - total) / (state.players - 1)
    winners = leaders(state)
    share = 1 / bitset.size(winners) if bitset.has(winners, seat) else 0.0
    return (state.players * share - 1) / (state.players - 1)
