"""The search for a weighted k-means partition.

Every start takes Lloyd's steps in float32. The best is then offered a trade, two groups merged
for another split, and the leaders finish with Hartigan's transfers in float64.
"""

from typing import NamedTuple

import numpy as np

from segmentation.core.record import Floats, Ints
from segmentation.numerics.distances import normalised
from segmentation.numerics.hartigan import fill_empty, transfer
from segmentation.numerics.kernel import chunks, kernel, parallel_map
from segmentation.numerics.lloyd import Runs, Space, lloyd, plus_plus
from segmentation.numerics.weighted import group_means, ranks, within_ss

_FLOAT32_FLOOR = 1e-4  # within / total sum of squares, below which float32 cannot rank starts
_TRADES = 6
_WORTH_ANOTHER = 0.9995  # trade again while the cost falls below this share of what it was


class Partition(NamedTuple):
    groups: Ints
    cost: float
    converged: bool


class Search:
    """Holds what every k shares."""

    def __init__(self, values: Floats, weights: Floats) -> None:
        self._space = Space.of(normalised(values)[0], weights, np.float32)

    def from_starts(self, k: int, starts: int, rng: np.random.Generator) -> Partition:
        if k == 1:
            return self.from_groups(np.zeros(len(self._space.values), dtype=np.intp), k)
        draws = rng.random((starts, k))
        best = self._best(self._space, draws)
        if best.cost < _FLOAT32_FLOOR * self._space.total_ss:
            best = self._best(Space.of(*self._space[:2], np.float64), draws)
        return best

    def from_groups(self, groups: Ints, k: int) -> Partition:
        values, weights = self._space[:2]
        groups = groups.astype(np.intp)
        converged = transfer(values, weights, groups, k)
        return Partition(groups, within_ss(values, weights, groups, k), converged)

    def _best(self, space: Space, draws: Floats) -> Partition:
        n, (starts, k) = len(space.values), draws.shape
        finalists = min(max(1, 5_000 // n), 20)

        def run(batch: slice) -> Runs:
            return lloyd(space, plus_plus(space, draws[batch])).leaders(finalists)

        batches = chunks(starts, min(max(5, 200_000 // n), 250))
        runs = Runs.joined(parallel_map(run, batches, "Trying starts")).leaders(finalists)
        for _ in range(k - 1):
            before = runs.costs[0]
            traded = lloyd(space, _trades(space, runs.groups[0].astype(np.intp), k))
            runs = Runs.joined([runs, traded]).leaders(finalists)
            if runs.costs[0] >= _WORTH_ANOTHER * before:
                break
        finished = parallel_map(lambda start: self.from_groups(start, k), runs.groups, "Refining")
        return finished[ranks(np.array([each.cost for each in finished])).argmin()]


def _trades(space: Space, groups: Ints, k: int) -> Floats:
    """Starts that merge two close groups and split one along the variable on which it varies most.

    This mends a start that put two centres in one group, and finds the splits on a single
    tick-box that random starts seldom do.
    """
    values, weights = space[:2]
    fill_empty(values, weights, groups, k)
    centres, mass = group_means(values, weights, groups, k), np.bincount(groups, weights)
    a, b = np.triu_indices(k, 1)
    added = (centres[a] - centres[b]) ** 2 * (mass[a] * mass[b] / (mass[a] + mass[b]))[:, None]
    cheapest = np.argsort(ranks(added.sum(axis=1)), kind="stable")[:_TRADES]
    a, b, added, merge = a[cheapest], b[cheapest], added[cheapest], np.arange(len(cheapest))
    # spread[merge, group, variable], after that merge of b into a
    spread = np.tile(_spread(values, weights, groups, centres), (len(merge), 1, 1))
    spread[merge, a] += spread[merge, b] + added
    spread[merge, b] = 0
    spread[merge, a, added.argmax(axis=1)] = 0  # that split would only undo the merge
    loss = added.sum(axis=1)[:, None, None] - spread
    best = np.argsort(ranks(loss.ravel()), kind="stable")[:_TRADES]
    starts = np.tile(centres, (len(best), 1, 1))
    for start, at, split, variable in zip(starts, *np.unravel_index(best, loss.shape), strict=True):
        pair = [a[at], b[at]]
        start[a[at]] = mass[pair] @ centres[pair] / mass[pair].sum()
        start[b[at]] = start[split]
        nudge = 0.1 * np.sqrt(spread[at, split, variable] / mass[split])
        start[b[at], variable] += nudge
        start[split, variable] -= nudge
    return starts


@kernel
def _spread(values: Floats, weights: Floats, groups: Ints, centres: Floats) -> Floats:
    """The sum of squares of each variable within each group."""
    squares = np.zeros(centres.shape)
    for row, group in enumerate(groups):
        for column in range(values.shape[1]):
            squares[group, column] += (
                weights[row] * (values[row, column] - centres[group, column]) ** 2
            )
    return squares
