"""How much closer each respondent is to their own segment than to the next."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from segmentation.core.record import Floats, Ints, remembered
from segmentation.core.solution import Sweep
from segmentation.numerics.silhouette import silhouette_widths
from segmentation.preparation import points

MOST_POINTS = 20_000


class Silhouettes(NamedTuple):
    """Arrays follow `among`, the rows that were measured."""

    among: Ints
    weights: Floats
    widths: Mapping[int, Floats]
    notes: tuple[str, ...]

    def average(self, k: int) -> float:
        return float(np.average(self.widths[k], weights=self.weights)) if k > 1 else np.nan


@remembered
def silhouettes(sweep: Sweep) -> Silhouettes:
    distinct = points(sweep.features)
    among = np.flatnonzero(distinct.of_row < MOST_POINTS)
    weights = sweep.features.weights[among]
    widths = silhouette_widths(
        distinct.values[:MOST_POINTS],
        distinct.of_row[among],
        weights,
        [solution.groups[distinct.row[:MOST_POINTS]] for solution in sweep.values()],
        sweep[min(sweep)].method.metric,
    )
    note = f"Silhouettes are measured on a sample of {len(among):,} respondents."
    notes = (note,) if len(distinct) > MOST_POINTS else ()
    return Silhouettes(among, weights, dict(zip(sweep, widths, strict=True)), notes)
