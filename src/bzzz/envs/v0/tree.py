"""Models the game as a tree with explicit chance. A card is picked as it is drawn, so fists are the only secret."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from bzzz import rules
from bzzz.envs.v0.actions import apply_action
from bzzz.envs.v0.encoding import Encoding, Mask, Observation, action_number
from bzzz.envs.v0.observations import own_group
from bzzz.game.convert import from_core
from bzzz.game.errors import IllegalMove
from bzzz.game.record import FORMAT
from bzzz.locales import Phrase
from bzzz.rules import constants


class Chance:
    """Numbers the actions of chance: who starts, which card is turned up, and how the dice fall."""

    def __init__(self, encoding: Encoding) -> None:
        ruleset = encoding.ruleset
        ways = Counter((first, second) for first in ruleset.dice[0] for second in ruleset.dice[1])
        self.rolls = sorted(ways)
        self.first_card, self.first_roll = encoding.players, encoding.players + len(ruleset.cards)
        self.roll_odds = {self.first_roll + index: ways[roll] / ways.total() for index, roll in enumerate(self.rolls)}
        self.names = (
            *(f"start {seat}" for seat in range(encoding.players)),
            *(f"card {card.id}" for card in ruleset.cards),
            *(f"roll {first} {second}" for first, second in self.rolls),
        )


@dataclass(frozen=True)
class Node:
    """A node is immutable, so that a search clones a state at no cost."""

    encoding: Encoding
    chance: Chance
    start: int = constants.NOBODY
    cards: tuple[int, ...] = ()  # those turned up so far
    state: rules.State = field(default_factory=rules.State)  # blank until the game is set up
    fists: tuple[int, ...] = (0,) * constants.MAX_PLAYERS
    draft: int = 0
    harvest: rules.Move | None = None  # a move that waits for chance to turn up its card
    moves: tuple[rules.Move, ...] = ()
    public: str = ""  # the actions that everyone has seen, a line each
    hidden: tuple[tuple[int, int], ...] = ()  # the seats and actions of the fists that have not opened

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def over(self) -> bool:
        return self.state.step == constants.OVER

    @cached_property
    def seat(self) -> int:
        """Returns the seat that acts, or NOBODY where chance does or the game is over."""
        return self.state.turn if rules.to_move(self.state) and not self.harvest else constants.NOBODY

    @cached_property
    def mask(self) -> Mask:
        return self.encoding._mask(self.state, self.seat, self.draft)

    def odds(self) -> dict[int, float]:
        """Returns the probability of each action that chance can take here."""
        if self.start == constants.NOBODY:
            return dict.fromkeys(range(self.encoding.players), 1 / self.encoding.players)
        if self.harvest or not self.state.players:
            unseen = self._unseen()
            return {self.chance.first_card + card: 1 / len(unseen) for card in unseen}
        return self.chance.roll_odds if self.state.step == constants.ROLL else {}

    def after(self, action: int) -> Self:
        if self.seat == constants.NOBODY:
            return self._after_chance(action_number(action))
        encoding = self.encoding
        action = encoding._checked(action, self.mask)
        draft, move = apply_action(
            encoding.ruleset.numbers, encoding._action_offsets, self.state, self.seat, self.draft, action
        )
        if self.state.step == constants.FIST:
            node = replace(self, draft=draft, hidden=(*self.hidden, (self.seat, action)))
        else:
            node = replace(self, draft=draft, public=self.public + self._line(self.seat, action))
        return node if draft else node._played(move)

    def known_to(self, seat: int | None) -> str:
        """Lists every action so far, with a ? for those hidden from this seat. None sees them all."""
        lines = (self._line(*each) if seat in (each[0], None) else f"{each[0]}: ?\n" for each in self.hidden)
        return self.public + "".join(lines)

    def observation(self, seat: int) -> Observation:
        if not self.state.players:
            return np.zeros_like(self.encoding.high)
        return self.encoding._observation(self.state, seat, own_group(self.state, seat, self.draft, self.fists[seat]))

    def record(self) -> dict[str, Any]:
        """Returns the record, whose deck ends with the undrawn cards in the ruleset's order."""
        if not self.state.players:
            raise RuntimeError("a game has no record until chance has picked its starter and its first cards")
        ruleset = self.encoding.ruleset
        return {
            "format": FORMAT,
            "ruleset": ruleset.to_json(),
            "players": [f"player_{seat}" for seat in range(self.encoding.players)],
            "start": self.start,
            "deck": [ruleset.cards[card].id for card in (*self.cards, *self._unseen())][: ruleset.season.in_play],
            "moves": [from_core(ruleset, move).to_json() for move in self.moves],
        }

    def _after_chance(self, action: int) -> Self:
        if action not in self.odds():
            raise IllegalMove("illegal_action", Phrase("env.no_such_outcome", action=action))
        chance, config = self.chance, self.encoding.ruleset.numbers
        node = replace(self, public=f"{self.public}{chance.names[action]}\n")
        if action < chance.first_card:
            return replace(node, start=action)
        if action >= chance.first_roll:
            return node._played(rules.Move(constants.ROLL, constants.NOBODY, *chance.rolls[action - chance.first_roll]))
        node = replace(node, cards=(*self.cards, action - chance.first_card))
        if node.harvest:
            return node._played(node.harvest)
        if len(node.cards) < config.face_up:
            return node
        state = rules.State()
        rules.set_up(config, state, node._secrets(), self.encoding.players, self.start)
        return replace(node, state=state)

    def _played(self, move: rules.Move) -> Self:
        config, state, secrets = self.encoding.ruleset.numbers, rules.copied(self.state), self._secrets()
        rules.apply(config, state, secrets, move, None)
        if config.in_play - state.deck > len(self.cards):
            return replace(self, harvest=move)
        public, hidden = (self.public, self.hidden) if state.step == constants.FIST else (self.known_to(None), ())
        moves, fists = (*self.moves, move), tuple(secrets.fists)
        return replace(self, state=state, fists=fists, harvest=None, moves=moves, public=public, hidden=hidden)

    def _secrets(self) -> rules.Secrets:
        """Makes secrets with any card on top of the deck. A move that draws it is made again once chance has picked."""
        return rules.Secrets([*self.cards, 0], list(self.fists))

    def _unseen(self) -> list[int]:
        return [card for card in range(len(self.encoding.ruleset.cards)) if card not in self.cards]

    def _line(self, seat: int, action: int) -> str:
        return f"{seat}: {self.encoding.actions[action]}\n"
