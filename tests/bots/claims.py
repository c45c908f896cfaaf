"""Whether what the coach says of a move is true. A clause that has no check here fails."""

import random
from functools import cached_property

from bzzz import Fist, Group, Pass, Place
from bzzz.coach.facts import facts_of
from bzzz.coach.hints import instruction, reason
from bzzz.events import GroupTaken, Scored
from bzzz.game.base import state_of
from bzzz.game.text.describe import describe_decision, describe_place
from bzzz.locales import LANGUAGES
from tests.bots import play_out
from tests.bots.play_out import added, hands, others_may_play, parts, payer

_TOLD = 16  # groups, where there are more


def check_reason(game, move):
    """Gives the keys of the clauses that it checked: those of the hint, and those that only a review has room for."""
    view, claims = game.view(move.seat), Claims(game, move)
    facts, line = facts_of(view, move), reason(view, move)
    assert all(clause in facts for clause in clauses(line.params["why"]))
    if line.key == "hint.line" and game.step in ("propose", "respond") and not isinstance(move, Pass):
        assert not move.group or claims.after.step != "respond", "it can still be trimmed"
    for fact in facts:
        assert claims.holds(fact), f"false: {fact} ({move} at move {len(game.moves)} of {game.ruleset.name})"
    return {fact.key for fact in facts}


def check_words(game, seat):
    """No two of the seat's moves read alike, in a hint or in a review."""
    view, rng = game.view(seat), random.Random(len(game.moves))
    few = view.group_bounds() is None or view.count_moves() <= _TOLD
    moves = set(view.legal_moves()) if few else {view.sample_move(rng) for _ in range(_TOLD)}
    hints = [instruction(view, move) for move in moves]
    decisions = [describe_decision(game.ruleset, game.players, state_of(game), move) for move in moves]
    for phrases in (hints, decisions):
        for language in LANGUAGES:
            assert len({phrase.say(language) for phrase in phrases}) == len(moves), sorted(map(str, phrases))


def clauses(phrase):
    return [phrase.params["first"], *clauses(phrase.params["second"])] if phrase.key == "why.both" else [phrase]


def group_in(phrase):
    return Group(
        **{token.key.removeprefix("token."): token.params["count"] for token in phrase.params.get("tokens", ())}
    )


def without(whole, part):
    return Group(*(count - taken for count, taken in zip(whole, part, strict=True)))


def workers_at_hand(player):
    return min(player.hive, player.workers)


