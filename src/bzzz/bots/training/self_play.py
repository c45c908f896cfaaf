"""Plays games in which every seat searches, and what they teach the network (expert iteration)."""

from dataclasses import dataclass
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bzzz.bots.hard.bee_policy import bee_move, bee_targets, is_forced, play_on
from bzzz.bots.hard.expansion import Search, add_edges, prepare
from bzzz.bots.hard.fists import draw_fists, open_fists, solve_fists
from bzzz.bots.hard.inputs import first_seat
from bzzz.bots.hard.network import evaluate, target_gain
from bzzz.bots.hard.search import Workspace, begin_search, halve, pick, pick_fist, width_for
from bzzz.bots.hard.tree import NONE
from bzzz.bots.hard.value import Value, slope, utility
from bzzz.bots.runtime.intrinsics import compiled
from bzzz.bots.runtime.move_list import add_new
from bzzz.bots.runtime.structs import copy_into, floats, nested
from bzzz.rules import Move, Rng, RuleConfig, Secrets, State, apply, bitset, deal, jitable, roll, token_group
from bzzz.rules.constants import CUT, FIST, HIVE, LEAVE, MAX_PLAYERS, NOBODY, OVER, PASS, PROPOSE, ROLL, TOKENS, WORK
from bzzz.rules.rng import below, bits, random_part, uniform
from bzzz.rules.state import zeros
from bzzz.rules.turn_order import not_done
from bzzz.rules.what_if import suppose_taken

Structs: TypeAlias = NDArray[np.void]

PROBES: Final = 8
TARGETS: Final = HIVE + 1
_LAMBDA: Final = 0.96
_FISTS_AVERAGED: Final = 12
# In trips. Some seats play carelessly, so that the positions of weak players' games are met too.
_TEMPERATURE: Final = 0.04
_CARELESS_TEMPERATURE: Final = 0.5
_CARELESS_SEATS: Final = 0.1
_WITH_SEARCHER: Final = 0.75  # of the games. In them, the other seats make naive moves as often as it expects


@dataclass(slots=True)
class Sample:
    state: State = nested(State)
    ruleset: int = 0
    first_seat: int = 0
    searcher: int = 0
    evaluated: int = 0  # 1 if the network is ever asked about such a position
    value: Value = nested(Value)  # by the search, and once the game is over, the target
    chosen: Value = nested(Value)  # of the move that was made
    rounds: int = 0  # that followed
    tried: int = 0  # the set of targets for a bee that the search tried
    target_gain: list[float] = floats(TARGETS)
    # Groups that a waiting seat was handed, and what it gained.
    taker: list[int] = zeros(PROBES)
    group: list[int] = zeros(PROBES)
    group_gain: list[float] = floats(PROBES)


@dataclass(slots=True)
class Table:
    state: State = nested(State)
    secrets: Secrets = nested(Secrets)
    rng: Rng = nested(Rng)
    temperature: list[float] = floats(MAX_PLAYERS)


@compiled
def play_game(rulesets: Structs, players: int, budget: int, tables: Structs, workspaces: Structs, out: Structs) -> int:
    """Plays a game into `out`, and returns the number of samples. A game that outgrows `out` is cut short."""
    config, table, workspace = rulesets[0], tables[0], workspaces[0]
    state, net, seed, size, opened = table.state, workspace.search.net, bits(table.rng), 0, False
    deal(config, state, table.secrets, players, seed)
    searcher = below(table.rng, players) if uniform(table.rng) < _WITH_SEARCHER else NOBODY
    for seat in range(players):
        table.temperature[seat] = _TEMPERATURE
        if uniform(table.rng) < _CARELESS_SEATS:
            table.temperature[seat] += _CARELESS_TEMPERATURE * uniform(table.rng)
    while state.step != OVER and size < len(out):
        step, forced = state.step, is_forced(config, state)
        if forced and not opened:
            play_on(config, state, table.secrets, bee_move(state, bitset.nth(bee_targets(config, state), 0)))
            continue
        sample, size, opened = out[size], size + 1, step == FIST
        copy_into(sample.state, state)
        sample.first_seat, sample.searcher, sample.tried = first_seat(state), searcher, 0
        sample.evaluated = step == ROLL or step == PROPOSE or step == CUT or step >= WORK
        prepare(config, state, workspace.search, searcher)
        if step == FIST:
            _play_fists(config, table, workspace, budget, sample)
        elif step == ROLL or forced:
            evaluate(config, state, net)
            copy_into(sample.value, net.value)
            copy_into(sample.chosen, net.value)
            if step == ROLL:
                apply(config, state, table.secrets, roll(config, state, seed), None)
        else:
            apply(config, state, table.secrets, _search(config, table, workspace, budget, sample), None)
    evaluate(config, state, net)
    # Each target adds up what the later searches found, less what each expected of the move that was made.
    # So neither a careless move nor the luck of the fists counts against a position.
    later = net.value
    for index in range(size - 1, -1, -1):
        sample = out[index]
        sample.rounds = state.round - sample.state.round
        for seat in range(players):
            sample.value.chance[seat] += _LAMBDA * (later.chance[seat] - sample.chosen.chance[seat])
            sample.value.lead[seat] += _LAMBDA * (later.lead[seat] - sample.chosen.lead[seat])
        copy_into(later, sample.value)
    return size


