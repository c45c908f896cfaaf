"""Whether what a review says of two moves, and of a whole game, is true. A sentence that has no check here fails."""

from collections import Counter

from bzzz import Choose, Cut, Pass, Place, Trim
from bzzz.coach.mistakes import contrast
from bzzz.events import GroupTaken, Scored
from tests.bots import play_out
from tests.bots.claims import Claims, clauses, group_in, without


def check_contrast(positions, at, better):
    """Gives the keys of the sentences that it checked."""
    claims, sentences = Contrast(positions.moments[at:], positions.moves[at:], better), contrast(positions, at, better)
    for sentence in sentences:
        assert getattr(claims, sentence.key.replace(".", "_"))(**sentence.params), f"false: {sentence} (move {at})"
    return {sentence.key for sentence in sentences}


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


def check_summaries(game, findings):
    """The points add up, and every decision that a summary names is one of those shown."""
    points = [Counter() for _ in game.players]
    for event in (event for moment in game.history() for event in moment.events if isinstance(event, Scored)):
        points[event.seat][{"fixed": "flowers", "seasonal": "flowers"}.get(event.source, event.source)] += event.points
    assert [Counter(each) for each in findings.points] == points
    assert tuple(each.total() for each in points) == tuple(game.scores)
    for seat, (summary, decisions) in enumerate(zip(findings.summary, findings.decisions, strict=True)):
        said = {sentence.key: sentence.params for sentence in summary}
        for gaps in (params for key, params in said.items() if key.startswith("summary.gaps")):
            rival = game.players.index(gaps["name"])
            for side, ahead, behind in (("more", seat, rival), ("less", rival, seat)):
                parts = [each.params for each in gaps.get(side, ())]
                told = {part["source"].key.removeprefix("reason.source."): part["count"] for part in parts}
                assert told == points[ahead] - points[behind]
        clear = {number for number, each in enumerate(decisions, 1) if not each.within_noise}
        examples = set(said["summary.examples"]["numbers"]) if "summary.habit" in said else set()
        assert examples <= clear
        assert sum(decisions[each - 1].loss for each in examples) >= max([0, *(decisions[n - 1].loss for n in clear)])
        for number in said.get("summary.cause.own.shown", {}).get("numbers", ()):
            assert decisions[number - 1].round == said["summary.fell"]["round"]
