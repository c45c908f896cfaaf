"""Whether what a review says of two moves, and of a whole game, is true. A sentence that has no check here fails."""

from collections import Counter
from itertools import pairwise

from bzzz import Assign, Choose, Cut, Fist, Leave, Pass, Place, Trim
from bzzz.coach.mistakes import why_better
from bzzz.coach.summary import habit_of
from bzzz.events import CardDrawn, GroupTaken, Scored
from bzzz.game.convert import to_core
from tests.bots import play_out
from tests.bots.claims import Claims, clauses, group_in, without
from tests.bots.play_out import added, hands, others_may_play, parts, payer


def check_contrast(positions, at, better):
    """Checks all that a review would say of these two moves, and returns the keys of those sentences."""
    moments, moves = positions.moments[at:], positions.moves[at:]
    keys = check_sentences(Contrast(moments, moves, better), *why_better(positions, at, better))
    if habit := habit_of(positions, at, to_core(positions.game.ruleset, better)):
        keys.add(Advice(moments, moves, better).check(f"habit.{habit}"))
    return keys


def check_sentences(claims, *phrases):
    sentences = [sentence for phrase in phrases if phrase for sentence in _sentences(phrase)]
    for sentence in sentences:
        true = getattr(claims, sentence.key.replace(".", "_"))(**sentence.params)
        assert true, f"false: {sentence} (move {len(claims.game.moves)})"
    return {sentence.key for sentence in sentences}


def _sentences(phrase):
    return [phrase.params["first"], *_sentences(phrase.params["second"])] if phrase.key == "reason.then" else [phrase]


class Contrast:
    """A method for each sentence. The moments and the moves are the record's, from the decision on."""

    def __init__(self, moments, moves, better):
        self.game, self.moves, self.move, self.better = moments[0], moves, moves[0], better
        self.moments, self.played, self.seat = moments, Claims(moments[0], moves[0]), better.seat

    def reason_played(self, why):
        return self.played.holds(why)

    def reason_better(self, why):
        return all(map(Claims(self.game, self.better).holds, clauses(why)))

    reason_better_if = reason_better

    # The figures of the trials are estimates, so what is checked is that the rules leave room for them.

    def reason_trials_mixed(self, count):
        return count >= 1

    def reason_trials_own(self, count, source):
        position, ruleset = self.game.position, self.game.ruleset
        if source.key == "reason.source.honey":
            return count >= 1 and self.game.step in ("assign", *play_out.SHARING)
        if source.key == "reason.source.branch":
            has_room = len(position.branch) < len(ruleset.branch.spaces)
            return count >= 1 and has_room and all(end.over for end in play_out.ends_of_round(self._sharing))
        closed = ruleset.comb.last == "closes" and position.combs_finished > len(ruleset.comb.later)
        return count >= 1 and not (source.key == "reason.source.comb" and closed)

    @property
    def _sharing(self):
        return self.played.after if self.game.step == "assign" else self.game

    def reason_trials_rival(self, name, count):
        return count >= 1 and self.game.players.index(name) != self.seat

    def reason_trials_block(self, name, count):
        suits = any(map(payer(self.game, self.better.target), parts(hands(self.game)[self.game.players.index(name)])))
        return suits and self.reason_trials_rival(name, count)

    def _differ(self, one, other, more=None, less=None):
        more, less = (group_in(each) if each else (0,) * len(one) for each in (more, less))
        return without(one, more) == without(other, less)

    def reason_claim_more_less(self, **parts):
        return self._differ(self.better.group, self.move.group, **parts)

    def mistake_fist_more_less(self, **parts):
        return self._differ(self.move.group, self.better.group, **parts)

    reason_claim_more = reason_claim_less = reason_claim_more_less
    mistake_fist_more = mistake_fist_less = mistake_fist_more_less

    def _share(self, moments):
        taken = (event for moment in moments for event in moment.events if isinstance(event, GroupTaken))
        return next(event.group for event in taken if event.seat == self.seat)

    def mistake_trim(self):
        return isinstance(self.move, Trim) and self._share(self.moments[1:]) == self.move.group

    def mistake_trimmed(self, group):
        return self.move.group != self._share(self.moments[1:]) == group_in(group)

    def mistake_accepted(self, group):
        return isinstance(self.move, Pass) and self._share(self.moments[1:]) == group_in(group)

    def _choice_that_leaves(self, cut: Cut, group):
        game = self.game.play(cut)
        choices = (Choose(game.to_move[0], pile) for pile in (0, 1))
        return game, next(move for move in choices if self._share([game.play(move)]) == group_in(group))

    def mistake_cut(self, name, taken, left):
        game, choice = self._choice_that_leaves(self.move, left)
        return game.players[choice.seat] == name and without(self.game.position.sky, group_in(left)) == group_in(taken)

    def reason_cut(self, group, why):
        return all(map(Claims(*self._choice_that_leaves(self.better, group), self.seat).holds, clauses(why)))

    def mistake_pass(self):
        return isinstance(self.move, Pass) and any(isinstance(move, Place) for move in self.game.legal_moves())

    def mistake_worker(self):
        return self.played.after.position.players[self.seat].workers == self.played.player.workers - 1

    def mistake_puddle(self):
        return self.move.target == "puddle"

    def mistake_comb(self):
        waits = self.move.target == "comb" and not play_out.finished_comb(self.played.after)
        return waits and self.game.ruleset.comb.unfinished != "pays"

    def mistake_comb_finish(self, name, count):
        rival = self.game.players.index(name)
        return rival != self.seat and Claims(self.game, self.move, rival).comb_finish(count)

    def mistake_left(self, name):
        position = next(each.position for each in self.moments if each.step != "work" or each is self.moments[-1])
        return self.seat != position.flowers[self.better.target] == self.game.players.index(name)

    def mistake_flower_poor(self, count):
        return max(self.played.yields(self.move.target)) == count

    def mistake_flower_own(self):
        return not self.played.flower_sure(1)

    def mistake_flower_others(self):
        return not any(self.played.own_yields())


