"""Weighted statistics. Weights have mean 1 over the respondents, and NaN is a gap."""

import numpy as np

from segmentation.core.record import Floats, Ints
from segmentation.numerics.kernel import TIE, kernel


def ratio(top: Floats | float, bottom: Floats | float) -> Floats:
    """`top / bottom`, and NaN where there is nothing to divide by."""
    return np.asarray(top / np.where(np.equal(bottom, 0), np.nan, bottom))


def effective_base(weights: Floats) -> float:
    """Kish (1965): the size of an unweighted sample that is as precise."""
    return float(ratio(weights.sum() ** 2, weights @ weights))


def totals(groups: Ints, weights: Floats) -> Floats:
    """The weight of each group."""
    return np.bincount(groups, weights).astype(float, copy=False)


def group_shares(groups: Ints, weights: Floats) -> Floats:
    return totals(groups, weights) / len(weights)


def group_means(values: Floats, weights: Floats, groups: Ints, k: int) -> Floats:
    """The mean of each column in each group, over those who answered."""
    sums, mass = _group_sums(np.ascontiguousarray(values), weights, groups, k)
    return ratio(sums, mass)


def means(values: Floats, weights: Floats) -> Floats:
    row: Floats = group_means(values, weights, np.zeros(len(values), dtype=np.intp), 1)[0]
    return row


def deviations(values: Floats, weights: Floats) -> Floats:
    """The standard deviation of each column, dividing by n − 1."""
    answered = np.count_nonzero(~np.isnan(values), axis=0)
    squares = means((values - means(values, weights)) ** 2, weights)
    return np.sqrt(ratio(squares * answered, answered - 1.0))


def within_ss(values: Floats, weights: Floats, groups: Ints, k: int) -> float:
    centres = group_means(values, weights, groups, k)
    return float((weights * squares_from(values, centres, groups)).sum())


def ranks(costs: Floats) -> Ints:
    """Rank from the lowest up, with one rank for costs that are tied."""
    order = np.argsort(costs)
    ordered = costs[order]
    ranked = np.zeros(len(costs), dtype=np.intp)
    ranked[order[1:]] = np.cumsum(np.diff(ordered) > TIE * np.abs(ordered[1:]))
    return ranked


@kernel
def squares_from(values: Floats, centres: Floats, groups: Ints) -> Floats:
    """Each row's squared distance from the centre of its group."""
    squares = np.empty(len(values))
    for row in range(len(values)):
        squares[row] = squared_distance(values, row, centres, groups[row])
    return squares


@kernel
def squared_distance(these: Floats, this: int, those: Floats, that: int) -> float:
    total = 0.0
    for column in range(these.shape[1]):
        total += (these[this, column] - those[that, column]) ** 2
    return total


@kernel
def _group_sums(values: Floats, weights: Floats, groups: Ints, k: int) -> tuple[Floats, Floats]:
    sums = np.zeros((k, values.shape[1]))
    mass = np.zeros((k, values.shape[1]))
    for row in range(len(values)):
        group, weight = groups[row], weights[row]
        for column in range(values.shape[1]):
            value = values[row, column]
            sums[group, column] += 0.0 if np.isnan(value) else weight * value
            mass[group, column] += 0.0 if np.isnan(value) else weight
    return sums, mass
