"""A network with one hidden layer. Its first inputs tell the context, once; the rest tell each option in turn."""

from dataclasses import dataclass
from typing import Final

from bzzz.bots.runtime.records import floats
from bzzz.rules import jitable

INPUTS: Final = 64
UNITS: Final = 48


@dataclass(slots=True)
class Net:
    weights: list[float] = floats(INPUTS * UNITS)
    bias: list[float] = floats(UNITS)
    outputs: list[float] = floats(UNITS)
    inputs: list[float] = floats(INPUTS)
    context_sums: list[float] = floats(UNITS)
    hidden: list[float] = floats(UNITS)
    context: int = 0  # how many inputs tell it
    start: int = 0  # the inputs that tell the latest option
    stop: int = 0
    latest: float = 0.0  # its output


@jitable
def set_context(net: Net, context: tuple[float, ...]) -> None:
    for index in range(len(context)):
        net.inputs[index] = context[index]
    net.context = len(context)
    _add_inputs(net, net.context_sums, net.bias, 0, len(context))


@jitable
def forward(net: Net, skipped: int, option: tuple[float, ...]) -> float:
    """Options of different kinds have inputs of their own: this one's come `skipped` after the context's."""
    start = net.context + skipped
    for index in range(len(option)):
        net.inputs[start + index] = option[index]
    net.start, net.stop = start, start + len(option)
    _add_inputs(net, net.hidden, net.context_sums, start, net.stop)
    net.latest = _output(net)
    return net.latest


@jitable
def _add_inputs(net: Net, sums: list[float], before: list[float], start: int, stop: int) -> None:
    """`sums` becomes `before` plus the weighted inputs from `start` to `stop`. Written so that LLVM vectorises it."""
    for unit in range(UNITS):
        sums[unit] = before[unit]
    for index in range(start, stop):
        factor, row = net.inputs[index], (index * UNITS) & 0xFFFF  # the mask spares a test for a negative index
        for unit in range(UNITS):
            sums[unit] += net.weights[row + unit] * factor


@jitable
def _output(net: Net) -> float:
    even = odd = 0.0
    for unit in range(0, UNITS, 2):
        # Twice the positive part, with no branch to mispredict.
        even += (net.hidden[unit] + abs(net.hidden[unit])) * net.outputs[unit]
        odd += (net.hidden[unit + 1] + abs(net.hidden[unit + 1])) * net.outputs[unit + 1]
    return (even + odd) / 2


@jitable
def soft_clip(value: float) -> float:
    """Near the value when it is small and never beyond 4, so that no ruleset takes a net far from what it knows."""
    return value / (1 + abs(value) / 4)
