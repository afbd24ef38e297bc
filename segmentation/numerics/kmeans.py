"""The search for a weighted k-means partition.

Every start takes Lloyd's steps in float32; the leaders finish with Hartigan's transfers in float64.
"""

from typing import NamedTuple

import numpy as np

from segmentation.core.record import Floats, Ints
from segmentation.numerics.distances import normalised
from segmentation.numerics.hartigan import transfer
from segmentation.numerics.kernel import chunks, parallel_map
from segmentation.numerics.lloyd import Runs, Space, lloyd, plus_plus
from segmentation.numerics.weighted import ranks, within_ss

_FLOAT32_FLOOR = 1e-4  # within / total sum of squares, below which float32 cannot tell starts apart


class Partition(NamedTuple):
    groups: Ints
    cost: float
    converged: bool


class Search:
    """Holds what every k shares."""

    def __init__(self, values: Floats, weights: Floats) -> None:
        self._space = Space.of(normalised(values)[0], weights, np.float32)

    def from_starts(self, k: int, starts: int, rng: np.random.Generator) -> Partition:
        # Greedy starts find separate groups more surely, plain ones differ more: take half each.
        draws = rng.random((starts, k, 2 + int(np.log(k))))
        draws[1::2] = draws[1::2, :, :1]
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
        n, (starts, k, _) = len(space.values), draws.shape
        finalists = min(max(2, 5_000 // n), 20)

        def run(batch: slice) -> Runs:
            return _leaders(lloyd(space, plus_plus(space, draws[batch])), finalists)

        batches = chunks(starts, min(max(5, 200_000 // n), 250))
        runs = parallel_map(run, batches, "Trying starts")
        leaders = _leaders(Runs(*map(np.concatenate, zip(*runs, strict=True))), finalists)
        finished = parallel_map(
            lambda start: self.from_groups(start, k), leaders.groups, "Refining"
        )
        return finished[ranks(np.array([each.cost for each in finished])).argmin()]


def _leaders(runs: Runs, most: int) -> Runs:
    """The first run to reach each of the lowest costs."""
    first = np.unique(ranks(runs.costs), return_index=True)[1][:most]
    return Runs(runs.groups[first], runs.costs[first])