class Advice(Contrast):
    """Has a method for each habit, which says whether only the coach's move follows its advice."""

    def check(self, key):
        holds = getattr(self, key.removeprefix("habit.").replace(".", "_"))()
        assert holds, f"{key} does not fit {self.move} against {self.better} (move {len(self.game.moves)})"
        return key

    def _need(self, seat):
        player = self.game.position.players[seat]
        return max(0, player.hive - player.workers)

    def dice_workers(self):
        return isinstance(self.move, Assign) and self.better.workers > self.move.workers

    def dice_honey(self):
        rivals = [self._need(seat) for seat in range(len(self.game.players)) if seat != self.seat]
        return self.better.honey > self.move.honey and self._need(self.seat) < sum(rivals) / len(rivals)

    def _even(self, count):
        return count / (len(self.game.players) - len(self.game.position.done))

    def _claim(self, move):
        return self._share([self.game.play(move)]) if isinstance(move, Choose) else move.group

    def trim_workers(self):
        more = self.better.group.workers > self._even(self.game.position.sky.workers)
        return isinstance(self.move, Pass) and more and self._need(self.seat)

    def trim_tokens(self):
        return isinstance(self.move, Pass) and sum(self.better.group) > self._even(sum(self.game.position.sky))

    def accept_workers(self):
        enough = min(self._need(self.seat), self._even(self.game.position.sky.workers))
        return isinstance(self.better, Pass) and self.move.group.workers < enough

    def accept_tokens(self):
        return isinstance(self.better, Pass) and sum(self.move.group) < self._even(sum(self.game.position.sky))

    def ask_less(self):
        return sum(self.better.group) < sum(self.move.group) and self._share(self.moments[1:]) != self.move.group

    def ask_more(self):
        return min(without(self._claim(self.better), self._claim(self.move))) >= 0

    def take_workers(self):
        return self._claim(self.move).workers < min(self._claim(self.better).workers, self._need(self.seat))

    def take_honey(self):
        return self._claim(self.better).honey > self._claim(self.move).honey

    def take_queen(self):
        return self._claim(self.better).queen > self._claim(self.move).queen

    def _own(self, place, hand):
        return max(map(payer(self.game, place), parts(hand)))

    def take_tokens(self):
        ours, theirs = (
            max(
                self._own(place, added(hands(self.game)[self.seat], group[:3]))
                for place in play_out.flowers_on_show(self.game)
            )
            for group in map(self._claim, (self.better, self.move))
        )
        return ours > theirs

    def cut(self):
        return isinstance(self.move, Cut)

    def work(self):
        return isinstance(self.move, Pass) and isinstance(self.better, Place)

    def order(self):
        return isinstance(self.move, Leave) and self.move.origin != self.better.origin

    def puddle_first(self):
        return (self.better.origin, self.move.origin) == ("puddle", "hive")

    def puddle_keep(self):
        return (self.better.origin, self.move.origin) == ("hive", "puddle")

    def _more(self, place):
        return self.better.target == place != self.move.target

    def puddle_more(self):
        return self._more("puddle")

    def branch_more(self):
        return self._more("branch")

    def comb_more(self):
        return self._more("comb")

    def branch_less(self):
        goes_on = any(not end.over for end in play_out.ends_of_round(self.game))
        return self.move.target == "branch" != self.better.target and goes_on

    def flowers_first(self):
        return self.better.target in self.game.ruleset.flower_places and self.move.target in (
            "comb",
            "branch",
            "puddle",
        )

    def _own_yields(self):
        return [self._own(move.target, hands(self.game)[self.seat]) for move in (self.better, self.move)]

    def flower_own(self):
        ours, theirs = self._own_yields()
        return ours > theirs

    def flower_others(self):
        helped = self.better.target not in self.game.ruleset.flower_places or self._own_yields()[0]
        return helped and not any(self.played.own_yields())

    def flower_sure(self):
        better = Claims(self.game, self.better)
        return any(better.flower_sure(count) and not self.played.flower_sure(count) for count in better.own_yields())

    def flower_rivals(self):
        rivals = (hand for seat, hand in enumerate(hands(self.game)) if seat != self.seat)
        return any(self._own(self.better.target, hand) > self._own_yields()[0] for hand in rivals)

    def _pays(self, own, rest=(0, 0, 0)):
        """Returns, for the coach's fist and for the one played, what each of the seat's flowers or its rivals' pays."""
        places = [place for place, seat in self.game.position.flowers.items() if (seat == self.seat) == own]
        totals = (added(move.group[:3], rest) for move in (self.better, self.move))
        return [[payer(self.game, place)(total) for place in places] for total in totals]

    def fist_own(self):
        ours, theirs = map(sum, self._pays(own=True))
        return ours > theirs

    def fist_keep(self):
        ours, theirs = map(sum, self._pays(own=True))
        return ours == theirs and min(without(self.move.group, self.better.group)) >= 0

    def fist_rivals(self):
        pairs = (zip(*self._pays(False, rest), strict=True) for rest in others_may_play(self.game, self.seat))
        return any(theirs and not ours for pair in pairs for ours, theirs in pair)


