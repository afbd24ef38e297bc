"""Ward's (1963) merges without a distance matrix.

Ward's cost is reducible, so every pair of mutual nearest neighbours can merge at once, and only
clusters whose neighbour has merged need search again (Murtagh 1983). A float32 matrix product
bounds each cost from below; the few candidates that pass are costed directly in float64.
"""

import numpy as np

from segmentation.core import progress
from segmentation.core.record import Floats, Ints
from segmentation.numerics.distances import left_factor, normalised, right_factor
from segmentation.numerics.kernel import TIE, chunks, kernel, parallel_map
from segmentation.numerics.tree import Merges
from segmentation.numerics.weighted import ranks, squared_distance

_SEEKERS, _TILE = 256, 256  # a tile of the product stays in the level-2 cache


def ward_merges(values: Floats, weights: Floats) -> Merges:
    """Heights are `sqrt(2 · Wa·Wb / (Wa + Wb))` times the distance between the centres."""
    n, width = values.shape
    centres, scale = normalised(values)
    slack = 4 * (width + 4) * float(np.finfo(np.float32).eps)
    targets = right_factor(centres, np.float32, slack)
    mass, name = weights.copy(), np.arange(n)
    neighbour, cost = np.zeros(n, dtype=np.intp), np.zeros(n)
    stale = np.ones(n, dtype=bool)
    rounds = []
    while len(name) > 1:
        seekers = np.flatnonzero(stale)
        neighbour[seekers], cost[seekers] = _search(
            seekers, centres, targets, mass, slack, done=1 - len(name) / n
        )
        here = np.arange(len(name))
        first = np.flatnonzero((neighbour[neighbour] == here) & (here < neighbour))
        if not len(first):  # near-ties can point round in a ring
            first = np.array([cost.argmin()])
        paid = cost[first]
        first, second = np.sort([first, neighbour[first]], axis=0)
        rounds.append((name[first], name[second], paid))

        mass[first] += mass[second]
        centres[first] += (mass[second] / mass[first])[:, None] * (centres[second] - centres[first])
        targets[first] = right_factor(centres[first], np.float32, slack)
        merged, alive = np.zeros(len(name), dtype=bool), np.ones(len(name), dtype=bool)
        merged[first], merged[second], alive[second] = True, True, False
        stale = (merged | merged[neighbour])[alive]
        neighbour = (np.cumsum(alive) - 1)[neighbour[alive]]
        centres, targets = centres[alive], targets[alive]
        mass, name, cost = mass[alive], name[alive], cost[alive]

    first, second, costs = map(np.concatenate, zip(*rounds, strict=True))
    order = np.lexsort((second, first, ranks(costs)))
    heights = np.maximum.accumulate(np.sqrt(2 * costs[order])) * scale
    return Merges(first[order], second[order], heights)


def _search(
    seekers: Ints, centres: Floats, targets: Floats, mass: Floats, slack: float, done: float
) -> tuple[Ints, Floats]:
    lightness = 1 / mass
    rough = lightness.astype(np.float32)

    def scan(part: slice) -> tuple[Ints, Floats]:
        factor = left_factor(centres[seekers[part]], np.float32, slack)
        return _cheapest(seekers[part], factor, targets, centres, lightness, rough)

    progress.report("Building the tree", done)
    task = "Finding nearest neighbours" if done == 0 else ""
    found, costs = zip(*parallel_map(scan, chunks(len(seekers), _SEEKERS), task), strict=True)
    return np.concatenate(found), np.concatenate(costs)


@kernel
def _cheapest(
    seekers: Ints,
    factor: Floats,
    targets: Floats,
    centres: Floats,
    lightness: Floats,
    rough: Floats,
) -> tuple[Ints, Floats]:
    """Each seeker's cheapest partner, the first among ties. `lightness` is 1 / weight."""
    found = np.zeros(len(seekers), dtype=np.intp)
    best = np.full(len(seekers), np.inf)
    for tile in range(0, len(targets), _TILE):
        bounds = np.dot(factor, targets[tile : tile + _TILE].T)
        light = rough[tile : tile + _TILE]
        for at, seeker in enumerate(seekers):
            bound, own, limit = bounds[at], rough[seeker], np.float32(best[at])
            hopeful = False
            for j in range(len(bound)):
                hopeful |= bound[j] <= limit * (own + light[j])
            if not hopeful:
                continue
            for j in range(len(bound)):
                if bound[j] <= limit * (own + light[j]) and tile + j != seeker:
                    cost = squared_distance(centres, seeker, centres, tile + j)
                    cost /= lightness[seeker] + lightness[tile + j]
                    if cost < best[at] * (1 - TIE):
                        found[at], best[at], limit = tile + j, cost, np.float32(cost)
    return found, best