@jitable
def _search(config: RuleConfig, table: Table, workspace: Workspace, budget: int, sample: Sample) -> Move:
    state, rng, search, temperature = table.state, table.rng, workspace.search, table.temperature[table.state.turn]
    tree, bees = search.tree, state.step == WORK or state.step == LEAVE
    begin_search(config, state, search, rng, width_for(budget, 0.0), 0.0)
    if bees:
        targets = bee_targets(config, state)
        target = bitset.nth(targets, below(rng, bitset.size(targets)))  # or a misjudged one would never be tried
        add_new(search.moves, bee_move(state, target), target_gain(search.net, target))
    root = tree.node[0]
    add_edges(config, search, root)
    halve(config, state, workspace, min(budget, 4 * root.edges))
    picked = pick(workspace, temperature, rng)
    for index in range(root.edges):
        if tree.edge[index].naive and uniform(rng) < tree.edge[index].naive:
            picked = index
    chosen = tree.edge[picked]
    copy_into(sample.value, root.value)
    copy_into(sample.chosen, root.value if chosen.child == NONE else tree.node[chosen.child].value)
    for index in range(root.edges if bees else 0):
        edge = tree.edge[index]
        target = HIVE if edge.kind == PASS else edge.second
        sample.tried |= bitset.only(target)
        sample.target_gain[target] = edge.gain
    if state.step == PROPOSE or state.step == CUT:
        _probe_groups(config, state, search, rng, sample)
    return Move(chosen.kind, state.turn, chosen.first, chosen.second)


@jitable
def _probe_groups(config: RuleConfig, state: State, search: Search, rng: Rng, sample: Sample) -> None:
    root, waiting = search.tree.node[0], not_done(state)
    for probe in range(PROBES):
        seat = state.turn if below(rng, 4) == 0 else bitset.nth(waiting, below(rng, bitset.size(waiting)))
        group, anyhow = search.tree.edge[below(rng, root.edges)].first, random_part(rng, state.sky)
        if state.step == CUT and below(rng, 2):
            group = state.sky - group
        for token in range(TOKENS):
            if below(rng, TOKENS) == 0:
                group += token_group.of(token, token_group.count(anyhow, token) - token_group.count(group, token))
        copy_into(search.state, state)
        play_on(config, search.state, search.secrets, suppose_taken(config, search.state, seat, group))
        evaluate(config, search.state, search.net)
        gain = utility(search.net.value, seat) - utility(root.value, seat)
        sample.taker[probe], sample.group[probe] = seat, group
        sample.group_gain[probe] = gain / slope(root.base, seat, state.players)


@jitable
def _play_fists(config: RuleConfig, table: Table, workspace: Workspace, budget: int, sample: Sample) -> None:
    state, search, fists, found = table.state, workspace.search, workspace.fists, workspace.search.net.value
    solve_fists(config, state, search, fists, 2 * budget, sample.searcher)
    for seat in range(state.players):
        sample.value.chance[seat] = sample.value.lead[seat] = 0.0
    for _ in range(_FISTS_AVERAGED):
        open_fists(config, search, fists, draw_fists(fists, table.rng))
        for seat in range(state.players):
            sample.value.chance[seat] += found.chance[seat] / _FISTS_AVERAGED
            sample.value.lead[seat] += found.lead[seat] / _FISTS_AVERAGED
    played = draw_fists(fists, table.rng)
    for seat in range(state.players):
        if table.temperature[seat] > _TEMPERATURE:
            careless = pick_fist(fists, seat, table.temperature[seat], table.rng)
            played, fists.fist[seat] = played + careless - fists.fist[seat], careless
    open_fists(config, search, fists, played)
    copy_into(sample.chosen, found)
    for seat in range(state.players):
        apply(config, state, table.secrets, Move(FIST, seat, fists.fist[seat], 0), None)