setattr(Advice, "pass", lambda self: isinstance(self.better, Pass) and isinstance(self.move, Place))


def check_summaries(game, findings):
    """Checks every sentence of a review, and returns the keys of its summaries' sentences."""
    moments, keys = list(game.history()), set()
    points = [Counter() for _ in game.players]
    for event in (event for moment in moments for event in moment.events if isinstance(event, Scored)):
        points[event.seat][{"fixed": "flowers", "seasonal": "flowers"}.get(event.source, event.source)] += event.points
    assert [Counter(each) for each in findings.points] == points
    assert tuple(each.total() for each in points) == tuple(game.scores)
    for seat, sentences in enumerate(findings.summary):
        summary = Summary(moments, findings, points, seat)
        keys |= check_sentences(summary, *sentences)
        for decision in summary.decisions:
            check_sentences(summary.about(Contrast, decision), decision.fault, decision.reason)
    return keys


class Summary:
    """Has a method for each sentence about a whole game. One that names a round is checked before its cause."""

    def __init__(self, moments, findings, points, seat):
        self.game, self.moments, self.points, self.seat = moments[-1], moments, points, seat
        self.chances, self.decisions = [row[seat] for row in findings.chances], findings.decisions[seat]
        self.clear = {number: each for number, each in enumerate(self.decisions, 1) if not each.within_noise}

    def about(self, kind, decision):
        return kind(self.moments[decision.move :], self.game.moves[decision.move :], decision.better_move)

    def _lead_over(self, name):
        scores = self.game.scores
        best = max(score for seat, score in enumerate(scores) if seat != self.seat)
        assert self.game.over and scores[self.game.players.index(name)] == best
        return scores[self.seat] - best

    def summary_won(self, name, count):
        return self._lead_over(name) == count > 0

    def summary_lost(self, name, count):
        return -self._lead_over(name) == count > 0

    def summary_shared(self, name, count):
        return self._lead_over(name) == count == 0

    def summary_unfinished(self, round, chance):
        return not self.game.over and round == self.game.round and abs(chance - 100 * self.chances[-1]) <= 0.5

    def summary_gaps_more_less(self, name, more=(), less=()):
        own, rivals = self.points[self.seat], self.points[self.game.players.index(name)]
        told = [
            {part.params["source"].key.removeprefix("reason.source."): part.params["count"] for part in side}
            for side in (more, less)
        ]
        return told == [own - rivals, rivals - own]

    summary_gaps_more = summary_gaps_less = summary_gaps_more_less

    def _turn(self, sign, number, before, after):
        starts = [*(at for at, moment in enumerate(self.moments) if moment.step == "roll"), len(self.moments) - 1]
        percents = [round(100 * self.chances[at]) for at in starts]
        self.round, self.causes = number, Counter()
        for at in range(starts[number - 1], starts[number]):
            self.causes[self._cause(at)] += sign * (self.chances[at + 1] - self.chances[at])
        furthest = sign * (after - before) == max(sign * (b - a) for a, b in pairwise(percents)) > 0
        return furthest and [before, after] == percents[number - 1 : number + 1]

    def _cause(self, at):
        before = self.moments[at]
        if before.step == "roll" or any(isinstance(event, CardDrawn) for event in self.moments[at + 1].events):
            return "luck"
        return "fists" if before.step == "fist" else "own" if before.to_move == (self.seat,) else "rivals"

    def summary_rose(self, round, before, after):
        return self._turn(1, round, before, after)

    def summary_fell(self, round, before, after):
        return self._turn(-1, round, before, after)

    def _chiefly(self, cause):
        return self.causes[cause] == max(self.causes.values()) > 0

    def _mistakes_then(self):
        return {number: each for number, each in self.clear.items() if each.round == self.round}

    def summary_cause_luck(self):
        return self._chiefly("luck")

    def summary_cause_rivals(self):
        return self._chiefly("rivals")

    def summary_cause_own(self):
        return self._chiefly("own")

    def summary_cause_fists(self):
        return self._chiefly("fists")

    def summary_cause_fists_guess(self):
        lost = sum(each.loss for each in self._mistakes_then().values() if isinstance(each.played_move, Fist))
        return self._chiefly("fists") and lost < self.causes["fists"] / 2

    def summary_cause_fists_erred(self):
        fists = (each for each in self.moments if (each.round, each.step) == (self.round, "fist"))
        return self._chiefly("fists") and next(fists).count_moves(self.seat) > 1

    def summary_cause_own_small(self):
        return self._chiefly("own") and not self._mistakes_then()

    def summary_cause_own_shown(self, count, numbers):
        return self._chiefly("own") and list(numbers) == list(self._mistakes_then()) and count == len(numbers) > 0

    def summary_no_habit(self):
        return not self.clear

    def summary_no_pattern(self):
        return bool(self.clear)

    def summary_habit(self, advice):
        self.advice = advice.key
        return bool(self.clear)

    def summary_examples(self, count, numbers):
        fit = [self.about(Advice, self.clear[number]).check(self.advice) for number in numbers]
        return count == len(fit) > 0