class Claims:
    """A method for each clause, which takes its parameters."""

    def __init__(self, game, move, seat=None):
        """The clauses are about `seat`, if that is not the mover."""
        self.game, self.move, self.seat = game, move, move.seat if seat is None else seat
        self.before, self.after = game.position, game.play(move)
        self.player = self.before.players[self.seat]

    def holds(self, fact):
        return getattr(self, fact.key.removeprefix("why.").replace(".", "_"))(**fact.params)

    def _place(self, flower):
        game = self.game
        [place] = [
            each for each in game.ruleset.flower_places if describe_place(game.ruleset, state_of(game), each) == flower
        ]
        return place

    def _scored(self, *sources):
        events = [event for event in self.after.events if isinstance(event, Scored)]
        return sum(event.points for event in events if event.seat == self.seat and event.source in sources)

    # The end of the game

    @cached_property
    def _ends(self):
        if isinstance(self.move, Fist):
            return play_out.ends_of_round(self.game, self.move)
        return play_out.ends_of_round(self.after)

    def _next(self, later):
        if later.key == "why.next.maybe":
            return any(not end.over for end in self._ends)
        position, open_cards = self.after.position, 0
        if position.step == "work" or position.step in play_out.SHARING:
            open_cards = len(
                set(self.game.ruleset.flower_places[len(self.game.ruleset.flowers) :]) - set(position.flowers)
            )
        return all(not end.over and end.position.deck >= open_cards for end in self._ends)

    def last(self):
        return all(end.over for end in self._ends)

    # The dice

    @cached_property
    def _unpaid_bees(self):
        return [player.hive - workers_at_hand(player) for player in self.before.players]

    def assign_same(self):
        return len(set(self.before.dice)) == 1

    def assign_workers(self):
        return self.after.position.sky.workers > self.after.position.sky.honey

    def assign_needed(self, count):
        return self.assign_workers() and sum(self._unpaid_bees) == count

    def assign_honey(self):
        return self.after.position.sky.workers < self.after.position.sky.honey

    def assign_starve(self):
        return self.assign_honey() and self._unpaid_bees[self.seat] == 0

    # The share-out

    @cached_property
    def _untrimmed(self):
        game = self.after
        while game.step == "respond":
            game = game.play(Pass(game.to_move[0]))
        return game

    @cached_property
    def _shared(self):
        return play_out.after_sharing(self._untrimmed)

    @cached_property
    def _taken(self):
        [group] = [
            each.group for each in self._untrimmed.events if isinstance(each, GroupTaken) and each.seat == self.seat
        ]
        return group

    def accept(self, rest, count):
        position = self._untrimmed.position
        waiting = set(range(len(position.players))) - set(position.done)
        return position.sky == group_in(rest) and self.seat in waiting and len(waiting) == count + 1

    def accept_empty(self):
        return self.game.count_moves() == 1

    @cached_property
    def _piles_left(self):
        events = [event for move in self.after.legal_moves() for event in self.after.play(move).events]
        return [event.group for event in events if isinstance(event, GroupTaken) and event.seat == self.seat]

    def cut_least(self, group):
        return all(min(without(pile, group_in(group))) >= 0 for pile in self._piles_left)

    def cut_other(self, group):
        return sorted(self._piles_left) == sorted([self.move.group, group_in(group)])

    def group_bees(self, count):
        return workers_at_hand(self._shared.position.players[self.seat]) - workers_at_hand(self.player) == count

    def group_sure(self, flower, count):
        return self._can_make_sure(self._shared, self._place(flower), count)

    def group_first(self, flower, count):
        places = [move.target for move in self._shared.legal_moves(self.seat) if isinstance(move, Place)]
        return self._place(flower) in places and self.group_sure(flower, count)

    def group_own(self, flower, count):
        return count in map(payer(self.game, self._place(flower)), parts(hands(self._shared)[self.seat]))

    def group_honey(self, count):
        return self._shared.scores[self.seat] - self.player.score == count

    def group_queen(self):
        return self._shared.to_move == (self.seat,)

    def group_spare(self, count, later):
        player = self._shared.position.players[self.seat]
        return player.workers - self.player.workers == count <= player.workers - player.hive and self._next(later)

    def group_tokens(self, group):
        return Group(*hands(self._shared)[self.seat]) == group_in(group)

    def group_idle(self):
        player = self._shared.position.players[self.seat]
        return player.workers == player.puddle == 0

    def group_rest(self, group):
        return without(self.before.sky, self._taken) == group_in(group)

    group_left = group_rest

    # The bees

    def pass_forced(self):
        return list(self.game.legal_moves()) == [self.move]

    pass_last = puddle_last = last

    def pass_workers(self, count, later):
        return all(end.position.players[self.seat].workers == count for end in self._ends) and self._next(later)

    def pass_puddle(self, count, later):
        return self.after.position.players[self.seat].puddle == count and self._next(later)

    def puddle_wait(self):
        game, watched = self.after, False
        while game.to_move != (self.seat,):
            watched |= game.count_moves() > 1
            game = game.play(Pass(game.to_move[0]))
        return watched and any(isinstance(move, Place) and move.origin == "puddle" for move in game.legal_moves())

    def puddle_later(self, later):
        return all(end.position.players[self.seat].puddle for end in self._ends) and self._next(later)

    def home(self, count):
        return self._scored("fixed", "seasonal") == count

    @cached_property
    def _space(self):
        return self.game.ruleset.branch.spaces[len(self.after.position.branch) - 1]

    @cached_property
    def _branch_prize(self):
        branch = self.game.ruleset.branch
        return play_out.prize_as_it_stands(self.after.position.branch, self.seat, branch.prizes, branch.ties)

    def branch(self, count):
        return self._space == count and self.after.position.branch[-1] == self.seat

    def branch_prize(self, prize):
        return self._branch_prize == prize.params["count"] > 0

    def branch_both(self, points, prize):
        return self.branch(points.params["count"]) and self.branch_prize(prize)

    def branch_unpaid(self):
        return self.game.ruleset.branch.prizes and self._branch_prize == self._space == 0

    @cached_property
    def _combs(self):
        """The one under construction, and any after it."""
        comb = self.game.ruleset.comb
        combs = [comb, *comb.later]
        combs += combs[-1:] * (self.before.combs_finished + 1) if comb.last == "repeats" else []
        return combs[self.before.combs_finished :]

    @cached_property
    def _comb_prize(self):
        bees, ties = self.after.position.comb, self.game.ruleset.comb.ties
        return play_out.prize_as_it_stands(bees, self.seat, self._combs[0].prizes, ties)

    @cached_property
    def _comb_can_pay(self):
        return self.game.ruleset.comb.unfinished == "pays" or play_out.comb_can_fill(self.after)

    def comb_finish(self, count):
        return play_out.finished_comb(self.after) and self._scored("comb") == count

    def comb_finish_unpaid(self):
        return self.comb_finish(0)

    def comb_finish_anew(self):
        return self.comb_finish(0) and len(self._combs) > 1 and (self.after.step == "work" or not self.last())

    def comb_join(self, prize, count):
        lacking = self._combs[0].cells - len(self.after.position.comb)
        return (self._comb_prize, lacking) == (prize.params["count"], count) and self._comb_can_pay

    def comb_back(self):
        sent = isinstance(self.move, Place) and self.move.origin == "hive"
        home = self.player.hive - sent + self.before.comb.count(self.seat) + 1
        return self.after.position.players[self.seat].hive == home and not self.last()

    def comb_back_later(self):
        return self.seat in self.after.position.comb and self._comb_can_pay and not self.last()

    def comb_pays(self, count):
        return self.game.ruleset.comb.unfinished == "pays" and self._comb_prize == count

    def comb_behind(self):
        return self._comb_prize == 0 and self._comb_can_pay

    def comb_stuck(self):
        return not play_out.finished_comb(self.after) and not self._comb_can_pay

    # The flowers

    def _can_make_sure(self, game, place, count):
        pays, others = payer(game, place), others_may_play(game, self.seat)
        return any(all(pays(added(fist, rest)) >= count for rest in others) for fist in parts(hands(game)[self.seat]))

    def yields(self, place):
        return list(map(payer(self.game, place), parts(added(*hands(self.game)))))

    def own_yields(self):
        return list(map(payer(self.game, self.move.target), parts(hands(self.game)[self.seat])))

    def flower_sure(self, count):
        return self._can_make_sure(self.game, self.move.target, count)

    def flower_own(self, count):
        return count in self.own_yields() and not self.flower_sure(count)

    def flower_others(self, count):
        return not any(self.own_yields()) and max(self.yields(self.move.target)) == count

    def flower_never(self):
        return not any(self.yields(self.move.target))

    def flower_clash(self, flower):
        other = self._place(flower)
        both = zip(self.yields(self.move.target), self.yields(other), strict=True)
        return self.before.flowers[other] == self.seat and not any(map(all, both))

    def flower_ends(self):
        opened = play_out.openings(play_out.after_work(self.after))
        harvested = [each for each in opened if each.position.yields[self.move.target]]
        return harvested and all(play_out.after_leaving(each).over for each in harvested)

    # The fist

    def _paid(self, place, fist):
        pays = payer(self.game, place)
        return [pays(added(fist[:3], rest)) for rest in others_may_play(self.game, self.seat)]

    @cached_property
    def _pollen(self):
        """For each sum of the others' fists."""
        own = [self._paid(place, self.move.group) for place, seat in self.before.flowers.items() if seat == self.seat]
        return list(map(sum, zip(*own, strict=True)))

    def fist_forced(self):
        return self.game.count_moves(self.seat) == 1

    def fist_no_bee(self):
        return self.seat not in self.before.flowers.values()

    def fist_sure(self, count):
        return min(self._pollen) == count

    def fist_alone(self, count):
        return self._pollen[0] == count

    def fist_between(self, count, least):
        return self.fist_alone(count) and self.fist_sure(least)

    def fist_others(self, count):
        return self.fist_alone(0) and max(self._pollen) == count

    def fist_dry(self):
        return max(self._pollen) == 0

    def fist_spoils(self, name, flower):
        place = self._place(flower)
        owner, pairs = (
            self.before.flowers[place],
            zip(self._paid(place, Group()), self._paid(place, self.move.group), strict=True),
        )
        return owner != self.seat and self.game.players[owner] == name and any(was and not now for was, now in pairs)

    def fist_stops(self, name, flower):
        return self.fist_spoils(name, flower) and not any(self._paid(self._place(flower), self.move.group))

    def fist_keep(self, group, later):
        return all(Group(*hands(end)[self.seat]) == group_in(group) for end in self._ends) and self._next(later)
