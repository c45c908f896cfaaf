"""Works out the layers of `hard/network.py` for a whole batch, and how wrong they are. Autograd gives the gradients."""

from collections.abc import Callable
from typing import Any, NamedTuple

import autograd.numpy as anp
import numpy as np
from autograd import make_vjp
from autograd.extend import defvjp, primitive
from autograd.tracer import getval

from bzzz.bots.hard.inputs import OPEN, OWN, PRESENT
from bzzz.bots.hard.network import ALL_FLOWERS_SCALE, BIAS, GAIN, LEAST_SHARPNESS, PLACES, ROUNDS, SHARPNESS
from bzzz.bots.hard.weights import SHAPES, Layers
from bzzz.bots.training.batches import Batch

_IMPORTANCE = {"chance": 1.0, "lead": 1.0, "rounds": 0.1, "bees": 0.25, "shares": 0.7}
_BEE_TEMPERATURE = 0.25  # trips
_ROUNDS_SCALE = 4
_OUTLIER = 1.0  # trips


class Outputs(NamedTuple):
    lead: Any
    logit: Any
    rounds: Any
    target_gain: Any
    group_gain: Any


def first_weights(generator: np.random.Generator) -> Layers:
    """Returns weights that predict next to nothing, so that the first games are played for the points in sight."""
    scales = {name: 0.01 if "output" in name else 0.8 / np.sqrt(shape[0]) for name, shape in SHAPES.items()}
    return {name: generator.normal(0, scales[name], shape).astype(np.float32) for name, shape in SHAPES.items()}


_primitive: Callable[[Callable[..., Any]], Callable[..., Any]] = primitive


# Autograd's own maximum and indexing take several times as long, and the first turns to double precision.
@_primitive
def _relu(sums: Any) -> Any:
    return np.maximum(sums, 0)


@_primitive
def _best(flowers: Any) -> Any:
    return flowers.max(2)


@_primitive
def _part(whole: Any, index: Any) -> Any:
    return whole[index]


def _to_the_best(gradient: Any, best: Any, flowers: Any) -> Any:
    chosen = (flowers == _each(best)).astype(np.float32)
    return chosen * _each(gradient / chosen.sum(2))


def _spread(gradient: Any, whole: Any, index: Any) -> Any:
    spread = np.zeros_like(whole)
    spread[index] = gradient
    return spread


defvjp(_relu, lambda found, _: lambda gradient: gradient * (found > 0))
defvjp(_best, lambda best, flowers: lambda gradient: _to_the_best(gradient, best, flowers))
defvjp(_part, lambda _, whole, index: lambda gradient: _spread(gradient, whole, index))


def _dense(inputs: Any, weights: Any) -> Any:
    *outer, columns = inputs.shape
    return anp.reshape(anp.matmul(anp.reshape(inputs, (-1, columns)), weights), (*outer, weights.shape[1]))


def _each(row: Any) -> Any:
    """Adds an axis, so that one row serves each seat, flower or token."""
    return anp.expand_dims(row, -2)


def forward(weights: Any, batch: Batch) -> Outputs:
    size, players, _, _ = batch.flowers.shape
    flowers = _relu(_dense(batch.flowers, weights["flower"]))
    joins = np.stack([batch.flowers[..., OWN], batch.flowers[..., PRESENT] * ALL_FLOWERS_SCALE], 2)
    sums, best = anp.matmul(joins, flowers), _best(flowers * batch.flowers[..., OPEN, None])
    summaries = anp.concatenate([_part(sums, np.s_[:, :, 0]), best, _part(sums, np.s_[:, :, 1])], 2)
    wide = _dense(batch.seats, weights["seat"]) + _dense(summaries, weights["summaries"])
    wide = _relu(wide + _each(_dense(batch.board, weights["board"])))
    shared = _dense(anp.sum(wide, 1) / players, weights["table"]) + _dense(_part(wide, np.s_[:, 0]), weights["mover"])
    middle = _relu(_dense(wide, weights["own"]) + _each(shared))
    seats = _relu(middle + _dense(middle, weights["deep"]))
    outputs = _dense(seats, weights["outputs"])
    gain, bias, sharpness, rounds = (_part(outputs, np.s_[..., column]) for column in (GAIN, BIAS, SHARPNESS, ROUNDS))
    lead = batch.banked + gain - anp.sum(gain, 1, keepdims=True) / players
    logit = (LEAST_SHARPNESS + (1 + anp.sum(sharpness, 1, keepdims=True) / players) ** 2) * lead + bias

    movers = np.s_[size - len(batch.target_gain) :, 0]
    context = _each(_dense(_part(seats, movers), weights["bee_seat"]))
    hidden = _relu(_dense(_part(flowers, movers), weights["bee_flower"]) + context)
    to_flowers = anp.sum(_dense(hidden, weights["bee_output"]), 2)
    target_gain = anp.concatenate([to_flowers, _part(outputs, (*movers, np.s_[PLACES:]))], 1)

    context = _each(anp.matmul(batch.takers, _dense(_part(seats, np.s_[: len(batch.takers)]), weights["share_seat"])))
    hidden = _relu(_dense(batch.colours, weights["share_colour"]) + context)
    hidden = hidden + _relu(_dense(batch.others, weights["share_other"]) + context)
    group_gain = anp.sum(_dense(hidden, weights["share_output"]), (2, 3))
    return Outputs(lead, logit, anp.sum(rounds, 1) * (_ROUNDS_SCALE / players), target_gain, group_gain)


def log_softmax(logit: Any) -> Any:
    logit = logit - getval(logit).max(1, keepdims=True)
    return logit - anp.log(anp.sum(anp.exp(logit), 1, keepdims=True))


def _divergence(target: Any, logit: Any) -> Any:
    return anp.sum(target * (np.log(target + 1e-9) - log_softmax(logit))) / max(1, len(target))


def _huber(error: Any) -> Any:
    """Returns the mean square, but with large errors counted only in proportion."""
    small = getval(error).clip(-_OUTLIER, _OUTLIER)
    return anp.sum(small * (2 * error - small)) / max(1, small.size)


def losses(weights: Any, batch: Batch) -> dict[str, Any]:
    found, untried = forward(weights, batch), np.isinf(batch.target_gain) * np.float32(1e4)
    searched = np.exp(log_softmax(batch.target_gain / _BEE_TEMPERATURE))
    return {
        "chance": _divergence(batch.chance, found.logit),
        "lead": _huber(found.lead - batch.lead),
        "rounds": _huber((found.rounds - batch.rounds) / _ROUNDS_SCALE),
        "bees": _divergence(searched, found.target_gain / _BEE_TEMPERATURE - untried),
        "shares": _huber(found.group_gain - batch.group_gain),
    }


def gradients(weights: Layers, batch: Batch) -> tuple[Layers, dict[str, float]]:
    """Returns the gradients of the total loss, and each loss by name."""
    seen: dict[str, float] = {}

    def total(weights: Any) -> Any:
        found = losses(weights, batch)
        seen.update({name: float(getval(loss)) for name, loss in found.items()})
        return sum(_IMPORTANCE[name] * loss for name, loss in found.items())

    backward, loss = make_vjp(total)(weights)
    return backward(np.ones_like(loss)), seen
