"""Why one move is better than the one that was played."""

from math import sqrt

from bzzz.bots.coach.facts import facts_of, joined
from bzzz.bots.coach.facts.shares import claim_of, may_be_trimmed
from bzzz.bots.coach.positions import Positions
from bzzz.bots.coach.trials import points_this_round
from bzzz.game.convert import SOURCES, to_core
from bzzz.game.events import GroupTaken
from bzzz.game.group import Group, describe_group
from bzzz.game.moves import Move, Propose, Trim
from bzzz.locales import Phrase
from bzzz.rules.constants import CUT, FROM_FIXED, FROM_SEASONAL, PROPOSE
from bzzz.rules.rng import derive

_TRIALS = 32
_MOST_FACTS = 3


def why_better(positions: Positions, at: int, better: Move) -> Phrase:
    """What sets the two moves apart, what came of the one played, and where the coach's trials find the points."""
    moment, played = positions.moments[at], positions.moves[at]
    ours, theirs = facts_of(moment, better), facts_of(moment, played)
    gained, lost = [fact for fact in ours if fact not in theirs], [fact for fact in theirs if fact not in ours]
    sentences = [
        _difference(positions, at, better),
        _with("reason.better", positions, at, better, gained or ours),
        _outcome(positions, at) or _with("reason.played", positions, at, played, lost),
        _from_trials(positions, at, better),
    ]
    *earlier, text = filter(None, sentences)
    for sentence in reversed(earlier):
        text = Phrase("reason.then", first=sentence, second=text)
    return text


def share_taken(positions: Positions, at: int) -> Group | None:
    """The group with which the mover left that share-out, if the record goes so far."""
    seat = positions.core_moves[at].seat
    events = (event for moment in positions.moments[at + 1 :] for event in moment.events)
    return next((event.group for event in events if isinstance(event, GroupTaken) and event.seat == seat), None)


def _with(key: str, positions: Positions, at: int, move: Move, facts: list[Phrase]) -> Phrase | None:
    unsure = may_be_trimmed(positions.game.ruleset.numbers, positions.states[at], move)
    return Phrase(f"{key}.if" if unsure else key, why=joined(facts[:_MOST_FACTS])) if facts else None


def _difference(positions: Positions, at: int, better: Move) -> Phrase | None:
    ours, theirs = (claim_of(positions.states[at], move) for move in (better, positions.moves[at]))
    if ours is None or theirs is None or not isinstance(better, Propose | Trim):
        return None
    more, less = (
        Group(*(max(0, a - b) for a, b in zip(*pair, strict=True))) for pair in ((ours, theirs), (theirs, ours))
    )
    parts = {name: describe_group(group) for name, group in (("more", more), ("less", less)) if group}
    return Phrase(f"reason.claim.{'.'.join(parts)}", **parts)


def _outcome(positions: Positions, at: int) -> Phrase | None:
    """For a move of the share-out that did not itself settle the mover's group."""
    state, played = positions.states[at], positions.moves[at]
    taken = share_taken(positions, at) if PROPOSE <= state.step <= CUT else None
    if taken is None or taken == claim_of(state, played):
        return None
    trimmed = isinstance(played, Propose | Trim)
    return Phrase("reason.trimmed" if trimmed else "reason.ended_with", group=describe_group(taken))


def _from_trials(positions: Positions, at: int, better: Move) -> Phrase | None:
    """The mover's largest gain this round, or else a rival's largest loss, if it stands out from the noise."""
    seed, played = derive(derive(positions.seed, -_TRIALS), at), positions.core_moves[at]
    ours, theirs = (
        points_this_round(positions.config, positions.record(at), move, _TRIALS, seed)
        for move in (to_core(positions.game.ruleset, better), played)
    )
    gains = ours - theirs
    gains[..., FROM_FIXED] += gains[..., FROM_SEASONAL]
    gains[..., FROM_SEASONAL] = 0
    totals = gains.sum(2)
    means = totals.mean(0)
    clear = abs(means) >= (2 * totals.std(0, ddof=1) / sqrt(_TRIALS)).clip(1)
    if clear[played.seat] and means[played.seat] > 0:
        source = source_words(int(gains[:, played.seat].mean(0).argmax()))
        return Phrase("reason.trials.own", count=round(means[played.seat]), source=source)
    rivals = [seat for seat in range(len(means)) if seat != played.seat and clear[seat] and means[seat] < 0]
    if not rivals:
        return None
    rival = min(rivals, key=lambda seat: means[seat])
    return Phrase("reason.trials.rival", name=positions.game.players[rival], count=round(-means[rival]))


def source_words(source: int) -> Phrase:
    """Fixed and seasonal flowers count as one."""
    return Phrase(f"reason.source.{SOURCES[FROM_FIXED if source == FROM_SEASONAL else source]}")
