"""Pairing the groups of one partition with those of another."""

import numpy as np

from segmentation.core.record import Floats, Ints


def contingency(rows: Ints, columns: Ints) -> Floats:
    """The number in each pair of groups, both counted from 0."""
    height, width = int(rows.max()) + 1, int(columns.max()) + 1
    cells = np.bincount(rows * width + columns, minlength=height * width)
    return cells.reshape(height, width).astype(float)


def best_pairs(affinity: Floats) -> dict[int, int]:
    """Give each row its own column, so that the affinities sum to the most."""
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(affinity, maximize=True)
    return dict(zip(rows.tolist(), columns.tolist(), strict=True))
