"""What can happen from a position, found by playing on through the public API. It shares no code with the coach."""

from functools import cache
from itertools import product

from bzzz import Assign, Choose, Cut, Fist, Group, Leave, Pass, Place, Propose, Roll
from bzzz.events import CombFinished

SHARING = ("propose", "respond", "cut", "choose")


def hands(game):
    return [(player.white, player.yellow, player.lilac) for player in game.position.players]


def parts(hand):
    return list(product(*(range(count + 1) for count in hand)))


def added(*groups):
    return tuple(map(sum, zip(*groups, strict=True)))


def others_may_play(game, seat):
    """All sums of the other seats' fists, with nothing first."""
    return parts(added(*(hand for other, hand in enumerate(hands(game)) if other != seat)))


def flowers_on_show(game):
    ruleset = game.ruleset
    ids = [*(flower.id for flower in ruleset.flowers), *game.position.season]
    return {place: ruleset.flower(each) for place, each in zip(ruleset.flower_places, ids, strict=True) if each}


def payer(game, place):
    """From the tokens played to what that place pays."""
    return _payer(flowers_on_show(game)[place])


@cache
def _payer(flower):
    return cache(lambda total: flower.yield_for(*total))


def after_sharing(game):
    """Nobody trims, and each later player asks for the workers that their hive needs."""
    while game.step in SHARING:
        seat, position = game.to_move[0], game.position
        player = position.players[seat]
        group = Group(workers=min(position.sky.workers, max(0, player.hive - player.workers)))
        moves = {"propose": Propose(seat, group), "cut": Cut(seat, group), "choose": Choose(seat, 1)}
        game = game.play(moves.get(game.step, Pass(seat)))
    return game


def after_work(game, building=False):
    """Everyone passes; or sends to the comb all that they can, until it is finished."""
    while game.step == "work":
        seat = game.to_move[0]
        moves = [Place(seat, origin, "comb") for origin in ("puddle", "hive") if building]
        game = game.play(next((move for move in moves if not game.refusal(move)), Pass(seat)))
        if finished_comb(game):
            break
    return game


def finished_comb(game):
    return any(isinstance(event, CombFinished) for event in game.events)


def openings(game, fist=None):
    """The game once the fists are open, for each set of bees that can find pollen. `fist` is one seat's."""
    if game.step != "fist":
        yield game
        return
    held, seen = hands(game), set()
    payers = [payer(game, place) for place in game.position.flowers]
    # Fists that are closed already are unknown, so they are played again.
    start = (
        next(each for each in game.history() if (each.round, each.step) == (game.round, "fist"))
        if game.position.done
        else game
    )
    own = fist.group[:3] if fist else (0, 0, 0)
    for rest in others_may_play(game, fist.seat if fist else None):
        total = added(own, rest)
        if (paying := tuple(pays(total) > 0 for pays in payers)) not in seen:
            seen.add(paying)
            opened, left = start, rest
            for seat, hand in enumerate(held):
                part = (0, 0, 0) if fist and seat == fist.seat else tuple(map(min, hand, left))
                left = tuple(count - taken for count, taken in zip(left, part, strict=True))
                opened = opened.play(fist if fist and seat == fist.seat else Fist(seat, Group(*part)))
            yield opened


def after_leaving(game, building=False):
    while game.step == "leave":
        moves = list(game.legal_moves())
        wanted = ("hive", "comb" if building else "puddle")
        game = game.play(next(move for move in moves if isinstance(move, Leave) and move.target in wanted))
        if building and finished_comb(game):
            break
    return game


def ends_of_round(game, fist=None):
    """With no more bees placed. Each is a new round, or the end of the game."""
    return [after_leaving(opened) for opened in openings(after_work(after_sharing(game)), fist)]


def comb_can_fill(game):
    """Everyone builds, and the dice and the share-out favour them."""
    if game.step == "roll":
        first, second = map(max, game.ruleset.dice)
        game = game.play(Roll((first, second)))
        game = after_sharing(game.play(Assign(game.to_move[0], min(first, second), max(first, second))))
    if game.over:
        return False
    if game.step == "work" and finished_comb(game := after_work(game, building=True)):
        return True
    ends = (after_leaving(opened, building=True) for opened in openings(game))
    return any(finished_comb(end) or comb_can_fill(end) for end in ends)


def prize_as_it_stands(bees, seat, prizes, ties):
    """By the rulebook's words on majorities."""
    ranking = sorted(set(bees), key=lambda each: (-bees.count(each), bees.index(each)))
    paid = dict(zip(ranking, [*prizes, *[0] * len(ranking)], strict=False))
    equals = [each for each in ranking if bees.count(each) == bees.count(seat)] if ties == "shared" else [seat]
    return sum(paid[each] for each in equals) // len(equals)
