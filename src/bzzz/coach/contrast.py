"""Why one move is better than the one that was played."""

from math import sqrt

from bzzz.coach.facts import facts_of, joined
from bzzz.coach.facts.outlook import next_round, own_yield
from bzzz.coach.facts.shares import claim_of, may_be_trimmed, of_group
from bzzz.coach.faults import differences, faults_of, flower_of, share_taken
from bzzz.coach.losses import best_reply
from bzzz.coach.positions import Positions
from bzzz.coach.summary import source_of
from bzzz.coach.trials import points_this_round
from bzzz.game.base import state_of
from bzzz.game.convert import SOURCES, from_core, to_core
from bzzz.game.group import Group, describe_group
from bzzz.game.moves import Choose, Cut, Leave, Move, Place, Propose, Trim
from bzzz.game.text.describe import piles_of
from bzzz.locales import Phrase
from bzzz.rules.constants import FROM_FIXED, FROM_SEASONAL
from bzzz.rules.rng import derive

_TRIALS = 32
_MOST_FACTS = 2
# Facts that speak against a move. Any other, said of the move played, would read as praise.
_DRAWBACKS = (
    "why.branch",
    "why.comb.behind",
    "why.comb.finish.unpaid",
    "why.comb.stuck",
    "why.fist.dry",
    "why.fist.others",
    "why.flower.clash",
    "why.flower.never",
    "why.group.idle",
    "why.puddle.last",
)


def why_better(positions: Positions, at: int, better: Move) -> tuple[Phrase | None, Phrase]:
    """What was wrong with the move played, if that can be said; and what the coach's gains, and where."""
    sentences = [*contrast(positions, at, better), *filter(None, [_from_trials(positions, at, better)])]
    faults = [each for each in sentences if each.key.startswith(("mistake.", "reason.played"))]
    return _in_turn(faults) if faults else None, _in_turn(sentences[len(faults) :])


def _in_turn(sentences: list[Phrase]) -> Phrase:
    first, *rest = sentences
    return Phrase("reason.then", first=first, second=_in_turn(rest)) if rest else first


def contrast(positions: Positions, at: int, better: Move) -> list[Phrase]:
    """The sentences that need no trials. Those about the move played come first."""
    moment, state, played = positions.moments[at], positions.states[at], positions.moves[at]
    if isinstance(played, Cut) and isinstance(better, Cut):
        return _of_cuts(positions, at, played, better)
    ours, theirs = facts_of(moment, better), facts_of(moment, played)
    drawbacks = [fact for fact in theirs if fact not in ours and fact.key.startswith(_DRAWBACKS)]
    claim = claim_of(state, played)
    held = claim is None or isinstance(played, Choose) or claim == share_taken(positions, at)
    unsure = may_be_trimmed(positions.game.ruleset.numbers, state, better)
    sentences = (
        *faults_of(positions, at, better),
        Phrase("reason.played", why=drawbacks[0]) if drawbacks and held else None,
        _difference(positions, at, better),
        Phrase("reason.better.if" if unsure else "reason.better", why=_gains(ours, theirs)),
    )
    return list(filter(None, sentences))


def _gains(ours: list[Phrase], theirs: list[Phrase]) -> Phrase:
    """The facts of the coach's move that the other does not match, if there are any."""
    counts = {fact.key: fact.params["count"] for fact in theirs if fact.key in ("why.group.honey", "why.group.bees")}

    def is_matched(fact: Phrase) -> bool:
        own, other = fact.params.get("count"), counts.get(fact.key)
        return fact in theirs or (isinstance(own, int) and isinstance(other, int) and own < other)

    return joined(([fact for fact in ours if not is_matched(fact)] or ours)[:_MOST_FACTS])


def _difference(positions: Positions, at: int, better: Move) -> Phrase | None:
    theirs = claim_of(positions.states[at], positions.moves[at])
    if theirs is None or not isinstance(better, Propose | Trim):
        return None
    parts = differences(better.group, theirs)
    return Phrase(f"reason.claim.{'.'.join(parts)}", **parts)


def _of_cuts(positions: Positions, at: int, played: Cut, better: Cut) -> list[Phrase]:
    """A cut is worth the pile that a good rival leaves."""
    moment = positions.moments[at]
    (taken, poor), (_, good) = (_piles_after(positions, at, cut) for cut in (played, better))
    ours, theirs = (of_group(moment, played.seat, pile) for pile in (good, poor))
    name = positions.game.players[moment.play(played).to_move[0]]
    return [
        Phrase("mistake.cut", name=name, taken=describe_group(taken), left=describe_group(poor)),
        Phrase("reason.cut", group=describe_group(good), why=_gains(ours, theirs)),
    ]


def _piles_after(positions: Positions, at: int, cut: Cut) -> tuple[Group, Group]:
    state = state_of(positions.moments[at].play(cut))
    choice = from_core(positions.game.ruleset, best_reply(positions, at, state, state.turn))
    assert isinstance(choice, Choose)
    return piles_of(state, choice)


def _from_trials(positions: Positions, at: int, better: Move) -> Phrase | None:
    """The mover's largest gain this round, or else a rival's largest loss, if it stands out from the noise."""
    config, state = positions.game.ruleset.numbers, positions.states[at]
    targets = [move.target for move in (better, positions.moves[at]) if isinstance(move, Place | Leave)]
    if "branch" in targets and next_round(config, state):
        return None  # one round shows neither what the branch pays nor what the bee would have earned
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
        source = Phrase(f"reason.source.{source_of(SOURCES[gains[:, played.seat].mean(0).argmax()])}")
        return Phrase("reason.trials.own", count=round(means[played.seat]), source=source)
    rivals = [seat for seat in range(len(means)) if seat != played.seat and clear[seat] and means[seat] < 0]
    if not rivals:
        return None
    rival = min(rivals, key=lambda seat: means[seat])
    flower = flower_of(positions, at, better)
    blocks = flower is not None and own_yield(config, flower, state.hand[rival]) > 0
    key = "reason.trials.block" if blocks else "reason.trials.rival"
    return Phrase(key, name=positions.game.players[rival], count=round(-means[rival]))
