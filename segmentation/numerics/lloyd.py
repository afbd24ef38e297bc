"""Lloyd's (1982) steps and k-means++ starts, for many starts side by side.

One matrix product measures a tile of points against the centres of every start at once.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike

from segmentation.core.record import Floats, Ints
from segmentation.numerics.distances import left_factor, right_factor
from segmentation.numerics.kernel import kernel, stop_if_cancelled

_TILE = 256
_SETTLED = 0.01  # the share of points still moving, below which Hartigan's transfers are quicker
_BOLD_STEPS, _MOST_STEPS = 40, 100
_OVERSHOOT, _MOMENTUM = 0.6, 0.9


class Space(NamedTuple):
    """Centred points, with the factor that measures them in a working precision."""

    values: Floats
    weights: Floats
    factor: Floats
    total_ss: float

    @classmethod
    def of(cls, values: Floats, weights: Floats, precision: DTypeLike) -> Self:
        total = float((weights * np.einsum("ij,ij->i", values, values)).sum())
        return cls(values, weights, right_factor(values, precision), total)

    def measure(self, centres: Floats) -> Floats:
        return left_factor(centres.reshape(-1, centres.shape[-1]), self.factor.dtype)


class Runs(NamedTuple):
    """One entry per start."""

    groups: Ints
    costs: Floats


def plus_plus(space: Space, draws: Floats) -> Floats:
    """Greedy k-means++ (Arthur and Vassilvitskii 2007), from uniform draws[start, centre, trial]."""
    starts, k, _ = draws.shape
    weights = space.weights.astype(space.factor.dtype)
    chances = np.tile(weights, (starts, 1))  # weight × squared distance to the nearest centre
    chosen = np.empty((starts, k), dtype=np.intp)
    for centre in range(k):
        stop_if_cancelled()
        trials = _draw(chances, np.sort(draws[:, centre, : None if centre else 1]))
        if not centre:
            chances[:] = np.inf
        gains = _potentials(space.measure(space.values[trials]), space.factor, weights, chances)
        chosen[:, centre] = trials[np.arange(starts), gains.argmin(axis=1)]
        if centre < k - 1:
            _lower(space.measure(space.values[chosen[:, centre]]), space.factor, weights, chances)
    return space.values[chosen]


def lloyd(space: Space, centres: Floats) -> Runs:
    """Step from centres[start, centre] until each start has all but settled.

    Plain steps creep across overlapping segments and stall in shallow minima. Aiming past the
    new means, with momentum, takes fewer steps and ends lower.
    """
    aim, n = centres, len(space.values)
    groups = np.full((len(centres), n), -1, dtype=np.int32)
    sums, mass = np.zeros(centres.shape), np.zeros(centres.shape[:2])
    running = np.arange(len(centres))
    for step in range(_MOST_STEPS):
        stop_if_cancelled()
        before, centres = centres, centres.copy()
        moved = _step(space.measure(aim[running]), *space[:3], running, groups, sums, mass, centres)
        running = running[moved > _SETTLED * n]
        if not len(running):
            break
        lead = _OVERSHOOT * (centres - aim) + _MOMENTUM * (centres - before)
        aim = centres + lead if 0 < step < _BOLD_STEPS else centres
    return Runs(groups, space.total_ss - np.einsum("skj,skj->s", sums, centres))


@kernel
def _step(
    measure: Floats,
    values: Floats,
    weights: Floats,
    factor: Floats,
    running: Ints,
    groups: Ints,
    sums: Floats,
    mass: Floats,
    centres: Floats,
) -> Ints:
    k, width = centres.shape[1:]
    moved = np.zeros(len(running), dtype=np.intp)
    nearest, least = np.empty(_TILE, dtype=np.int32), np.empty(_TILE, dtype=factor.dtype)
    for tile in range(0, len(values), _TILE):
        squares = np.dot(measure, factor[tile : tile + _TILE].T)
        size = squares.shape[1]
        for at, start in enumerate(running):
            for i in range(size):
                nearest[i], least[i] = 0, squares[at * k, i]
            for centre in range(1, k):
                row, number = squares[at * k + centre], np.int32(centre)
                for i in range(size):
                    nearest[i] = max(nearest[i], number if row[i] < least[i] else np.int32(0))
                    least[i] = row[i] if row[i] < least[i] else least[i]
            own = groups[start, tile : tile + size]
            for i in range(size):
                old, new = own[i], nearest[i]
                if old != new:
                    own[i] = new
                    moved[at] += 1
                    weight = weights[tile + i]
                    mass[start, new] += weight
                    for column in range(width):
                        sums[start, new, column] += weight * values[tile + i, column]
                    if old >= 0:
                        mass[start, old] -= weight
                        for column in range(width):
                            sums[start, old, column] -= weight * values[tile + i, column]
    for start in running:
        for centre in range(k):
            if mass[start, centre] > 1e-9:  # an emptied centre stays where it was
                for column in range(width):
                    centres[start, centre, column] = (
                        sums[start, centre, column] / mass[start, centre]
                    )
    return moved


@kernel
def _draw(chances: Floats, draws: Floats) -> Ints:
    """For each start, a point per ascending draw, in proportion to its chances."""
    points = np.empty(draws.shape, dtype=np.intp)
    for start in range(len(chances)):
        row = chances[start]
        total, passed, point = _sum(row), 0.0, 0
        for trial in range(draws.shape[1]):
            target = draws[start, trial] * total
            for stride in (128, 1):
                while point + stride < len(row):
                    ahead = passed + _sum(row[point : point + stride])
                    if ahead > target:
                        break
                    passed, point = ahead, point + stride
            points[start, trial] = point
    return points


@kernel
def _sum(row: Floats) -> float:
    total = 0.0
    for i in range(len(row)):
        total += row[i]
    return total


@kernel
def _potentials(measure: Floats, factor: Floats, weights: Floats, chances: Floats) -> Floats:
    """The sum of each start's chances, were each of its trials to become a centre."""
    trials = len(measure) // len(chances)
    totals = np.zeros((len(chances), trials))
    for tile in range(0, len(factor), _TILE):
        squares, weight = np.dot(measure, factor[tile : tile + _TILE].T), weights[tile:]
        for at in range(len(measure)):
            row, chance, total = squares[at], chances[at // trials, tile:], np.float32(0)
            for i in range(len(row)):
                offer = weight[i] * row[i]
                total += offer if offer < chance[i] else chance[i]
            totals[at // trials, at % trials] += total
    return totals


@kernel
def _lower(measure: Floats, factor: Floats, weights: Floats, chances: Floats) -> None:
    for tile in range(0, len(factor), _TILE):
        squares, weight = np.dot(measure, factor[tile : tile + _TILE].T), weights[tile:]
        for start in range(len(measure)):
            row, chance = squares[start], chances[start, tile:]
            for i in range(len(row)):
                offer = abs(weight[i] * row[i])
                chance[i] = offer if offer < chance[i] else chance[i]
