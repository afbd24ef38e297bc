"""What every method shares: the checks, the seeding, the numbering and the notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from numbers import Integral

import numpy as np
import pandas as pd

from segmentation.core.errors import SegmentationError
from segmentation.core.features import Features
from segmentation.core.record import Ints
from segmentation.core.solution import Fit, Method, Solution
from segmentation.core.wording import count, row_list
from segmentation.numerics.kernel import parallel_map
from segmentation.numerics.weighted import ranks, totals, within_ss
from segmentation.preparation import points

MOST_SEGMENTS = 100


def fit(features: Features, method: Method, k: int | None = None, seed: int = 0) -> Solution:
    """Find `k` segments, numbered from 1 with the largest first."""
    if k is None and isinstance(method, Method):
        raise SegmentationError(
            f"{method.title} cannot choose the number of segments. Give a k, or compare several "
            "with a sweep."
        )
    return fit_each(features, method, [k or 0], seed)[0]


def fit_each(features: Features, method: Method, ks: Sequence[int], seed: int) -> list[Solution]:
    """Each k has its own random numbers, so it comes out the same alone as among others."""
    if not isinstance(features, Features) or not isinstance(method, Method):
        raise SegmentationError("Give the result of sg.prepare and a method, such as sg.KMeans().")
    for k in ks:
        _check(features, k)
    if not isinstance(seed, Integral) or seed < 0:
        raise SegmentationError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    fitter, distinct = method.fitter(features), points(features)
    total = within_ss(distinct.values, distinct.weights, np.zeros(len(distinct), dtype=np.intp), 1)

    def solve(k: int) -> Solution:
        found = fitter(int(k), np.random.default_rng([seed, k]))
        return _solution(features, method, int(seed), found, total)

    return parallel_map(solve, ks[::-1], "Forming segments")[::-1]  # the slowest first


def strays(solution: Solution) -> Ints:
    """The row numbers, from 1, of those in segments too small to be more than outliers."""
    return np.flatnonzero(np.isin(solution.numbers, _tiny(solution.groups) + 1)) + 1


def _check(features: Features, k: int) -> None:
    if not isinstance(k, Integral) or not 1 <= k <= MOST_SEGMENTS:
        raise SegmentationError(
            f"The number of segments must be a whole number from 1 to {MOST_SEGMENTS}, not {k}."
        )
    if k > (different := len(points(features))):
        raise SegmentationError(
            f"You asked for {k} segments, but the {len(features.rows):,} respondents gave only "
            f"{different} different sets of answers. Choose {different} or fewer, or add variables."
        )


def _solution(features: Features, method: Method, seed: int, found: Fit, total: float) -> Solution:
    distinct = points(features)
    sizes = totals(found.groups, distinct.weights)
    first_point = np.full(len(sizes), len(distinct))
    np.minimum.at(first_point, found.groups, np.arange(len(distinct)))
    group_of = np.argsort(np.lexsort((first_point, ranks(-sizes))))
    groups = group_of[found.groups][distinct.of_row]
    numbers = np.zeros(len(features.survey.data), dtype=np.int64)
    numbers[features.rows] = groups + 1
    within = within_ss(distinct.values, distinct.weights, found.groups, len(sizes))
    return Solution(
        labels=as_labels(numbers, features.survey.data.index),
        statistics={
            "within_ss": within,
            "between_ss": total - within,
            "total_ss": total,
            "explained": 1 - within / total,
            **found.statistics,
        },
        tree=found.tree,
        rule=replace(found.rule, segments=group_of[found.rule.segments] + 1),
        preparation=features.preparation,
        recipe=features.recipe,
        method=method,
        seed=seed,
        left_out=features.left_out,
        notes=(*features.notes, *found.notes, *_tiny_notes(groups, features.rows)),
    )


def as_labels(numbers: Ints, index: "pd.Index[int]") -> "pd.Series[int]":
    """Segment numbers, with 0 for those left out, as labels with gaps."""
    labels = pd.arrays.IntegerArray(numbers.astype(np.int64), numbers == 0)
    return pd.Series(labels, index=index, name="segment")


def _tiny(groups: Ints) -> Ints:
    """Segments of one, and those of up to ten who are under 1% of everyone."""
    people = np.bincount(groups)
    return np.flatnonzero((people == 1) | ((people <= 10) & (people < len(groups) / 100)))


def _tiny_notes(groups: Ints, rows: Ints) -> Iterator[str]:
    tiny = _tiny(groups)
    if not len(tiny):
        return
    members = rows[np.isin(groups, tiny)] + 1
    who = row_list(members).capitalize()
    if len(members) == 1:
        yield f"{who} is a segment of one. It may be an outlier: set it aside and fit again."
    else:
        yield (
            f"{who} make up {count(len(tiny), 'tiny segment')}. They may be outliers: set them "
            "aside, or choose fewer segments."
        )
