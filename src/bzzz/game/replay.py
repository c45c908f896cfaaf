"""Turns a game into the entries that a client shows one by one, and can animate without the rules."""

from collections.abc import Iterator
from typing import Any

from bzzz import rules
from bzzz.game.base import state_of
from bzzz.game.convert import to_core
from bzzz.game.game import Game, result_of, secrets_of
from bzzz.game.position import jsonable, pieces_of
from bzzz.locales import Phrase
from bzzz.rules import constants
from bzzz.rules.share_out import answer_order
from bzzz.rules.turn_order import first_from, not_done

# The events after which the same move goes on to shift pieces, so that its last position does not show them.
_SNAPSHOT_EVENTS = (constants.GROUP_TAKEN, constants.COMB_FINISHED)


def entries_of(game: Game) -> Iterator[dict[str, Any]]:
    """Yields the entries that a table would have sent for this game, each with its position."""
    for index, step in enumerate(game.history(), -1):
        events = [event.to_json() for event in step.events] or [game_began(step)]
        entry = {"version": index + 2, "index": index, "events": events, **turn_fields(step)}
        if snapshots := snapshots_of(step):
            entry["snapshots"] = snapshots
        yield {**entry, "position": step.position.to_json()}


def public_record(game: Game) -> dict[str, Any]:
    """Returns the record without the fists that are still closed, and with unseen cards in the ruleset's order."""
    record, position = game.record(), game.position
    seen = record["deck"][: len(record["deck"]) - position.deck]
    unseen = [card.id for card in game.ruleset.cards if card.id not in seen]
    closed = len(position.done) if game.step == "fist" else 0
    return record | {"deck": seen + unseen[: position.deck], "moves": record["moves"][: len(record["moves"]) - closed]}


def game_began(game: Game) -> dict[str, Any]:
    says = Phrase("told.table.game_began", name=game.players[game.position.starter])
    return {"event": "game_began", "says": says.to_json()}


def turn_fields(game: Game) -> dict[str, list[int]]:
    """Returns `order` if the latest move began a proposal, a cut or the work, and `to_answer` during a proposal."""
    config, state, result = game.ruleset.numbers, state_of(game), result_of(game)
    if state.step == constants.RESPOND:
        return {"to_answer": answer_order(config, state)}
    if state.step in (constants.PROPOSE, constants.CUT):
        return {"order": [state.turn, *answer_order(config, state)]}
    if state.step == constants.WORK and result and result.before.step != constants.WORK:
        order = [state.turn]
        while (seat := first_from(order[-1] + 1, not_done(state))) != state.turn:
            order.append(seat)
        return {"order": order}
    return {}


def snapshots_of(game: Game) -> dict[str, dict[str, Any]]:
    """Returns, by the index of an event of the latest move, the pieces that were not yet where the move left them."""
    result, ruleset = result_of(game), game.ruleset
    rows = [row for row in range(result.log.rows) if result.log.event[row] in _SNAPSHOT_EVENTS] if result else []
    if not result or not rows:
        return {}
    # Games keep no states from within a move, so the engine makes the move again.
    state = rules.copied(result.before)
    log = _RecordingLog(state)
    rules.apply(ruleset.numbers, state, rules.copied(secrets_of(game)), to_core(ruleset, result.move), log)
    final, snapshots = pieces_of(ruleset, state), {}
    for row in rows:
        then = pieces_of(ruleset, log.states[row])
        # The move itself is event 0.
        snapshots[str(row + 1)] = {key: jsonable(value) for key, value in then.items() if value != final[key]}
    return snapshots


class _RecordingLog(rules.Log):
    """This log copies the state each time that the rules add a row."""

    def __init__(self, state: rules.State) -> None:
        self._state = state
        self.states: list[rules.State] = []
        super().__init__()

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "rows" and value:
            self.states.append(rules.copied(self._state))
        super().__setattr__(name, value)
